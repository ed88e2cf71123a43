"""Each real CLI's time to its first text, started cold and from a warm spare, and how soon Stop has ended it."""

import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from tests.fakes.provider import FakeProvider, Gate, Response
from tests.harness import eventually
from tests.real.acp_kit import DIALECTS, model_for, no_notes
from tests.real.cli_kit import PINNED, cli_daemon, loopback_only, programs, use

ROUNDS = 5
IDLE_SECONDS = 30


def measure(folder: Path, provider_ids=tuple(PINNED)) -> dict[str, dict[str, float]]:
    """By provider: `cold_ms`, `warm_ms`, `speed_up` and `stop_ms`. The first also has `alive_after_idling`, 1 or 0."""
    figures = {}
    for provider_id in provider_ids:
        with running(folder / provider_id / "cold", provider_id, "model.cli.spareMemoryMb: 0") as (daemon, model):
            cold = median(first_text_ms(daemon.api, daemon.api.new_conversation()) for _ in range(ROUNDS))
            stop = max(stop_ms(daemon, model, provider_id) for _ in range(2))
        with running(folder / provider_id / "warm", provider_id, None) as (daemon, model):
            api = daemon.api
            warm = median(first_text_ms(api, with_ready_spare(api, provider_id)) for _ in range(ROUNDS))
            idling = {} if figures else {"alive_after_idling": float(outlasts_idling(api, provider_id))}
        figures[provider_id] = {"cold_ms": cold, "warm_ms": warm, "speed_up": cold / warm, "stop_ms": stop, **idling}
    return figures


@contextmanager
def running(folder, provider_id, config):
    paths = programs(provider_id)
    with (
        loopback_only() as variables,
        FakeProvider() as model,
        cli_daemon(folder, paths, config, **variables) as daemon,
    ):
        use(
            daemon.api, provider_id, model.origin if provider_id == "claude-code" else model_for(model, provider_id).url
        )
        model.answer = lambda _: DIALECTS[provider_id].says("Hello.")
        no_notes(daemon.api)
        yield daemon, model


def spares(api):
    return [node for node in api.actors().values() if node["kind"] == "spare"]


def with_ready_spare(api, provider_id):
    """A spare's checks are the last thing that it does."""

    def checked_at():
        return api.ok("GET", f"/model/providers/{provider_id}/isolation")["checkedAt"]

    eventually(lambda: not spares(api))
    before, conversation = checked_at(), api.new_conversation()
    eventually(lambda: time.sleep(0.2) or checked_at() != before, timeout=120)
    return conversation


def first_text_ms(api, conversation):
    since = time.perf_counter()
    turn = api.start_turn(conversation)
    turn.until("text")
    taken = time.perf_counter() - since
    assert turn.finish().meta["outcome"] == "completed", turn.meta
    api.ok("DELETE", f"/conversations/{conversation}")
    return taken * 1000


def stop_ms(daemon, model, provider_id):
    conversation, whole = daemon.api.new_conversation(), DIALECTS[provider_id].says(*["Busy. "] * 20)
    model.answer = lambda _: Response([*whole.steps[:12], Gate()], headers=whole.headers)
    turn = daemon.api.start_turn(conversation)
    turn.until("text")
    started = psutil.Process(daemon.process.pid).children(recursive=True)
    since = time.perf_counter()
    daemon.api.ok("POST", f"/conversations/{conversation}/stop")
    eventually(lambda: not any(process.is_running() for process in started))
    taken = time.perf_counter() - since
    assert started and turn.finish().meta["outcome"] == "stopped"
    return taken * 1000


def outlasts_idling(api, provider_id):
    """A sandbox that follows the thread which started it would be gone by then."""
    conversation = with_ready_spare(api, provider_id)
    [before] = spares(api)
    time.sleep(IDLE_SECONDS)
    is_there = [node["process"]["pid"] for node in spares(api)] == [before["process"]["pid"]]
    return is_there and api.turn(conversation).meta["outcome"] == "completed"
