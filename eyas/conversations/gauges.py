"""What a conversation's summary says of its next turn: how full the window is, and in which mode it works."""

from contextlib import suppress

from eyas.conversations.fill import ContextFill
from eyas.conversations.records import Conversation, Mode, TurnRequest
from eyas.errors import Refusal
from eyas.providers.directory import Directory
from eyas.routing.binding import resolve


def context_fill(conversation: Conversation, directory: Directory) -> ContextFill | None:
    """A change of model brings its window at once. Under Auto the next one is not known, so the last one's stands."""
    if (fill := conversation.fill) is None:
        return None
    window = fill.window
    if conversation.binding != "auto":
        with suppress(Refusal):
            model = resolve(conversation, None, directory).model
            window = (model == fill.model and fill.is_reported and window) or directory.facts(model).context_window
    return ContextFill(fill.tokens, fill.measured, window)


def mode(conversation: Conversation, running: TurnRequest | None) -> Mode:
    if (running and not running.attended) or (conversation.run and conversation.run.is_open):
        return "autonomous"
    card = conversation.open_card
    has_plan = (running and running.plan) or (
        card and card.turn_id == conversation.head_id and card.status != "waiting"
    )
    if has_plan or conversation.lineage:
        return "managed"
    return "wizard" if any(conversation.skills.values()) else "simple"
