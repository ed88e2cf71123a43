"""Drives Claude Code over its stream protocol."""

import itertools
from typing import Any

import trio

from actors.clis.driver import Driver, Host, Launch, Permit
from eyas.clis import claude, claude_stream
from eyas.clis.claude import BRIDGED, PLAN_TOOL
from eyas.clis.profile import SERVER, Failed, IsolationError
from eyas.conversations.blocks import Image, Text
from eyas.conversations.outcome import StopReason
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import LADDER

# It reports what it has loaded only after a message. This one calls no model, and stands before the prompt.
OPENING = "This conversation takes place in EYAS."
_CUT_OFF = "Claude Code's connection to the model broke in the middle of the answer."


class ClaudeDriver(Driver):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._pipe, self._numbers = launch.pipe, itertools.count()
        self._listed: list[dict[str, Any]] = []
        self._applied: dict[str, Any] = {}
        self._reader = claude_stream.Reader()
        # The name of each call that its model has made.
        self._names: dict[str, str] = {}

    async def get_ready(self) -> None:
        launch = self.launch
        servers = [SERVER] if launch.bridge else []
        # With none, it would use its own.
        system = [launch.plan.system or "You are a helpful assistant."]
        try:
            greeting = await self._request("initialize", systemPrompt=system, sdkMcpServers=servers)
        except ProviderError as error:
            raise claude_stream.failed_start(error) from None
        self._listed = greeting.get("models", [])
        if launch.plan.effort == "none":
            await self._request("set_max_thinking_tokens", max_thinking_tokens=0)
        self._applied = (await self._request("get_settings", optional=True)).get("applied") or {}
        await self._pipe.send(claude_stream.user_message([Text(OPENING)], asks=False))
        report: dict[str, Any] | None = None
        while (line := await self._next_before_prompt()).get("type") != "result":
            if (line.get("type"), line.get("subtype")) == ("system", "init"):
                report = line
                if line.get("plugins") and await trio.to_thread.run_sync(claude.learn_plugins, launch.site, line):
                    detail = "Claude Code has new built-in plugins, and is started again without them."
                    raise ProviderError("other", "cli_restart", detail, passing=True, retry_after=0)
                self._check(line)
        claude_stream.ending(line)
        if report is None:
            raise IsolationError(Failed("check_failed", "It did not report what it has loaded."))

    async def models(self) -> dict[str, ModelFacts]:
        return claude_stream.models_in(self._listed)

    async def answer(self, prompt: list[Text | Image], host: Host) -> StopReason:
        effort = "none" if self.launch.plan.effort == "none" else self._applied.get("effort")
        host.runs_with(self._applied.get("model"), effort if effort in LADDER else None)
        async with trio.open_nursery() as tasks:
            # In a task, since a long prompt fills the pipe while the CLI may be waiting to write.
            tasks.start_soon(self._pipe.send, claude_stream.user_message(prompt))
            while (line := await self._pipe.receive()).get("type") != "result":
                if line.get("type") == "control_request":
                    tasks.start_soon(self._reply, line, host)
                else:
                    self._read(line, host)
            tasks.cancel_scope.cancel()
        host.emit(claude_stream.totals(line))
        if window := claude_stream.window(line):
            host.window_is(window)
        return claude_stream.ending(line)

    async def interrupt(self) -> None:
        await self._send_request("interrupt")

    def _read(self, line: dict[str, Any], host: Host) -> None:
        match line:
            case {"type": "stream_event", "event": dict(event)}:
                if event.get("type") == "message_start":
                    self._fail_if_midway()
                    host.step()
                    host.runs_with(event["message"].get("model"), None)
                host.emit(self._reader.streamed(event))
            case {"type": "assistant", "message": dict(message)}:
                self._names |= {one["id"]: one["name"] for one in message["content"] if one.get("type") == "tool_use"}
                if whole := self._reader.whole(message):
                    self._fail_if_midway()
                    host.emit(whole)
            case {"type": "user", "message": dict(message)}:
                for call_id, output, failed in claude_stream.tool_results(message):
                    name = self._names.get(call_id, "A tool")
                    if not (name.startswith(BRIDGED) or name == PLAN_TOOL):
                        host.ran(call_id, name, output, failed=failed)
            case {"type": "system", "subtype": "init"}:
                self._check(line)
            case {"type": "system", "subtype": "compact_boundary"}:
                host.note({"code": "cli_compacted"})
            case {"type": "system", "subtype": "api_retry"}:
                # It would say the same again from the start, and what was shown cannot be taken back.
                self._fail_if_midway()
                attempts = {"attempt": int(line["attempt"]) + 1, "maxAttempts": int(line["max_retries"]) + 1}
                kind = claude_stream.kind_of(line.get("error_status"))
                host.note({"code": "retrying", "kind": kind, **attempts, "waitMs": round(line["retry_delay_ms"])})

    def _fail_if_midway(self) -> None:
        if self._reader.is_midway:
            raise ProviderError("incomplete", "stream_cut", _CUT_OFF)

    def _check(self, report: dict[str, Any]) -> None:
        if failed := list(claude.failed_checks(report, self.launch.plan, self.launch.folder)):
            raise IsolationError(*failed)

    async def _reply(self, line: dict[str, Any], host: Host | None) -> None:
        response: dict[str, Any]
        match line["request"]:
            case {"subtype": "mcp_message", "message": dict(message)} if self.launch.bridge:
                served = await self.launch.bridge.serve(message) or {"jsonrpc": "2.0", "result": {}}
                response = {"subtype": "success", "response": {"mcp_response": served}}
            case {"subtype": "can_use_tool", "tool_name": str(name), "input": dict(arguments)} as asked if host:
                permit = await self._permit(str(asked.get("tool_use_id")), name, arguments, host)
                allow, deny = {"behavior": "allow", "updatedInput": arguments}, {"behavior": "deny"}
                response = {
                    "subtype": "success",
                    "response": allow if permit.allowed else deny | {"message": permit.reason},
                }
            case _:
                response = {"subtype": "error", "error": "EYAS does not take this request."}
        await self._pipe.send({"type": "control_response", "response": {**response, "request_id": line["request_id"]}})

    async def _permit(self, call_id: str, name: str, arguments: dict[str, Any], host: Host) -> Permit:
        self._names[call_id] = name
        if name.startswith(BRIDGED) and self.launch.bridge:
            return Permit(True)
        if name == PLAN_TOOL and self.launch.plan.native:
            host.plan([(str(one.get("content")), str(one.get("status"))) for one in arguments.get("todos", ())])
            return Permit(True)
        return await host.permit(call_id, name, arguments)

    async def _send_request(self, subtype: str, **fields: Any) -> str:
        request_id = f"eyas-{next(self._numbers)}"
        request = {"subtype": subtype, **fields}
        await self._pipe.send({"type": "control_request", "request_id": request_id, "request": request})
        return request_id

    async def _request(self, subtype: str, *, optional: bool = False, **fields: Any) -> dict[str, Any]:
        request_id = await self._send_request(subtype, **fields)
        while True:
            line = await self._next_before_prompt()
            if line.get("type") == "result":
                claude_stream.ending(line)
            elif line.get("type") == "control_response" and (answer := line["response"])["request_id"] == request_id:
                if answer["subtype"] != "success" and not optional:
                    raise ProviderError(
                        "other", "cli_protocol", f"Claude Code refused {subtype}: {answer.get('error')}"
                    )
                return dict(answer.get("response") or {})

    async def _next_before_prompt(self) -> dict[str, Any]:
        while (line := await self._pipe.receive()).get("type") == "control_request":
            await self._reply(line, None)
        return line


DRIVER = ClaudeDriver
