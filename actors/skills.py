"""Changes to the skills, and to those that a conversation uses."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import trio

from actors import conversations
from actors.context import Context
from actors.conversation import Conversation
from eyas.conversations.announcements import SkillsChanged
from eyas.errors import not_found
from eyas.skills import library
from eyas.skills.choices import with_skill

T = TypeVar("T")


async def change(context: Context, edit: Callable[[Path], T]) -> T:
    """`edit` is given the skills' folder, in a thread."""
    result = await trio.to_thread.run_sync(edit, context.home.skills)
    context.hub.publish(None, SkillsChanged())
    return result


async def choose(context: Context, user_id: str, conversation_id: str, skill_id: str, *, used: bool) -> None:
    async def work(actor: Conversation) -> None:
        if used or skill_id in actor.record.skills:
            await actor.save(with_skill(actor.record, skill_id, used=used))
            actor.announce()

    if used and skill_id not in (await trio.to_thread.run_sync(library.scan, context.home.skills)).skills:
        raise not_found("skill")
    await conversations.ask(context, user_id, conversation_id, work)
