"""One call to a model, with no conversation around it."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from quart import Response

from actors import raw_call
from actors.context import Context
from eyas.conversations.frames import Cursor, DoneFrame, Frame, TextFrame, ThinkingFrame
from eyas.conversations.views import message_view
from eyas.errors import Refusal
from eyas.providers import raw
from eyas.providers.raw import RawRequest, RawResponse
from eyas.routing.calls import Call
from eyas.security.access import Caller
from web import sse
from web.routes import LARGE_BODY, Area

area = Area()


@area.route("POST", "/model/complete", "chat", body_limit=LARGE_BODY, ends_with_client=True)
async def complete(context: Context, caller: Caller, body: RawRequest) -> RawResponse:
    """Ask a model, and get its whole answer."""
    turn = await raw_call.start(context, await raw_call.raw_call(context, caller.user.id, body))
    with raw_call.stopped_on_error(turn):
        await turn.settled.wait()
    return raw.response(message_view(turn.message()).content, turn.draft.meta)


@area.route("POST", "/model/stream", "chat", body_limit=LARGE_BODY, answers=sse.MEDIA_TYPE)
async def stream(context: Context, caller: Caller, body: RawRequest) -> Response:
    """Ask a model, and get `text` and `thinking` frames, then one `done` or `error`."""
    return sse.event_stream(_events(context, await raw_call.raw_call(context, caller.user.id, body)))


async def _events(context: Context, call: Call) -> AsyncIterator[bytes]:
    turn = await raw_call.start(context, call)
    with raw_call.stopped_on_error(turn):
        async with aclosing(sse.follow(context.live, turn.id, Cursor(turn.draft), _as_raw)) as events:
            async for event in events:
                yield event


def _as_raw(frame: Frame) -> object:
    if not isinstance(frame, DoneFrame):
        return frame if isinstance(frame, TextFrame | ThinkingFrame) else None
    try:
        response = raw.response(frame.message.content, frame.turn_meta)
    except Refusal as refusal:
        return {"type": "error", **refusal.body()}
    return {"type": "done", "response": response, "effortOutcome": response.effort_outcome}
