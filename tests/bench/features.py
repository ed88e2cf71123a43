"""The targets of single features. A part takes an empty folder and the fake model, and shows its figures."""

from pydoc_data.topics import topics

from tests.bench import green_call, grep, recall, specialists, subjects, workloads
from tests.bench.board import measure as board_times
from tests.bench.clis import measure as cli_times
from tests.bench.imports import measure as import_figures
from tests.bench.mcp import measure as mcp_costs
from tests.bench.page import first_load, longest_task, opening
from tests.bench.privacy import measure as scan_speeds
from tests.bench.report import show
from tests.bench.search import measure as search_times
from tests.bench.sources import measure as source_figures
from tests.bench.watching import measure as watching_times
from tests.e2e.browser import chromium
from tests.fakes.provider import FakeProvider
from tests.fakes.streams import PROTOCOLS
from tests.harness import Daemon


def adapters(folder, model):
    """The daemon's CPU for a flooded token, as a multiple of that on Chat Completions."""
    with Daemon(folder) as daemon:
        routes = {
            protocol: subjects.stored(daemon, subjects.connect(daemon, model.url, protocol)) for protocol in PROTOCOLS
        }
        costs = {
            protocol: workloads.medians(route, **workloads.FLOOD)["cpu_per_token_us"]
            for protocol, route in routes.items()
        }
    for protocol, cost in costs.items():
        show(f"{protocol} ({cost:.2f} µs)", cost / costs["chat"], at_most=1.5)


def privacy(folder, model):
    """The privacy scan, in MB/s."""
    for corpus, speed in scan_speeds().items():
        show(corpus, speed, at_least=20)


def history(folder, model):
    """The daemon's own time before a request with 1,000 messages of history, masking on, in ms."""
    direct = workloads.medians(model, **workloads.TURN)["first_token_ms"]
    paragraphs = [part for topic in topics.values() for part in topic.split("\n\n") if len(part) > 100]
    with Daemon(folder, subjects.AS_IF_HOSTED) as daemon:
        pinned = subjects.connect(daemon, model.url)
        conversation = daemon.api.new_conversation(**pinned)
        for index in range(500):
            daemon.api.turn(
                conversation,
                f"{paragraphs[index]} user{index % 40}@firma.de count={80 + index % 80} rate=0",
                privacy="mask",
            )
        for protocol in PROTOCOLS:
            daemon.api.ok(
                "PATCH",
                f"/conversations/{conversation}?limit=1",
                pinned := subjects.connect(daemon, model.url, protocol),
            )
            figures = workloads.medians(
                subjects.stored(daemon, pinned, conversation), lanes=1, each=2, count=20, rate=0
            )
            show(protocol, figures["first_token_ms"] - direct, at_most=20)


def tools(folder, model):
    """The daemon's own time for a step with one green call, in ms, and grep's time as a multiple of ripgrep's."""
    show("read_file, with its two commits and the next request", green_call.measure(folder / "daemon"), at_most=3)
    for pattern, ratio in grep.measure(folder / "tree").items():
        show(pattern, ratio, at_most=1.5)


def memory(folder, model):
    """Recall over 50,000 notes, in ms."""
    for case, milliseconds in recall.measure(folder).items():
        show(case, milliseconds, at_most=50)


def clis(folder, model):
    """The real CLIs, against a model that answers at once."""
    for name, figures in cli_times(folder).items():
        cold, warm = figures["cold_ms"], figures["warm_ms"]
        show(f"{name}: a spare's speed-up ({cold:.0f} ms to {warm:.0f} ms)", figures["speed_up"], at_least=3)
        show(f"{name}: Stop until no process is left, ms", figures["stop_ms"], at_most=1000)
        if "alive_after_idling" in figures:
            show(f"{name}: the spare still serves after idling", figures["alive_after_idling"], at_least=1)


def mcp(folder, model):
    """A stdio server's tools."""
    figures = mcp_costs(folder)
    show(f"a call's time above the bare SDK's {figures['bare_sdk_ms']:.2f}, ms", figures["over_sdk_ms"], at_most=3)
    show("tokens that 300 tools add to a prompt", figures["tokens_for_300_tools"], at_most=2000)


def delegation(folder, model):
    """Specialists on a paced model, and Stop above eight fake CLIs that resist it."""
    figures = specialists.fan_out(folder / "fan-out", model.url)
    many, one = figures["many_s"], figures["one_s"]
    show(f"50 at once ({many:.2f} s) as a multiple of one ({one:.2f} s)", many / one, at_most=1.2)
    show("memory for each, MB", figures["mb_each"], at_most=1)
    show("Stop at the top until no process is left, ms", specialists.stop_ms(folder / "stop"), at_most=1000)


def search(folder, model):
    """Search over 200,000 messages in 5,000 conversations, in ms."""
    with Daemon(folder) as daemon:
        indexing, figures = search_times(daemon, subjects.connect(daemon, model.url))
    show("indexing them all after an import, s", indexing)
    for case, (milliseconds, cpu) in figures.items():
        show(f"{case} ({cpu:.0f} ms of CPU)", milliseconds, at_most=100)


def page(folder, model):
    """The page in Chromium, with an empty cache."""
    with FakeProvider() as provider, Daemon(folder) as daemon, chromium() as browser:
        daemon.api.use(provider)
        daemon.api.turn(conversation := daemon.api.new_conversation())
        for locale in ("en-US", "de-DE", "fr-FR"):
            show(f"first load in {locale}, KB", first_load(browser, daemon, "/", locale), at_most=150)
        show(
            "a link straight to a conversation, KB",
            first_load(browser, daemon, f"/conversations/{conversation}", "en-US"),
        )
        opened, cpu = opening(browser, daemon)
        show(f"opening 5,000 messages (of CPU: {cpu:.0f}), ms", opened, at_most=300)
        longest, cpu = longest_task(browser, daemon, provider)
        show(f"longest task in 20,000 tokens (of CPU: {cpu:.0f}), ms", longest, at_most=50)


def board(folder, model):
    """A project of 10,000 cards, in ms."""
    for name, milliseconds in board_times(folder).items():
        show(name, milliseconds, at_most=100)


def indexing(folder, model):
    """A search source of the installed Python packages."""
    limits = {"API answer meanwhile, p99, ms": 50, "search, slowest, ms": 100}
    for name, value in source_figures(folder).items():
        show(name, value, at_most=limits.get(name))


def importing(folder, model):
    """An import of a large vault and of a large ChatGPT export."""
    for name, value in import_figures(folder).items():
        show(name, value, at_most={"a write meanwhile, p95, ms": 100}.get(name))


def watching(folder, model):
    """The tree of actors, and the usage page over a million traces, in ms."""
    for name, (milliseconds, limit) in watching_times(folder).items():
        show(name, milliseconds, at_most=limit)


PARTS = (
    adapters,
    privacy,
    history,
    tools,
    memory,
    clis,
    mcp,
    board,
    search,
    indexing,
    importing,
    page,
    delegation,
    watching,
)
