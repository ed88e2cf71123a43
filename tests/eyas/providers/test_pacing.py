from itertools import pairwise

import pytest
import trio

from eyas.providers.pacing import BACKLOG_BYTES, TICK, TURNS_ABREAST, UNHURRIED_STREAMS, Pacer


async def wake_times(streams, read_size=100):
    """Of streams whose reads are spread over one tick: when each paused, and when it went on."""
    pacer, times = Pacer(), []
    pacer.streams = streams

    async def stream(index):
        await trio.sleep(TICK * index / streams)
        paused_at = trio.current_time()
        await pacer.pause(read_size)
        times.append((paused_at, trio.current_time()))

    async with trio.open_nursery() as nursery:
        for index in range(streams):
            nursery.start_soon(stream, index)
    return times


@pytest.mark.parametrize(("streams", "read_size"), [(UNHURRIED_STREAMS, 100), (500, BACKLOG_BYTES)])
async def test_few_streams_and_backlogs_do_not_wait(autojump_clock, streams, read_size):
    assert all(paused == woken for paused, woken in await wake_times(streams, read_size))


@pytest.mark.parametrize(("streams", "moments"), [(50, 1), (500, 15)])
async def test_many_streams_wake_together_within_a_tick(autojump_clock, streams, moments):
    times = await wake_times(streams)
    assert all(0 < woken - paused <= TICK * 1.001 for paused, woken in times)
    assert moments <= len({woken for _, woken in times}) <= moments + 1


async def test_a_burst_of_turns_leaves_room_for_running_streams():
    pacer, admitted, seen = Pacer(), [], []

    async def turn(number):
        await pacer.admit()
        admitted.append(number)

    async with trio.open_nursery() as nursery:
        for number in range(100):
            nursery.start_soon(turn, number)
        while len(admitted) < 100:
            seen.append(len(admitted))
            await trio.lowlevel.checkpoint()
    assert max(after - before for before, after in pairwise([*seen, 100])) <= 2 * TURNS_ABREAST
