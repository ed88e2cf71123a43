"""The OpenCode terminal. Its input and output travel on a websocket, at `/ws?terminal=<conversation id>`."""

from quart import Response, request

from actors.context import Context
from actors.terminal import manage
from eyas.record import Record
from eyas.security.access import Caller
from eyas.terminal.wire import RELAY_PATH, Extent
from web.proxy import require_own_host
from web.routes import LARGE_BODY, Area, Done, read_body, token_of

area = Area()


class TerminalSize(Record, frozen=True):
    columns: Extent = 80
    rows: Extent = 24


class TerminalView(Record, frozen=True):
    is_running: bool
    is_sandboxed: bool


@area.route("GET", "/conversations/<conversation_id>/terminal", "admin")
async def get_terminal(context: Context, conversation_id: str) -> TerminalView:
    """Whether the caller has one open in this conversation."""
    user = await manage.admitted(context, token_of(request), conversation_id)
    terminal = context.clis.terminals.get((conversation_id, user.id))
    return TerminalView(terminal is not None, terminal is not None and terminal.is_sandboxed)


@area.route("POST", "/conversations/<conversation_id>/terminal", "admin")
async def open_terminal(context: Context, conversation_id: str, body: TerminalSize) -> TerminalView:
    """Start OpenCode in the conversation's folder, unless the caller has it open there. It ends with this login."""
    terminal = await manage.open_for(context, token_of(request), conversation_id, (body.columns, body.rows))
    return TerminalView(not terminal.ended.is_set(), terminal.is_sandboxed)


@area.route("DELETE", "/conversations/<conversation_id>/terminal", "admin")
async def close_terminal(context: Context, caller: Caller, conversation_id: str) -> Done:
    """End the caller's terminal, with all that it has started."""
    await manage.close(context, caller.user.id, conversation_id)
    return Done()


@area.route("POST", f"{RELAY_PATH}/<text:call>", "public", answers="text/event-stream", ends_with_client=True)
async def relay_terminal_call(context: Context, call: str) -> Response:
    """A model call of a terminal's. It takes that terminal's secret in place of the provider's key, and no login."""
    from actors.terminal import relay

    require_own_host()
    headers = {name.lower(): value for name, value in request.headers.items()}
    outgoing = relay.request_for(context, call, request.query_string.decode("latin-1"), headers)
    answer = relay.answer(context, outgoing, await read_body(LARGE_BODY))
    return Response(answer, content_type=(await anext(answer)).decode())
