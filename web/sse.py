"""A turn as server-sent events."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable

import msgspec
from quart import Response, request

from actors.context import Context
from actors.live import LiveTurns
from actors.lookout import Lookout
from actors.runtime import Wakeup
from eyas.conversations.frames import Cursor, Frame
from web.routes import token_of

MEDIA_TYPE = "text/event-stream"

_encode = msgspec.json.Encoder().encode


def event_stream(events: AsyncIterator[bytes] | bytes) -> Response:
    headers = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}
    return Response(events, headers=headers, content_type=MEDIA_TYPE)


def turn_stream(context: Context, user_id: str, conversation_id: str, cursor: Cursor) -> Response:
    """It ends early if the user logs out, or loses the right to see the conversation."""
    lookout = Lookout(context, user_id, token_of(request))
    return event_stream(follow(context.live, conversation_id, cursor, lookout=lookout))


async def follow(
    live: LiveTurns,
    conversation_id: str,
    cursor: Cursor,
    shown: Callable[[Frame], object] = lambda frame: frame,
    lookout: Lookout | None = None,
) -> AsyncGenerator[bytes, None]:
    """All that has happened since the last write goes out in the next one."""
    changed = Wakeup()
    with live.watching(conversation_id, lambda draft: changed.set() if draft is cursor.draft else None):
        beats = live.heartbeats
        while not cursor.finished:
            if lookout and lookout.is_due and await lookout.lost([conversation_id]):
                return
            if frames := [(name, item) for name, frame in cursor.read() if (item := shown(frame)) is not None]:
                yield b"".join([b"id: %b\ndata: %b\n\n" % (name.encode(), _encode(frame)) for name, frame in frames])
            elif beats != live.heartbeats:
                yield b": ping\n\n"
            beats = live.heartbeats
            if not cursor.finished:
                await changed.wait()
