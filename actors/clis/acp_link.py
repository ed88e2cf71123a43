"""JSON-RPC with one CLI. Whatever it says of its mode and its tools is checked here, whenever it says it."""

import itertools

from actors.clis.driver import Launch
from eyas.clis.acp import wire
from eyas.clis.acp.profile import AcpProfile
from eyas.clis.acp.wire import Json, at, option
from eyas.clis.profile import Failed, IsolationError
from eyas.providers.failures import ProviderError

PERMISSION = "session/request_permission"


class Link:
    def __init__(self, launch: Launch, profile: AcpProfile) -> None:
        self._launch, self._profile, self._pipe = launch, profile, launch.pipe
        self._ids = itertools.count(1)
        self.session_id = ""
        self.options: object = None
        self.has_named_tools = False

    def new_id(self) -> int:
        return next(self._ids)

    async def send(self, method: str, params: Json, request_id: int | None = None) -> int:
        request_id = request_id or self.new_id()
        await self._pipe.send({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        return request_id

    async def notify(self, method: str, params: Json) -> None:
        await self._pipe.send({"jsonrpc": "2.0", "method": method, "params": params})

    async def respond(self, request_id: object, response: Json) -> None:
        await self._pipe.send({"jsonrpc": "2.0", "id": request_id, **response})

    async def call(self, method: str, params: Json) -> Json:
        """Outside an answer, when nothing else is being read."""
        return await self.result(await self.send(method, params))

    async def result(self, request_id: int) -> Json:
        while not is_response(message := await self.receive(), request_id):
            await self.pass_over(message)
        return self.unpack(message)

    def unpack(self, response: Json) -> Json:
        if "error" not in response:
            return at(response, "result")
        error = wire.failure(at(response, "error"), self._profile.name)
        if error.kind != "auth":
            raise error
        refused = self._profile.not_signed_in()
        raise ProviderError(refused.kind, refused.code, f"{refused.detail} ({error.detail})")

    async def receive(self) -> Json:
        message = await self._pipe.receive()
        update = update_in(message)
        match update.get("sessionUpdate"):
            case "current_mode_update":
                self.check_mode(update.get("currentModeId"))
            case "config_option_update":
                self.take_options(update)
            case "available_commands_update":
                foreign = self._profile.foreign_tools(update, self._launch.plan)
                self.has_named_tools |= foreign is not None
                if foreign:
                    raise IsolationError(Failed("tools", f"It offers its model {', '.join(foreign)[:500]}."))
        return message

    async def pass_over(self, message: Json) -> None:
        """For what is not part of an answer. Outside one, a CLI has no business with tools."""
        update = update_in(message)
        if update.get("sessionUpdate") in ("tool_call", "tool_call_update") and update.get("status") == "completed":
            raise IsolationError(Failed("unasked_tool", "A tool ran outside an answer."))
        if "method" in message and "id" in message:
            unknown = {"error": {"code": wire.NO_SUCH_METHOD, "message": "Method not found"}}
            declined = {"result": {"outcome": {"outcome": "cancelled"}}}
            await self.respond(message["id"], declined if message["method"] == PERMISSION else unknown)

    def take_options(self, holder: Json) -> None:
        self.options = holder.get("configOptions", self.options)
        if mode := option(self.options, "mode"):
            self.check_mode(mode.current)

    def check_mode(self, mode: object) -> None:
        if mode is not None and str(mode) not in self._profile.asking_modes:
            raise IsolationError(Failed("approval_lock", f"The session is in the mode {str(mode)[:100]}."))


def is_response(message: Json, request_id: int) -> bool:
    return "method" not in message and message.get("id") == request_id


def update_in(message: Json) -> Json:
    return at(message, "params", "update") if message.get("method") == "session/update" else {}
