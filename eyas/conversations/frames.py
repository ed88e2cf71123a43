"""A turn as its watchers see it.

A watcher is only a position in the reply. So a slow one holds no memory and gets larger pieces, and an
event id, which spells that position out, still means the same after the daemon has restarted.
"""

from typing import TypeAlias

from msgspec.structs import astuple

from eyas.conversations.blocks import Block, Text, Thinking, ToolCall, ToolResult
from eyas.conversations.draft import Draft
from eyas.conversations.outcome import Notice, TurnMeta
from eyas.conversations.views import MessageView, ToolRow, message_view, tool_rows
from eyas.record import Record


class StartFrame(Record, frozen=True, tag="start"):
    provider: str | None
    model: str | None
    binding: str | None = None


class TextFrame(Record, frozen=True, tag="text"):
    text: str


class ThinkingFrame(Record, frozen=True, tag="thinking"):
    text: str


class ToolFrame(ToolRow, frozen=True, tag="tool"):
    pass


class ResetFrame(Record, frozen=True, tag="reset"):
    pass


class DoneFrame(Record, frozen=True, tag="done"):
    message: MessageView
    turn_meta: TurnMeta


TypedFrame: TypeAlias = StartFrame | TextFrame | ThinkingFrame | ToolFrame | ResetFrame | DoneFrame
# A notice's values sit beside its `type` and `code`, so it stays a mapping.
Frame: TypeAlias = TypedFrame | Notice


class Cursor:
    def __init__(self, draft: Draft, last_event_id: str | None = None) -> None:
        self.draft = draft
        self.finished = False
        self._started = self._must_reset = False
        self._block = self._offset = self._notices = 0
        self._progress: Notice | None = None
        turn_id, _, position = (last_event_id or "").partition(".")
        if last_event_id and (turn_id != draft.id or not self._seek(position)):
            self._must_reset = True

    def read(self) -> list[tuple[str, Frame]]:
        """The frames since the last read, each with its event id."""
        draft = self.draft
        frames: list[tuple[str, Frame]] = []
        if self.finished or not draft.started:
            return frames
        if self._must_reset:
            self._must_reset = False
            frames.append((f"{draft.id}.reset", ResetFrame()))
        if not self._started:
            self._started = True
            frames.append((self._id(), StartFrame(draft.meta.provider, draft.meta.model, draft.meta.binding)))
        for notice in draft.meta.notices[self._notices :]:
            self._notices += 1
            frames.append((self._id(), {"type": "notice", **notice}))
        if draft.progress is not None and draft.progress is not self._progress:
            self._progress = draft.progress
            frames.append((self._id(), {"type": "notice", "transient": True, **draft.progress}))
        for block in draft.closed_blocks[self._block :]:
            frame = self._rest_of(block)
            self._block, self._offset = self._block + 1, 0
            if frame is not None:
                frames.append((self._id(), frame))
        if draft.open_type is not None and (text := draft.open_text_from(self._offset)):
            self._offset += len(text)
            frames.append((self._id(), TextFrame(text) if draft.open_type is Text else ThinkingFrame(text)))
        if draft.settled:
            self.finished = True
            frames.append((f"{draft.id}.done", DoneFrame(message_view(draft.message()), draft.meta)))
        return frames

    def _id(self) -> str:
        block, offset = self._block, self._offset
        # The end of a text is spelled with its length, since a crash may leave only a part of that text.
        if block and not offset and isinstance(last := self.draft.closed_blocks[block - 1], Text | Thinking):
            block, offset = block - 1, len(last.text)
        return f"{self.draft.id}.{block}.{offset}.{self._notices}{self.draft.attempt}"

    def _rest_of(self, block: Block) -> Frame | None:
        if isinstance(block, Text | Thinking) and (text := block.text[self._offset :]):
            return TextFrame(text) if isinstance(block, Text) else ThinkingFrame(text)
        if isinstance(block, ToolCall | ToolResult):
            call_id = block.id if isinstance(block, ToolCall) else block.call_id
            for row in tool_rows(self.draft.closed_blocks[: self._block + 1], ended=False):
                if row.id == call_id:
                    return ToolFrame(*astuple(row))
        return None

    def _seek(self, position: str) -> bool:
        """False where the reply has no such position: a crash lost text that the client had seen."""
        if position in ("done", "reset"):
            self.finished = position == "done" and self.draft.settled
            return self.finished or position == "reset"
        try:
            block, offset, notices = (int(number) for number in position.removesuffix(self.draft.attempt).split("."))
        except ValueError:
            return False
        lengths = [len(b.text) if isinstance(b, Text | Thinking) else 0 for b in self.draft.message().blocks]
        lengths += [0] * (self.draft.open_type is None)
        if not (0 <= block < len(lengths) and 0 <= offset <= lengths[block]):
            return False
        if not (self.draft.started and 0 <= notices <= len(self.draft.meta.notices)):
            return False
        self._started, self._block, self._offset, self._notices = True, block, offset, notices
        return True
