"""The skills, and those that a conversation uses."""

from pathlib import Path
from typing import Any

import trio
from quart.datastructures import FileStorage

from actors import skills
from actors.context import Context
from eyas.conversations.attachments import file_name
from eyas.errors import not_found
from eyas.record import Record
from eyas.security.access import Caller
from eyas.skills import in_use, library, uploads
from web.routes import LARGE_BODY, Area, Done

area = Area()

ONE = "/skills/<skill_id>"
IN_CONVERSATION = "/conversations/<conversation_id>/skills/<skill_id>"


class SkillView(Record, frozen=True):
    id: str
    name: str
    description: str
    trigger_patterns: tuple[str, ...]
    enabled: bool


class BrokenSkill(Record, frozen=True):
    # Null where another skill has its id.
    id: str | None
    file: str
    # As an error's body, with its `line`.
    problem: dict[str, Any]


class SkillList(Record, frozen=True):
    skills: list[SkillView]
    # These two are for owners and admins.
    broken: list[BrokenSkill]
    folder: str | None


class SkillDetail(Record, frozen=True):
    id: str
    source: str
    # Null if the file is broken.
    instructions: str | None
    files: list[str]


class NewSkill(Record, frozen=True):
    source: str


class SkillSource(NewSkill, frozen=True):
    # The source as it was read. If the file reads otherwise now, the answer is 409.
    previous: str | None = None


class SkillSwitch(Record, frozen=True):
    enabled: bool


class SkillAdded(Record, frozen=True):
    id: str


@area.route("GET", "/skills", "read")
async def list_skills(context: Context, caller: Caller) -> SkillList:
    """The skills folder as it is now, with the files that did not load."""
    root = context.home.skills
    found = await trio.to_thread.run_sync(library.scan, root)
    views = [
        SkillView(one.id, one.document.name, one.document.description, one.document.patterns, one.enabled)
        for one in sorted(found.skills.values(), key=lambda one: one.document.name.casefold())
    ]
    if not caller.may("admin"):
        return SkillList(views, [], None)
    broken = [BrokenSkill(one.id, one.file.relative_to(root).as_posix(), one.problem.body()) for one in found.broken]
    return SkillList(views, broken, str(root))


@area.route("GET", ONE, "read")
async def get_skill(context: Context, caller: Caller, skill_id: str) -> SkillDetail:
    """A skill's text, and the names of the files beside it."""

    def read(root: Path) -> SkillDetail:
        file, skill = library.file_of(root, skill_id), library.scan(root).skills.get(skill_id)
        if skill is None and not caller.may("admin"):
            raise not_found("skill")
        instructions = skill.document.instructions if skill else None
        return SkillDetail(skill_id, library.source_of(file), instructions, in_use.files_beside(skill_id, file))

    return await trio.to_thread.run_sync(read, context.home.skills)


@area.route("POST", "/skills", "admin", status=201, body_limit=LARGE_BODY)
async def create_skill(context: Context, body: NewSkill) -> SkillAdded:
    """Add a skill from the text of its file."""
    return SkillAdded(await skills.change(context, lambda root: library.add(root, body.source.encode())))


@area.route("POST", "/skills/upload", "admin", status=201)
async def upload_skill(context: Context, upload: FileStorage) -> SkillAdded:
    """Add a skill from a Markdown file, or from a zip archive of its folder."""

    def add(root: Path) -> str:
        return uploads.add_upload(root, file_name(upload.filename), upload.stream.read(uploads.MAX_BYTES + 1))

    return SkillAdded(await skills.change(context, add))


@area.route("PUT", ONE, "admin", body_limit=LARGE_BODY)
async def rewrite_skill(context: Context, skill_id: str, body: SkillSource) -> Done:
    """Replace the text of a skill's file."""
    await skills.change(context, lambda root: library.rewrite(root, skill_id, body.source, body.previous))
    return Done()


@area.route("PATCH", ONE, "admin")
async def switch_skill(context: Context, skill_id: str, body: SkillSwitch) -> Done:
    """Switch a skill on or off, for everyone."""
    await trio.to_thread.run_sync(library.file_of, context.home.skills, skill_id)
    await skills.change(context, lambda root: library.switch(root, skill_id, body.enabled))
    return Done()


@area.route("DELETE", ONE, "admin")
async def delete_skill(context: Context, skill_id: str) -> Done:
    """Delete a skill, with the files beside it."""
    await skills.change(context, lambda root: library.delete(root, skill_id))
    return Done()


@area.route("PUT", IN_CONVERSATION, "chat")
async def use_skill(context: Context, caller: Caller, conversation_id: str, skill_id: str) -> Done:
    """Put a skill into a conversation's prompt, without waiting for it to be proposed."""
    await skills.choose(context, caller.user.id, conversation_id, skill_id, used=True)
    return Done()


@area.route("DELETE", IN_CONVERSATION, "chat")
async def drop_skill(context: Context, caller: Caller, conversation_id: str, skill_id: str) -> Done:
    """Take a skill out of a conversation's prompt. It is not proposed there again."""
    await skills.choose(context, caller.user.id, conversation_id, skill_id, used=False)
    return Done()
