"""The three loads under which a relay is measured. Each figure is the median of three runs after a warm-up."""

from statistics import median

from tests.bench.load import play

RUNS = 3
TURN = {"lanes": 1, "each": 200, "count": 20, "rate": 0}
# Five answers a lane, as one is over within a few ticks of the CPU clock.
FLOOD = {"lanes": 4, "each": 5, "count": 10_000, "rate": 0}
PACED = {"lanes": 100, "each": 1, "count": 250, "rate": 50}


def run(subject, *, lanes, each, count, rate):
    exchanges = [[subject.exchange(f"Say count={count} rate={rate}") for _ in range(each)] for _ in range(lanes)]
    before = subject.cpu_seconds()
    seconds = play(subject.url, exchanges)
    cpu = subject.cpu_seconds() - before
    everything = [exchange for lane in exchanges for exchange in lane]
    for exchange in everything:
        exchange.check(count)
    return {
        "cpu_per_turn_ms": cpu / len(everything) * 1e3,
        "cpu_per_token_us": cpu / len(everything) / count * 1e6,
        "first_token_ms": median(exchange.first_token for exchange in everything) * 1e3,
        "late_s": seconds - count / rate if rate else 0.0,
    }


def warm_up(subject, **load):
    run(subject, **load | {"count": 50} if load["rate"] else load)


def median_of(runs):
    return {figure: median(one[figure] for one in runs) for figure in runs[0]}


def medians(subject, **load):
    warm_up(subject, **load)
    return median_of([run(subject, **load) for _ in range(RUNS)])
