"""`/metrics`, in Prometheus's text format. It reads no table, so it answers while the database is locked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import TypeVar, get_args

import trio
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from quart import Response, request

from actors import inspection
from actors.context import Context
from actors.runtime.cell import Status
from actors.runtime.snapshot import walk
from eyas import __version__
from eyas.watching.crashes import CrashReason
from eyas.watching.tally import BUCKETS, Tally, Timings
from web.routes import current_context, token_of

Labels = TypeVar("Labels", bound=tuple[str, ...])

MODEL = ("provider", "model")


class _Collected(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


async def scrape() -> Response:
    context = current_context()
    (await context.accounts.authenticate(token_of(request))).require("metrics")
    children = (await inspection.processes(context))[1].values()
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    metrics = [
        _gauge("child_processes", "Processes that actors own.", sum(one.processes for one in children)),
        _gauge("child_resident_memory_bytes", "Their memory.", sum(one.rss_bytes for one in children)),
        *_of_the_daemon(context),
        *_of_the_tally(context.ledger.tally),
    ]
    registry.register(_Collected(metrics))
    return Response(await trio.to_thread.run_sync(generate_latest, registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _of_the_daemon(context: Context) -> Iterator[Metric]:
    cells = list(walk(inspection.root_of(context)))
    statuses = Counter(cell.status for cell in cells)
    yield _gauges("build_info", "The version.", ["version"], {(__version__,): 1})
    yield _gauges("actors", "Actors in the tree.", ["status"], {(one,): statuses[one] for one in get_args(Status)})
    yield _gauge("turns_running", "Turns under way.", sum(cell.kind == "turn" for cell in cells))
    yield _gauge("mailbox_depth_max", "Messages in the fullest mailbox.", max(len(c.mailbox.items) for c in cells))
    yield _gauge("unsaved_book_entries", "Traces and events that wait for the disk.", len(context.ledger.unsaved))
    with suppress(OSError):
        yield _gauge("database_size_bytes", "The database's file.", context.home.database.stat().st_size)
    standings = context.ledger.standings(context.directory.routing.budget)
    spent = {(one.period,): one.spent for one in standings}
    limits = {(one.period,): one.limit for one in standings if one.limit is not None}
    yield _gauges("budget_spent_usd", "Spent in the running period.", ["period"], spent)
    yield _gauges("budget_limit_usd", "The budget, where one is set.", ["period"], limits)


def _of_the_tally(tally: Tally) -> Iterator[Metric]:
    models = tally.models.items()
    calls = {(*key, *how): count for key, model in models for how, count in model.calls.items()}
    tokens = {(*key, kind): count for key, model in models for kind, count in model.tokens.items()}
    usd = {key: model.usd for key, model in models if model.usd is not None}
    yield _counters("model_calls", "Attempts to call a model.", [*MODEL, "purpose", "outcome"], calls)
    yield _counters("model_tokens", "Tokens that providers reported.", [*MODEL, "kind"], tokens)
    yield _counters("model_cost_usd", "Cost, where it is known.", MODEL, usd)
    yield _counters("model_unpriced_calls", "Answers of unknown cost.", MODEL, {k: m.unpriced for k, m in models})
    yield _counters("model_tool_calls", "Tool calls that models made.", MODEL, {k: m.tool_calls for k, m in models})
    yield _histograms("model_first_token_seconds", "Time to the first token.", {k: m.first_token for k, m in models})
    yield _histograms("model_call_duration_seconds", "Time to a call's end.", {k: m.duration for k, m in models})
    decisions = {(decision,): count for decision, count in tally.decisions.items()}
    crashes = {(reason,): tally.crashes[reason] for reason in get_args(CrashReason)}
    yield _counters("gate_decisions", "Decisions that the gate recorded.", ["decision"], decisions)
    yield _counters("actor_crashes", "Crash reports.", ["reason"], crashes)


def _gauge(name: str, text: str, value: float) -> Metric:
    return GaugeMetricFamily(f"eyas_{name}", text, value)


def _gauges(name: str, text: str, labels: Sequence[str], values: Mapping[Labels, float]) -> Metric:
    return _filled(GaugeMetricFamily(f"eyas_{name}", text, labels=labels), values)


def _counters(name: str, text: str, labels: Sequence[str], values: Mapping[Labels, float]) -> Metric:
    return _filled(CounterMetricFamily(f"eyas_{name}", text, labels=labels), values)


def _filled(family: GaugeMetricFamily | CounterMetricFamily, values: Mapping[Labels, float]) -> Metric:
    for labels, value in values.items():
        family.add_metric(labels, value)
    return family


def _histograms(name: str, text: str, by_model: Mapping[tuple[str, str], Timings]) -> Metric:
    family = HistogramMetricFamily(f"eyas_{name}", text, labels=MODEL)
    bounds = [*map(str, BUCKETS), "+Inf"]
    for labels, timings in by_model.items():
        family.add_metric(labels, list(zip(bounds, accumulate(timings.counts), strict=True)), timings.seconds)
    return family
