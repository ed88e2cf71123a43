"""One prompt over the Agent Client Protocol. Only its reader touches the CLI's output, and it never waits to write."""

import trio

from actors.clis.acp_link import PERMISSION, Link, is_response, update_in
from actors.clis.driver import Host, Launch
from eyas.clis.acp import files, wire
from eyas.clis.acp.calls import Call, Calls
from eyas.clis.acp.profile import AcpProfile
from eyas.clis.acp.wire import Json, at, option
from eyas.clis.profile import IsolationError
from eyas.conversations.blocks import Image, Text, Thinking
from eyas.conversations.outcome import Cost, StopReason
from eyas.providers.failures import ProviderError
from eyas.providers.reasoning import level_of

# Of the calls that the turn's own limit never hears of, such as those that fail before they ask.
MAX_UNCOUNTED_CALLS = 100
CLOSE_TIMEOUT = 2.0


class Answer:
    _tasks: trio.Nursery

    def __init__(self, launch: Launch, profile: AcpProfile, link: Link, host: Host) -> None:
        self._launch, self._profile, self._link, self._host = launch, profile, link, host
        self._calls = Calls(profile)
        self._so_far: Json = {}
        self._uncounted = 0
        self._is_between_steps = True

    async def run(self, prompt: list[Text | Image]) -> StopReason:
        link, profile = self._link, self._profile
        self._tell_what_runs()
        blocks = wire.prompt_blocks(prompt)
        params = {"sessionId": link.session_id, "prompt": blocks, "_meta": profile.prompt_meta}
        async with trio.open_nursery() as self._tasks:
            self._tasks.start_soon(link.send, "session/prompt", params, asked := link.new_id())
            while not is_response(message := await link.receive(), asked):
                self._hear(message)
            self._tasks.cancel_scope.cancel()
        await self._close()
        self._host.emit(await trio.to_thread.run_sync(profile.usage, at(message, "result"), self._launch.run))
        return wire.stop_reason(link.unpack(message), profile.name)

    async def _close(self) -> None:
        if self._profile.records_usage:
            with trio.move_on_after(CLOSE_TIMEOUT):
                try:
                    await self._link.call("session/close", {"sessionId": self._link.session_id})
                except ProviderError as error:
                    # The answer is whole, even if its usage may not be.
                    if isinstance(error, IsolationError):
                        raise

    def _tell_what_runs(self) -> None:
        model, effort = option(self._link.options, "model"), option(self._link.options, "thought_level")
        self._host.runs_with(
            self._profile.model_id(model.current) if model else None,
            level_of(effort.current) if effort else None,
        )

    def _hear(self, message: Json) -> None:
        method, params = message.get("method"), at(message, "params")
        if update := update_in(message):
            self._update(update, is_own=params.get("sessionId") == self._link.session_id)
        elif "id" not in message:
            events, notice = self._profile.events_in(params, self._so_far)
            self._host.emit(events)
            if notice:
                self._host.note(notice)
        elif method == PERMISSION:
            self._calls.ask(message["id"], params)
        elif method in (files.READ, files.WRITE):
            self._tasks.start_soon(self._serve, message["id"], method, params, list(self._calls.allowed()))
        elif method is not None:
            self._tasks.start_soon(self._link.pass_over, message)
        for call in self._calls.due():
            self._tasks.start_soon(self._decide, call)

    def _update(self, update: Json, *, is_own: bool) -> None:
        kind, text = update.get("sessionUpdate"), at(update, "content").get("text")
        match kind:
            case "tool_call" | "tool_call_update":
                if kind == "tool_call":
                    self._begin_step()
                if ended := self._calls.update(update):
                    self._end(ended)
            case "agent_message_chunk" | "agent_thought_chunk" if is_own and isinstance(text, str) and text:
                if (notice := self._profile.own_words(update)) is None:
                    self._begin_step()
                    self._host.emit([Text(text) if kind == "agent_message_chunk" else Thinking(text)])
                elif notice:
                    self._host.note(notice)
            case "plan" if is_own:
                self._host.plan(wire.plan_entries(update.get("entries")))
            case "config_option_update":
                self._tell_what_runs()
            case "usage_update" if at(update, "cost").get("currency") == "USD":
                if isinstance(usd := at(update, "cost").get("amount"), int | float) and 0 < usd < 1e6:
                    self._host.emit([Cost(float(usd), "reported")])

    def _begin_step(self) -> None:
        if self._is_between_steps:
            self._is_between_steps = False
            self._host.step()

    def _end(self, call: Call) -> None:
        profile, arguments = self._profile, call.arguments or {}
        self._is_between_steps = self._calls.are_over
        if call.name in profile.bookkeeping:
            if not call.failed and (entries := profile.plan_in(call.name, arguments)) is not None:
                self._host.plan(wire.plan_entries(entries))
            self._count_aside()
        elif not self._calls.needs_gate(call):
            self._count_aside(call.failed)
        elif call.was_asked or not call.failed:
            self._host.ran(call.key, call.name, call.output, failed=call.failed)
        elif call.name not in profile.granted(self._launch.plan):
            # The CLI has refused a withheld tool by itself. Asking gives that its row, and counts it.
            self._tasks.start_soon(self._host.permit, call.key, call.name, arguments)
        else:
            self._count_aside()

    def _count_aside(self, counts: bool = True) -> None:
        self._uncounted += counts
        if self._uncounted > MAX_UNCOUNTED_CALLS:
            detail = f"{self._profile.name} made over {MAX_UNCOUNTED_CALLS} calls that did nothing."
            raise ProviderError("incomplete", "cli_incomplete", detail)

    async def _decide(self, call: Call) -> None:
        """A CLI may ask more than once about one call. The gate's answer stands for all of those."""
        question, said = call.questions.pop(0), None
        if call.is_allowed is None and self._calls.needs_gate(call):
            permit = await self._host.permit(call.key, call.name, call.arguments or {})
            call.is_allowed = permit.allowed
            said = None if permit.allowed else wire.reason(call.name, permit.reason)
        result: Json = {"outcome": wire.permission_outcome(question.options, allowed=call.is_allowed is not False)}
        if said and (method := self._profile.steering):
            await self._link.send(
                method, {"sessionId": self._link.session_id, "prompt": [{"type": "text", "text": said}]}
            )
        elif said:
            result["_meta"] = {"followup_message": said}
        call.is_deciding = False
        await self._link.respond(question.request_id, {"result": result})
        for waiting in self._calls.due():
            self._tasks.start_soon(self._decide, waiting)

    async def _serve(self, request_id: object, method: str, params: Json, allowed: list[tuple[str, Json]]) -> None:
        response = await trio.to_thread.run_sync(files.serve, method, params, allowed, self._launch.reach)
        await self._link.respond(request_id, response)
