"""Follows a CLI's tool calls. What it says of one comes in pieces, and in an order that differs from CLI to CLI."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from eyas.clis.acp.profile import AcpProfile
from eyas.clis.acp.wire import Json, at
from eyas.clis.profile import Failed, IsolationError

_OWN_MEMORY = ("memory_search", "memory_get")


@dataclass(slots=True)
class Question:
    """A request for permission."""

    request_id: object
    options: object


@dataclass(slots=True)
class Call:
    id: str
    # Some models give the same id to a call of every step. This one is never given twice.
    key: str
    name: str
    # Fixed once the gate has been asked.
    arguments: Json | None = None
    is_pending: bool = False
    was_asked: bool = False
    is_deciding: bool = False
    # None until the gate has answered.
    is_allowed: bool | None = None
    questions: list[Question] = field(default_factory=list)
    output: str = ""
    failed: bool = False


class Calls:
    def __init__(self, profile: AcpProfile) -> None:
        self._profile = profile
        self._open: dict[str, Call] = {}
        # A result may be told twice.
        self._ended: set[str] = set()
        self._count = 0

    @property
    def are_over(self) -> bool:
        return not self._open

    def update(self, update: Json) -> Call | None:
        """The call, if this ends it. Raises IsolationError for one that cannot have asked."""
        if update.get("sessionUpdate") == "tool_call":
            self._ended.discard(str(update.get("toolCallId")))
        if str(update.get("toolCallId")) in self._ended:
            return None
        call, status = self._merge(update), update.get("status")
        if at(update, "_meta").get("backend") is True:
            raise IsolationError(Failed("unasked_tool", f"{call.name[:100]} ran on the vendor's server."))
        if status is not None:
            call.is_pending = status == "pending"
        if status not in ("completed", "failed"):
            return None
        del self._open[call.id]
        if status == "completed":
            self._ended.add(call.id)
        call.output, call.failed = self._profile.output(update), status == "failed"
        if call.name in _OWN_MEMORY and not call.failed:
            raise IsolationError(Failed("own_memory", f"{call.name} read the CLI's own memory."))
        return call

    def ask(self, request_id: object, params: Json) -> None:
        about = at(params, "toolCall")
        call = self._open.get(str(about.get("toolCallId"))) or self._merge(about)
        self._ended.discard(call.id)
        if call.arguments is None and self._profile.asks_with_arguments:
            self._merge(about)
        call.questions.append(Question(request_id, params.get("options")))

    def due(self) -> Iterator[Call]:
        """Those to put to the gate now. A request can overtake the arguments of its call, and then waits for them."""
        for call in self._open.values():
            waits = call.is_pending and not self._profile.asks_with_arguments
            if call.questions and not call.is_deciding and (call.arguments is not None or not waits):
                call.was_asked = call.is_deciding = True
                yield call

    def needs_gate(self, call: Call) -> bool:
        """EYAS's own tools meet the gate at the bridge."""
        return call.name not in self._profile.bookkeeping and not self._profile.is_bridged(
            call.name, call.arguments or {}
        )

    def allowed(self) -> Iterator[tuple[str, Json]]:
        """The running calls that the gate has allowed, in common terms."""
        for call in self._open.values():
            if call.is_allowed and (common := self._profile.common_call(call.name, call.arguments or {})):
                yield common

    def _merge(self, update: Json) -> Call:
        call_id = str(update.get("toolCallId"))
        if (call := self._open.get(call_id)) is None:
            self._count += 1
            call = self._open[call_id] = Call(call_id, str(self._count), self._profile.tool_name(update))
        if not call.was_asked and (arguments := self._profile.arguments(update)) is not None:
            call.arguments = arguments
        return call
