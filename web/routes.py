"""Declares a route once, and takes its login check, its validation and its description from that.

A handler asks for what it needs by parameter name: `context`, `caller`, `body`, `query`, `upload`,
or a part of its path.
"""

import gzip
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

import msgspec
import trio
from quart import Response, current_app, request
from quart.wrappers import BaseRequestWebsocket

from actors.context import Context
from eyas.errors import Refusal, invalid, too_large
from eyas.record import Record
from eyas.security.access import Access, Caller
from web.exchange import CHANGE_MADE

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[object]])
T = TypeVar("T")

PREFIX = "/api/v1"
SESSION_COOKIE = "eyas_session"
SMALL_BODY = 256 * 2**10
# JSON may spend six bytes on each of a message's.
LARGE_BODY = 16 * 2**20
BODY_TIMEOUT = 300.0


class Done(Record, frozen=True):
    ok: bool = True


@dataclass(frozen=True, slots=True)
class Route:
    method: str
    path: str
    access: Access
    status: int
    body_limit: int
    handler: Callable[..., Awaitable[object]]
    hints: dict[str, Any]
    # What it answers with, where its handler builds the response itself: a type, or a media type.
    answers: object
    # Only for a large answer that holds no secret: a compressed length gives away what repeats.
    is_packed: bool
    # Otherwise its handler runs to its end, whether or not the client waits for that.
    ends_with_client: bool


class Area:
    def __init__(self) -> None:
        self.routes: list[Route] = []

    def route(
        self,
        method: str,
        path: str,
        access: Access,
        *,
        status: int = 200,
        body_limit: int = SMALL_BODY,
        answers: object = None,
        is_packed: bool = False,
        ends_with_client: bool = False,
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            hints = get_type_hints(handler, include_extras=True)
            shape, ends = answers or hints["return"], ends_with_client or method == "GET"
            self.routes.append(Route(method, path, access, status, body_limit, handler, hints, shape, is_packed, ends))
            return handler

        return register


def current_context() -> Context:
    context: Context = current_app.extensions["eyas"]
    return context


def token_of(connection: BaseRequestWebsocket) -> str | None:
    scheme, _, token = connection.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else connection.cookies.get(SESSION_COOKIE)


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, content_type="application/json")


def decode(data: bytes | str, shape: type[T]) -> T:
    """Raises a Refusal that names the field."""
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise _invalid(error) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise invalid("body", f"This is not valid UTF-8 JSON ({str(error)[:200]}).") from None


async def serve(route: Route, /, **arguments: Any) -> Response:
    context, hints = current_context(), route.hints
    if route.access != "public":
        caller: Caller = await context.accounts.authenticate(token_of(request))
        caller.require(route.access)
        if "caller" in hints:
            arguments["caller"] = caller
        if route.method != "GET":
            with current_app.extensions["shares"].charging(caller.user.id, request, is_upload="upload" in hints):
                return await _answer(route, context, arguments)
    return await _answer(route, context, arguments)


async def _answer(route: Route, context: Context, arguments: dict[str, Any]) -> Response:
    hints = route.hints
    if "context" in hints:
        arguments["context"] = context
    if "query" in hints:
        try:
            arguments["query"] = msgspec.convert(request.args.to_dict(), hints["query"], strict=False)
        except msgspec.ValidationError as error:
            raise _invalid(error) from None
    if "body" in hints:
        arguments["body"] = decode(await read_body(route.body_limit) or b"{}", hints["body"])
    if "upload" in hints:
        arguments["upload"] = (await request.files).get("file") if request.mimetype == "multipart/form-data" else None
        if arguments["upload"] is None:
            raise invalid("file", "Send the file as the multipart field `file`.")
    ended = trio.Event()
    if not route.ends_with_client:
        request.scope[CHANGE_MADE] = ended  # type: ignore[literal-required]
    try:
        result = await route.handler(**arguments)
    finally:
        ended.set()
    if route.is_packed and request.accept_encodings["gzip"]:
        headers = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(gzip.compress(msgspec.json.encode(result), 1), route.status, headers, "application/json")
    return result if isinstance(result, Response) else json_response(result, route.status)


async def read_body(limit: int) -> bytes:
    if (request.content_length or 0) > limit:
        raise too_large("body", limit)
    body = bytearray()
    with trio.move_on_after(BODY_TIMEOUT):
        async for piece in request.body:
            body += piece
            if len(body) > limit:
                raise too_large("body", limit)
        # Windows tools save JSON with a byte-order mark.
        return bytes(body).removeprefix(b"\xef\xbb\xbf")
    raise Refusal(408, "request_timeout", f"The body did not arrive within {BODY_TIMEOUT:.0f} s.")


def _invalid(error: msgspec.ValidationError) -> Refusal:
    problem, _, place = str(error).partition(" - at `$")
    missing = re.search(r"(?:missing required|unknown) field `(.{1,100})`", problem)
    field = ".".join(filter(None, (place.rstrip("`").lstrip("."), missing and missing[1])))
    return invalid(field or "body", problem[:300])
