"""Opens and closes terminals. It loads the CLIs' code only for one that is opened."""

from typing import TYPE_CHECKING

from actors import conversations, folders
from actors.context import Context
from actors.conversation import Conversation
from actors.jobs import once
from actors.runtime import spawn
from eyas.errors import Refusal
from eyas.record import new_id
from eyas.security.access import User

if TYPE_CHECKING:
    from actors.terminal.terminal import Terminal

# OpenCode takes some hundred megabytes.
MAX_OPEN = 8


async def admitted(context: Context, token: str | None, conversation_id: str) -> User:
    """Asked again and again while a terminal runs."""
    caller = await context.accounts.authenticate(token)
    caller.require("admin")
    await conversations.seen_by(context, caller.user.id, conversation_id)
    return caller.user


async def open_for(context: Context, token: str | None, conversation_id: str, size: tuple[int, int]) -> "Terminal":
    """The one that the user has there, or else a new one, which lasts no longer than this login."""
    from actors.terminal.terminal import Terminal

    user, terminals = await admitted(context, token, conversation_id), context.clis.terminals
    key = conversation_id, user.id

    async def start(conversation: Conversation) -> Terminal:
        if key in terminals:
            return terminals[key]
        if len(terminals) >= MAX_OPEN:
            raise Refusal(409, "too_many_terminals", f"{MAX_OPEN} terminals are open. End one.", count=MAX_OPEN)
        if not (paths := (await folders.reach_of(context, conversation.record, user))[0].folders):
            raise Refusal(409, "terminal_needs_folder", "None of this conversation's folders can be used.")
        new = terminals[key] = Terminal(context, key, paths, size, lambda: admitted(context, token, conversation_id))
        spawn(conversation, once(f"terminal/{new_id()}", new))
        return new

    terminal = await conversations.ask(context, user.id, conversation_id, start)
    await terminal.started.wait()
    if terminal.problem:
        raise terminal.problem
    return terminal


async def close(context: Context, user_id: str, conversation_id: str) -> None:
    """Returns once its processes are gone."""
    if terminal := context.clis.terminals.get((conversation_id, user_id)):
        terminal.end("closed")
        await terminal.ended.wait()
