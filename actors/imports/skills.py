"""Sets a skill that was found against the one that is there."""

from functools import partial
from pathlib import Path

import trio

from actors.imports.merging import Merging
from eyas.conversations.announcements import SkillsChanged
from eyas.errors import Refusal
from eyas.imports.items import Fate, FoundSkill, ImportEntry, Skip, id_from
from eyas.skills import document, library
from eyas.store import imported


class SkillMerging(Merging):
    async def merge(self, skill: FoundSkill) -> ImportEntry:
        context, key = self._context, id_from("skill", skill.skill_id)
        if fate := await trio.to_thread.run_sync(_skill_in_place, context.home.skills, skill):
            return ImportEntry("skill", skill.name, fate)
        known = await context.store.read(lambda db: imported.known(db, self._user_id, [key]))
        if known and not self._restores:
            return ImportEntry("skill", skill.name, "deleted")
        if self._writes:
            add = partial(library.add, default_name=skill.default_name, beside=skill.beside)
            try:
                await trio.to_thread.run_sync(add, context.home.skills, skill.content)
            except Refusal as refusal:
                return Skip("broken_skill", refusal).entry(skill.name)
            context.hub.publish(None, SkillsChanged())
            await context.store.write(lambda db: imported.add(db, self._user_id, [key]))
        return ImportEntry("skill", skill.name, "present" if self._is_foreseen(key) else "new")


def _skill_in_place(root: Path, skill: FoundSkill) -> Fate | None:
    try:
        there = library.source_of(library.file_of(root, skill.skill_id))
    except Refusal as refusal:
        return None if refusal.status == 404 else "edited"
    return "present" if there == document.decoded(skill.content) else "edited"
