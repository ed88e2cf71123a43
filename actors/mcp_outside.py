"""EYAS's tools for a program outside it, which has no conversation, counts as remote, and has nobody to ask."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import trio
from msgspec.structs import replace

from actors.context import Context
from actors.jobs import run_job
from actors.memory import TurnMemory
from eyas.conversations.blocks import ToolCall
from eyas.errors import Refusal
from eyas.folders.reach import Reach
from eyas.gate import gate
from eyas.gate.gate import GateEvent, Situation, Verdict
from eyas.mcp.call_window import CALLS, SECONDS
from eyas.mcp.serving import ToolReply, UnknownTool
from eyas.privacy.audit import AuditEntry, AuditEvent
from eyas.privacy.mask import Placeholders
from eyas.providers.request import ToolDefinition
from eyas.record import new_id, timestamp
from eyas.security.access import Caller
from eyas.tools.memory import memory_expand, memory_search
from eyas.tools.tool import ToolContext, ToolError
from eyas.tools.toolbox import Parsed, parse, within_limit

log = logging.getLogger(__name__)

WITHHELD = "Error: memory tool result withheld (privacy scan failed)"

_LIMIT = f"The two memory tools allow {CALLS} calls in {SECONDS} seconds between them."
_OFFERED = {
    tool.name: replace(tool, description=f"{description} {_LIMIT}")
    for tool, description in (
        (memory_search.definition, "Search this user's global notes in EYAS."),
        (memory_expand.definition, "Read the whole of a note that memory_search showed shortened."),
    )
}


class OutsideHost:
    instructions = "These tools read the user's notes in EYAS. Personal data may be replaced, as in [EMAIL_1]."

    def __init__(self, context: Context, caller: Caller) -> None:
        self._context, self._caller, self._user = context, caller, caller.user

    async def list_tools(self) -> Sequence[ToolDefinition]:
        return list(_OFFERED.values())

    async def call_tool(self, name: str, arguments: dict[str, Any], meta: Mapping[str, Any]) -> ToolReply:
        if name not in _OFFERED:
            raise UnknownTool
        try:
            parsed = parse(ToolCall(new_id(), name, arguments))
            self._admit(parsed)
            return await run_job(self._context.jobs, f"mcp-{name}", lambda: self._run(parsed))
        except (ToolError, Refusal) as error:
            return ToolReply(str(error), is_error=True)

    def _admit(self, parsed: Parsed) -> None:
        context = self._context
        situation = Situation(
            user=self._user,
            conversation_id="",
            attended=False,
            offered=_OFFERED,
            reach=Reach(context.places, ()),
            permissions=context.permissions.value,
            has_sandbox=False,
            sandbox_is_required=True,
            user_named=lambda _: False,
        )
        verdict = gate.decide(parsed.proposal, situation)
        if verdict.action != "allow":
            self._deny(parsed, verdict)
        if wait := context.outside_calls.admit(self._user.id, trio.current_time()):
            raise ToolError(f"Memory can be consulted {CALLS} times in {SECONDS} s. Try again in {wait} s.")

    def _deny(self, parsed: Parsed, verdict: Verdict) -> NoReturn:
        event = GateEvent(new_id(), timestamp(), self._user.id, "", parsed.proposal.tool, "deny", verdict.reason)
        self._context.ledger.enter(event)
        raise ToolError(verdict.detail or "This call needs a person's approval, and nobody can be asked here.")

    async def _run(self, parsed: Parsed) -> ToolReply:
        context = self._context
        memory = TurnMemory(context, self._user.id, None)
        try:
            output = await parsed.tool.run(
                ToolContext(Reach(context.places, ()), context.config, _no_processes, memory), parsed.input
            )
        except ToolError as error:
            return self._masked(str(error), is_error=True)
        return self._masked(output.text, is_error=output.failed)

    def _masked(self, text: str, *, is_error: bool) -> ToolReply:
        try:
            findings = self._context.privacy.value.findings(text)
            text = Placeholders().apply(text, findings)
        except Exception as error:
            log.error("privacy_scan_failed", exc_info=error)
            return ToolReply(WITHHELD, is_error=True)
        distinct = {(finding.type, finding.value): finding for finding in findings}.values()
        self._audit("privacy.masked", Counter(one.type for one in distinct if one.action != "warn"))
        self._audit("privacy.warned", Counter(one.type for one in distinct if one.action == "warn"))
        return ToolReply(within_limit(text), is_error=is_error)

    def _audit(self, event: AuditEvent, types: Mapping[str, int]) -> None:
        """Which model reads it is unknown, so the key's name stands in its place."""
        if types:
            key = self._caller.credential
            entry = AuditEntry(
                new_id(), timestamp(), event, self._user.id, None, "mcp", key.name or key.kind, {**types}
            )
            self._context.ledger.enter(entry)


def _no_processes(command: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    raise ToolError("No program is run for an outside caller.")
