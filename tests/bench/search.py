"""How long a search over 200,000 messages takes, through the API: `python -m tests.bench search`."""

import time
from statistics import median
from urllib.parse import quote

import psutil
from msgspec.structs import replace

from eyas.store import conversations as table
from tests.bench.recall import Writer
from tests.harness import Daemon
from tests.histories import write_history

CONVERSATIONS, EACH = 5_000, 40
HAN = "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年得就那要下以生会自着去之过家学对可里后"
ROUNDS = 9


def texts(writer, in_chinese):
    """Questions of 20 words and answers of 130, on average."""
    for index in range(EACH):
        length = writer.random.randint(20, 240) if index % 2 else writer.random.randint(5, 35)
        yield "".join(writer.random.choices(HAN, k=length)) if in_chinese else writer.text(length)


def fill(daemon, writer, pinned):
    sample = daemon.api.new_conversation(**pinned)
    with daemon.database() as db:
        db.execute("BEGIN IMMEDIATE")
        for index in range(CONVERSATIONS):
            conversation = replace(table.get(db, sample), id=f"c{index:05}", title=writer.text(5))
            table.insert(db, conversation)
            write_history(db, conversation, texts(writer, index % 10 == 0))
        db.execute("COMMIT")


def measure(daemon: Daemon, pinned):
    """The seconds that indexing them takes, and by case the median ms by the clock and of the daemon's CPU."""
    fill(daemon, writer := Writer(), pinned)
    since = time.perf_counter()
    while daemon.api.ok("GET", "/search?q=nothing")["indexing"]:
        pass
    indexing, process = time.perf_counter() - since, psutil.Process(daemon.process.pid)
    cases = {
        "a rare word": f"/search?q={writer.words[20_000]}",
        "the commonest word": "/search?q=the",
        "one letter": "/search?q=t",
        "three common words": "/search?q=" + quote("the project to"),
        "two Chinese characters": "/search?q=" + quote(HAN[:2]),
        "the list, by the commonest word": "/conversations?limit=50&q=the",
    }
    figures = {}
    for case, path in cases.items():
        times, cpu = [], sum(process.cpu_times()[:2])
        for _ in range(ROUNDS):
            since = time.perf_counter()
            answer = daemon.api.ok("GET", path)
            times.append((time.perf_counter() - since) * 1000)
            assert answer.get("results") or answer.get("conversations")
        figures[case] = median(times), (sum(process.cpu_times()[:2]) - cpu) * 1000 / ROUNDS
    return indexing, figures
