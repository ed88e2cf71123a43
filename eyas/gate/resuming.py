"""What a turn that goes on after a crash or a stop must not do twice."""

from collections import defaultdict
from collections.abc import Callable
from itertools import takewhile

from eyas.conversations.blocks import ToolCall, ToolResult
from eyas.conversations.records import Message, is_cut_short

REPEAT = "already_done"
# The code of a failure that leaves open whether the call took effect.
NO_ANSWER = "no_answer"


def is_uncertain(result: ToolResult) -> bool:
    return result.status == "unknown" or result.code == NO_ANSWER


def cut_short_work(thread: list[Message]) -> Message | None:
    """The first of the latest replies that used tools and then did not get to their end."""
    latest = takewhile(is_cut_short, (message for message in reversed(thread) if message.role == "assistant"))
    return next((reply for reply in reversed([*latest]) if any(type(b) is ToolCall for b in reply.blocks)), None)


class Earlier:
    """The side effects since the user last spoke knowing how things stood, by fingerprint."""

    def __init__(self, thread: list[Message], queued: bool, side_effect_of: Callable[[ToolCall], str | None]) -> None:
        self._finished: defaultdict[str, list[ToolResult]] = defaultdict(list)
        self.uncertain: set[str] = set()
        start = len(thread)
        while start and (thread[start - 1].role == "assistant" or queued):
            start -= 1
            if request := thread[start].request:
                queued = request.queued
        for reply in thread[start:]:
            was_cut_short = is_cut_short(reply)
            results = {block.call_id: block for block in reply.blocks if isinstance(block, ToolResult)}
            for call in reply.blocks:
                if isinstance(call, ToolCall) and (fingerprint := side_effect_of(call)):
                    self._note(fingerprint, results.get(call.id), was_cut_short)

    def take_finished(self, fingerprint: str) -> ToolResult | None:
        """Each finished call stands in for one repeat of itself."""
        return self._finished[fingerprint].pop(0) if self._finished[fingerprint] else None

    def _note(self, fingerprint: str, result: ToolResult | None, was_cut_short: bool) -> None:
        if result is None or is_uncertain(result):
            self.uncertain.add(fingerprint)
        elif result.code == REPEAT and not was_cut_short:
            self.take_finished(fingerprint)
        elif result.status == "succeeded" or result.code in ("exit_status", "mcp_tool_error"):
            self.uncertain.discard(fingerprint)
            if was_cut_short:
                self._finished[fingerprint].append(result)
