"""An import of a large vault and of a large ChatGPT export, and how long other writes wait meanwhile."""

import json
import random
import time
from pathlib import Path

import psutil

from tests.fakes.exports import chatgpt, node, upload
from tests.harness import Daemon

FILES = 5_000
CONVERSATIONS = 3_000
EXCHANGES = 10


def measure(folder: Path) -> dict[str, float]:
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(20_000)]
    prose = " ".join(chance.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=500_000))

    def text(length: int) -> str:
        return prose[(start := chance.randrange(len(prose) - length)) : start + length]

    (vault := folder.resolve() / "vault").mkdir(parents=True)
    for number in range(FILES):
        (vault / f"{number}.md").write_text(text(1500 if number % 10 else 10_000))
    conversations = []
    for number in range(CONVERSATIONS):
        nodes = {}
        for at in range(EXCHANGES):
            nodes[f"q{at}"] = node(f"a{at - 1}", "user", text(200))
            nodes[f"t{at}"] = node(f"q{at}", "tool", text(4500))
            nodes[f"a{at}"] = node(f"t{at}", "assistant", text(1500))
        conversations.append(json.dumps(chatgpt(str(number), text(30), **nodes)))
    export = f"[{','.join(conversations)}]".encode()

    figures = {"export, MB": len(export) / 1e6}
    with Daemon(folder) as daemon:
        api, waits, sizes = daemon.api, [], []
        other, process = api.new_conversation(), psutil.Process(daemon.process.pid)

        def timed(name: str, route: str) -> None:
            for step in ("preview", "run"):
                start = time.perf_counter()
                state = api.ok("POST", f"{route}/{step}", {})["state"]
                while state in ("previewing", "running"):
                    time.sleep(0.05)
                    asked = time.perf_counter()
                    api.ok("PATCH", f"/conversations/{other}", {"title": text(20)})
                    waits.append(time.perf_counter() - asked)
                    sizes.append(process.memory_info().rss)
                    state = api.ok("GET", "/imports")["current"]["state"]
                assert state != "stopped"
                figures[f"{name}: {step}, s"] = time.perf_counter() - start

        timed("vault", f"/imports/{api.ok('POST', '/imports', {'path': str(vault)})['id']}")
        timed("export", upload(api, {"conversations.json": export}))
        assert daemon.query("SELECT count(*) FROM messages") == [(CONVERSATIONS * EXCHANGES * 2,)]
    figures["a write meanwhile, p95, ms"] = sorted(waits)[len(waits) * 95 // 100] * 1000
    return figures | {"daemon's peak, MiB": max(sizes) / 2**20}
