from contextlib import aclosing

import trio

from actors.heartbeat import HEARTBEAT, Heartbeat
from actors.live import LiveTurns
from actors.runtime import BRUTAL_KILL, Address, ChildSpec, running
from eyas.conversations.frames import Cursor
from eyas.conversations.records import Message
from web import sse


async def test_a_silent_stream_sends_heartbeats(autojump_clock):
    live = LiveTurns()
    turn = live.add(
        Message(id="t", conversation_id="c", parent_id=None, seq=1, role="assistant", state="queued", created_at="")
    )
    heartbeat = ChildSpec(Address("heartbeat"), lambda: Heartbeat(live), shutdown=BRUTAL_KILL)
    async with running(heartbeat), aclosing(sse.follow(live, "c", Cursor(turn.draft))) as events:
        heard = [(await anext(events), trio.current_time()) for _ in range(2)]
    assert heard == [(b": ping\n\n", HEARTBEAT), (b": ping\n\n", 2 * HEARTBEAT)]
