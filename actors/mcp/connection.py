"""One connection to a server, from the handshake to its end. Calls run in their callers' tasks."""

import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

import trio
from mcp import Client, types
from mcp.client.oauth import AuthorizationRequiredError
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from msgspec.structs import replace

from actors.context import Context
from actors.mcp.failures import explained
from actors.mcp.listing import Lister
from actors.mcp.remote import remote
from actors.mcp.stdio import stdio
from actors.mcp.table import Link
from actors.runtime import Cell
from eyas import __version__
from eyas.mcp import forms, results
from eyas.mcp.inventory import Inventory, Listed, McpFailure, McpPrompt, McpResource
from eyas.mcp.results import Content
from eyas.mcp.servers import Server, ends_in_sse
from eyas.tools.tool import Row

T = TypeVar("T")
Offer = TypeVar("Offer", Listed, McpResource, McpPrompt)

# The SDK's messages quote what servers say, and the daemon's log never does.
logging.getLogger("mcp").setLevel(logging.CRITICAL)

# A first start through npx or uvx downloads the server.
HANDSHAKE_TIMEOUT = 120.0
LISTING_TIMEOUT = 60.0
LISTEN_AGAIN_AFTER = 5.0
_CHANGES = (
    types.ToolListChangedNotification,
    types.ResourceListChangedNotification,
    types.PromptListChangedNotification,
)
_END_THE_CONNECTION = ("mcp_session_lost", "mcp_unreachable")
_WORTH_ANOTHER_WAY = ("mcp_exited", "mcp_error", "mcp_http_error", "mcp_protocol", "mcp_connection_lost")

_calling_row: ContextVar[Row | None] = ContextVar("calling_row", default=None)


class Connection:
    client: Client

    def __init__(self, link: Link) -> None:
        self._link, self.lister = link, Lister()
        self.scope = trio.CancelScope(relative_deadline=HANDSHAKE_TIMEOUT)
        self.lost: McpFailure | None = None
        # The requests under way, each with the row that it is for.
        self._waiting: dict[trio.CancelScope, Row | None] = {}
        self._asking: dict[trio.CancelScope, Row] = {}

    def lose(self, why: McpFailure) -> None:
        self.lost = self.lost or why
        for scope in (self.scope, *self._waiting):
            scope.cancel()

    async def inventory(self) -> Inventory | None:
        """None if the listing failed beside a call: many servers do one thing at a time, and the call must go on."""
        was_busy = bool(self._waiting)
        try:
            found = await self._list()
        except McpFailure:
            if self.lost is None and (was_busy or self._waiting):
                return None
            raise
        disabled = self._link.server.disabled_tools
        tools = self._described(tuple(one for one in found.tools if one.name not in disabled))
        return replace(
            found, tools=tools, resources=self._described(found.resources), prompts=self._described(found.prompts)
        )

    def _described(self, offers: tuple[Offer, ...]) -> tuple[Offer, ...]:
        hide = partial(self._link.hide, failed=False)
        # There may be thousands, and hardly ever a secret among them.
        if hide(together := "\n".join(one.description or "" for one in offers)) == together:
            return offers
        return tuple(replace(one, description=one.description and hide(one.description)) for one in offers)

    async def _list(self) -> Inventory:
        with trio.move_on_after(LISTING_TIMEOUT):
            return await self._request(None, lambda: self.lister.inventory(self.client))
        raise McpFailure("mcp_timeout", f"The server did not list its tools within {LISTING_TIMEOUT:.0f} s.")

    async def call(self, name: str, arguments: dict[str, Any], row: Row | None) -> Content:
        async def on_progress(progress: float, total: float | None, message: str | None) -> None:
            if row is not None and row in self._waiting.values():
                row.progress(progress, total, message and self._link.hide(message, failed=False))

        result = await self._request(row, lambda: self.client.call_tool(name, arguments, progress_callback=on_progress))
        return self._scrubbed(results.of_call(_plain(result)))

    async def read(self, uri: str, row: Row | None) -> Content:
        contents = _plain(await self._request(row, lambda: self.client.read_resource(uri)))["contents"]
        return self._scrubbed(results.of_parts(contents))

    async def prompt(self, name: str, arguments: dict[str, str]) -> Content:
        messages = _plain(await self._request(None, lambda: self.client.get_prompt(name, arguments)))["messages"]
        return self._scrubbed(results.of_parts(message["content"] for message in messages))

    def _scrubbed(self, content: Content) -> Content:
        return replace(content, text=self._link.hide(content.text, failed=content.failed))

    async def _request(self, row: Row | None, send: Callable[[], Awaitable[T]]) -> T:
        """Raises McpFailure. When the caller is cancelled, the SDK tells the server."""
        token = _calling_row.set(row)
        try:
            with trio.CancelScope() as scope:
                self._waiting[scope] = row
                return await send()
        except Exception as error:
            if self.lost is None:
                raise self._noted(error) from None
        finally:
            _calling_row.reset(token)
            del self._waiting[scope]
            for question, asked_by in self._asking.items():
                if asked_by is row:
                    question.cancel()
        assert self.lost is not None
        raise McpFailure(
            self.lost.code if self.lost.may_have_run else "mcp_connection_lost", self.lost.detail, may_have_run=True
        )

    def _noted(self, error: Exception) -> McpFailure:
        failure = _failure(self._link, error)
        if failure.code in _END_THE_CONNECTION:
            self.lose(failure)
        elif failure.code == "mcp_sign_in":
            self._link.set("needs_sign_in", failure)
        return failure

    async def on_message(self, message: object) -> None:
        if isinstance(message, _CHANGES):
            self._link.poke()

    async def on_question(self, context: Any, params: Any) -> types.ElicitResult:
        """Before 2026-07-28 a question does not say which call it belongs to. In doubt, nobody sees it."""
        rows = [row for row in self._waiting.values() if row is not None]
        row = _calling_row.get()
        if row not in rows:
            row = rows[-1] if len({one.conversation_id for one in rows}) == 1 else None
        if row is not None:
            with trio.CancelScope() as scope:
                self._asking[scope] = row
                try:
                    answer = await row.ask(
                        self._link.server.name, params.message, forms.fields_of(params.requested_schema)
                    )
                finally:
                    del self._asking[scope]
                return types.ElicitResult(
                    action=answer.action, content=answer.content if answer.action == "accept" else None
                )
        return types.ElicitResult(action="cancel")

    async def listen(self) -> None:
        """From 2026-07-28 on, a server tells of changes only those who ask."""
        offers = self.client.server_capabilities
        tools, prompts, resources = (
            bool(o and o.list_changed) for o in (offers.tools, offers.prompts, offers.resources)
        )
        with suppress(ListenNotSupportedError, MCPError, AuthorizationRequiredError):
            while tools or prompts or resources:
                with suppress(SubscriptionLost, ConnectionClosedError):
                    async with self.client.listen(
                        tools_list_changed=tools, prompts_list_changed=prompts, resources_list_changed=resources
                    ) as changes:
                        # Something may have changed before this began.
                        self._link.poke()
                        async for _ in changes:
                            self._link.poke()
                await trio.sleep(LISTEN_AGAIN_AFTER)
                self._link.poke()


