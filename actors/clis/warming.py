"""Decides whether a conversation gets a spare. It loads the CLIs' code only for one that does."""

from contextlib import suppress

from actors.context import Context
from eyas.conversations.records import Conversation
from eyas.errors import Refusal
from eyas.routing.binding import resolve

# No spare follows such a turn: Stop is to leave nothing running, and a CLI that fails is not started again unasked.
CUT_SHORT = ("stopped", "failed", "interrupted")


def warm_up(context: Context, conversation: Conversation) -> None:
    directory = context.directory
    has_cli = any(entry.provider.kind == "cli" and entry.enabled for entry in directory.entries.values())
    may_have_spare = not (conversation.archived or conversation.lineage or conversation.god_mode)
    if has_cli and may_have_spare and context.config.model.cli.spare_memory_mb:
        with suppress(Refusal):
            binding = resolve(conversation, None, directory)
            if directory.entry(binding.model.provider_id).provider.kind == "cli":
                from actors.clis import spares

                return spares.start(context, conversation, binding)
    return context.clis.drop_spare(conversation.id)
