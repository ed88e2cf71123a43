"""Every feature, on an install and on one ten times as large. The method: docs/performance.md."""

import ssl

import trustme

from tests.bench import subjects
from tests.bench.report import missed, show
from tests.bench.wide import commands, install, pages, reads, writes
from tests.bench.wide.samples import Samples
from tests.bench.wide.stopwatch import Stopwatch
from tests.e2e.browser import chromium
from tests.fakes.provider import FakeProvider
from tests.harness import Daemon

CONVERSATIONS = 2_000
LONGEST_HOLD = 50
# Of large to small CPU, by whether the job grows. Both leave room for noise, and below the floor all is noise.
HIGHEST_RATIO, FLOOR = {False: 3, True: 20}, 15


def measure(folder, times, browser):
    install.copy_to(folder, CONVERSATIONS * times)
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(trusted := str(folder / "authority.pem"))
    stopwatch = Stopwatch(daemon := Daemon(folder, subjects.AS_IF_HOSTED, REQUESTS_CA_BUNDLE=trusted))
    with FakeProvider(tls) as provider:
        with stopwatch.watching():
            samples = Samples(stopwatch, provider, times)
            pages.time_all(stopwatch, samples, browser)
        with stopwatch.watching():
            reads.time_all(stopwatch, samples)
            writes.time_all(stopwatch, samples)
            commands.time_all(stopwatch)
    return stopwatch, subjects.start_seconds(daemon)


def report(small, large):
    """The worst first: what misses a limit, and then by CPU."""
    rows = []
    for name, figure in large.items():
        ratio, worst = figure.cpu / max(small[name].cpu, 0.1), max(figure, small[name], key=lambda one: one.held)
        faults = [f"holds the loop at {worst.place}"] * (worst.held > LONGEST_HOLD)
        faults += ["grows too fast"] * (figure.cpu > FLOOR and ratio > HIGHEST_RATIO[figure.grows])
        missed.extend(f"{name} {fault}" for fault in faults)
        times = "".join(f"{one:>8.0f}" for one in (small[name].wall, figure.wall, small[name].cpu, figure.cpu))
        line = f"  {name:<68}{times}{ratio:>7.1f}{' +'[figure.grows]}{worst.held:>6.0f}{figure.step_wall:>7.0f}"
        rows.append((bool(faults), figure.cpu, line + "".join(f"   MISSED: {fault}" for fault in faults)))
    print(f"  {'':<68}{'clock':>16}{'CPU':>16}{'ratio':>7}{'loop held':>14}")
    print(f"  {'+: the job itself grows':<68}{'   small   large' * 2}{'CPU':>14}{'clock':>7}")
    print("\n".join(line for *_, line in sorted(rows, reverse=True)))


def wide(folder, model):
    """Every feature on a small install and on a large one, in ms."""
    with chromium() as browser:
        (small, _), (large, start) = (measure(folder / str(times), times, browser) for times in (1, 10))
    report(small.figures, large.figures)
    show("start of the large one to its first answer, s", start, at_most=1)
    print(f"  Of {len(large.plans)} statements, these read the whole of a large table:")
    for sql, tables in large.plans.items():
        if tables:
            print(f"    {', '.join(tables)}: …{sql[-110:]}")