@asynccontextmanager
async def connected(context: Context, link: Link, owner: Cell) -> AsyncIterator[Connection]:
    """The block is cancelled when the connection is lost. It ends only with an McpFailure, or a cancellation."""
    failures: list[McpFailure] = []
    for older in _ways(link.server):
        connection, shook_hands = Connection(link), False
        try:
            with connection.scope:
                async with AsyncExitStack() as stack:
                    client = _client(context, link, owner, connection, older=older)
                    connection.client = await stack.enter_async_context(client)
                    connection.scope.deadline, shook_hands = math.inf, True
                    tasks = await stack.enter_async_context(trio.open_nursery())
                    tasks.start_soon(connection.listen)
                    yield connection
        except* Exception as errors:  # Also beside a cancellation, which goes on.
            connection.lose(_failure(link, errors))
        finally:
            why = "The connection was closed." if shook_hands else f"No answer within {HANDSHAKE_TIMEOUT:.0f} s."
            connection.lose(McpFailure("mcp_connection_lost" if shook_hands else "mcp_timeout", why))
        assert connection.lost is not None
        if shook_hands or connection.lost.code not in _WORTH_ANOTHER_WAY:
            raise connection.lost
        failures.append(connection.lost)
    raise failures[0]


def _ways(server: Server) -> tuple[bool, ...]:
    """Whether to try the older way: HTTP with SSE, or for a process no probe of its revision, which ends some."""
    if server.transport == "http":
        return (False,)
    return (True, False) if ends_in_sse(server.url or "") else (False, True)


def _client(context: Context, link: Link, owner: Cell, connection: Connection, *, older: bool) -> Client:
    return Client(
        stdio(context.places, link.server, owner, connection.lose)
        if link.server.transport == "stdio"
        else remote(context, link, connection.lose, older=older),
        mode="legacy" if older else "auto",
        client_info=types.Implementation(name="eyas", version=__version__),
        message_handler=connection.on_message,
        elicitation_callback=connection.on_question,
        elicitation_capabilities=types.ElicitationCapability(form=types.FormElicitationCapability()),
        middleware=[connection.lister.sift],
        # A result goes to a model as text, which has use for one that is off its schema too.
        validate_tool_results=False,
        cache=None,
    )


def _failure(link: Link, error: BaseException) -> McpFailure:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(cause := error.__cause__ if isinstance(error, MCPError) else error, AuthorizationRequiredError):
        link.challenge = cause.challenge or link.challenge
    failure = explained(error)
    failure.detail = link.hide(failure.detail)
    return failure


def _plain(result: Any) -> dict[str, Any]:
    plain: dict[str, Any] = result.model_dump(by_alias=True, mode="json", exclude_none=True)
    return plain
