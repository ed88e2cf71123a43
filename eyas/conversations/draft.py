"""A reply while it is being written. It only ever grows, so a position in it stays valid."""

import io
import secrets
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from eyas.conversations.blocks import Block, Text, Thinking, ToolCall, ToolResult
from eyas.conversations.cards import Card
from eyas.conversations.outcome import Cost, Ending, Notice, TurnMeta, Usage
from eyas.conversations.records import Message
from eyas.providers.events import Answering, Event

NOT_STARTED = "This call did not run: the turn ended before it was started."


class Draft:
    def __init__(self, message: Message) -> None:
        self._message = message
        self.id = message.id
        self.seq = message.seq
        self.meta = message.meta or TurnMeta()
        self.closed_blocks: list[Block] = list(message.blocks)
        # The block that is still growing. A buffer keeps a long answer from being copied for each token.
        self.open_type: type[Text | Thinking] | None = None
        self._open_text = io.StringIO(newline="")
        # The latest word on a long wait. It replaces the one before, and is not stored.
        self.progress: Notice | None = None
        # Calls that are known not to have started. After a crash that is known of none.
        self.not_started: dict[str, ToolCall] = {}
        self.revision = self.saved_revision = 0
        # A queued reply begins anew if a crash comes before its first save, and positions in one try fit no other.
        self.attempt = f"-{secrets.token_hex(4)}" if message.state == "queued" else ""
        self.started = self.ended = self.settled = message.state == "done"

    @property
    def is_empty(self) -> bool:
        return not self.closed_blocks and self.open_type is None

    def open_text_from(self, offset: int) -> str:
        self._open_text.seek(offset)
        text = self._open_text.read()
        self._open_text.seek(0, io.SEEK_END)
        return text

    def add(self, events: Iterable[Event | Block]) -> None:
        """Whatever arrives after the ending is dropped."""
        if self.ended:
            return
        self.revision += 1
        self.progress = None
        for event in events:
            if isinstance(event, Text | Thinking):
                self._write(event)
            elif isinstance(event, Usage):
                self.update(usage=event)
            elif isinstance(event, Cost):
                self.update(cost=event)
            elif isinstance(event, Answering):
                self.update(**{"real_model" if event.as_reported else "model": event.model})
            else:
                self._close_block()
                self.closed_blocks.append(event)
                self._count(event)

    def move(self, message: Message) -> None:
        """To another place in the queue, before it has started."""
        self._message, self.seq = message, message.seq

    def update(self, **fields: Any) -> None:
        self.revision += 1
        self.meta = replace(self.meta, **fields)

    def note(self, notice: Notice) -> None:
        self.update(notices=(*self.meta.notices, notice))

    def wait_on(self, card: Card) -> Ending:
        """For a backend to end its turn with."""
        if not self.ended:
            self.update(card=card)
        return Ending("waiting_approval")

    def end(self, ending: Ending) -> None:
        """The first ending stands."""
        if not self.ended:
            self._close_block()
            for call in self.not_started.values():
                self.closed_blocks.append(ToolResult(call.id, call.name, "skipped", NOT_STARTED, code="not_started"))
            self.update(outcome=ending.outcome, stop_reason=ending.stop_reason, error=ending.error)
            self.started = self.ended = True
            self.progress = None

    def message(self) -> Message:
        blocks = tuple(self.closed_blocks)
        if self.open_type is not None:
            blocks += (self.open_type(self._open_text.getvalue()),)
        state = "done" if self.ended else "running" if self.started else "queued"
        return replace(self._message, state=state, blocks=blocks, meta=self.meta)

    def to_store(self) -> Message:
        """Once it is stored, it is no longer true that it is not."""
        notices = tuple(notice for notice in self.meta.notices if notice["code"] != "not_saved")
        return replace(self.message(), meta=replace(self.meta, notices=notices))

    def _count(self, block: Block) -> None:
        if isinstance(block, ToolCall):
            self.update(tool_calls=self.meta.tool_calls + 1)
        elif isinstance(block, ToolResult) and block.status == "needs_approval":
            self.update(approvals=self.meta.approvals + 1)

    def _write(self, piece: Text | Thinking) -> None:
        if self.open_type is not type(piece):
            self._close_block()
            self.open_type = type(piece)
        self._open_text.write(piece.text)
        if isinstance(piece, Thinking) and piece.replay is not None:
            self._close_block(piece.replay)

    def _close_block(self, replay: Any = None) -> None:
        if self.open_type is not None:
            text = self._open_text.getvalue()
            self.closed_blocks.append(Text(text) if self.open_type is Text else Thinking(text, replay))
            self.open_type, self._open_text = None, io.StringIO(newline="")
