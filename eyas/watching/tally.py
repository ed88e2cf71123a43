"""Counts since the daemon's start, for `/metrics`. Every set of labels is bounded."""

from bisect import bisect_left
from collections import Counter, defaultdict

from eyas.routing.calls import CallRecord

MOST_MODELS = 100
OTHER = ("other", "other")
# Upper bounds, in seconds.
BUCKETS = (0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, 1200.0)


class Timings:
    def __init__(self) -> None:
        self.counts = [0] * (len(BUCKETS) + 1)
        self.seconds = 0.0

    def add(self, milliseconds: int) -> None:
        self.counts[bisect_left(BUCKETS, milliseconds / 1000)] += 1
        self.seconds += milliseconds / 1000


class ModelTally:
    def __init__(self) -> None:
        # By purpose and outcome.
        self.calls: Counter[tuple[str, str]] = Counter()
        self.tokens: Counter[str] = Counter()
        self.usd: float | None = None
        self.unpriced = 0
        self.tool_calls = 0
        self.first_token, self.duration = Timings(), Timings()


class Tally:
    def __init__(self) -> None:
        self.models: defaultdict[tuple[str, str], ModelTally] = defaultdict(ModelTally)
        self.decisions: Counter[str] = Counter()
        self.crashes: Counter[str] = Counter()

    def count(self, call: CallRecord) -> None:
        key = (call.provider, call.model)
        model = self.models[key if key in self.models or len(self.models) < MOST_MODELS else OTHER]
        model.calls[call.purpose, call.error_kind or "ok"] += 1
        model.tool_calls += sum(call.tools.values())
        model.duration.add(call.duration_ms)
        if call.first_token_ms is not None:
            model.first_token.add(call.first_token_ms)
        if call.usd is not None:
            model.usd = (model.usd or 0.0) + call.usd
        elif call.first_token_ms is not None:
            model.unpriced += 1
        for kind in ("input", "output", "cache_read", "cache_write"):
            if tokens := getattr(call, f"{kind}_tokens"):
                model.tokens[kind] += tokens
