"""A tree of 5,000 actors, and the usage page over a million traces."""

import gzip
import random
import time
from datetime import timedelta
from statistics import median
from types import SimpleNamespace
from typing import get_args

import msgspec
import trio
from playwright.sync_api import expect

from actors import inspection
from actors.budget import today
from actors.process_usage import ProcessSampler
from actors.runtime import Actor, Address, ChildSpec, running
from actors.runtime.snapshot import nodes_of
from eyas.record import new_id
from eyas.routing.calls import Purpose
from eyas.store import books
from supervisors.generic import Flags, Strategy, supervisor_spec
from tests.e2e.browser import chromium
from tests.expiring import call_record
from tests.harness import OWNER, Daemon

ACTORS, TRACES, DAYS, USERS, MODELS, ROUNDS = 5000, 1_000_000, 365, 25, 30, 9
# From the click on the longest period until its plots are painted.
CHOOSE_A_YEAR = """async () => {
    const choose = async (index, days) => {
        document.querySelectorAll(".watch-bar [type=radio]")[index].click();
        const plotted = () => document.querySelector(".columns svg").querySelectorAll(".mark:not([height='0'])");
        do await new Promise(requestAnimationFrame); while (plotted().length != days);
        await new Promise(requestAnimationFrame);
    };
    await choose(0, 7);
    const began = performance.now();
    await choose(3, 365);
    return performance.now() - began;
}"""


async def snapshot_ms():
    """All that the route does: the look at the processes, the snapshot, JSON and gzip."""
    context = SimpleNamespace(root=Address("root"), sampler=ProcessSampler())
    children = [ChildSpec(Address(f"conversation/{new_id()}"), Actor) for _ in range(ACTORS)]
    times = []
    async with running(supervisor_spec(context.root, Flags(Strategy.DYNAMIC), children)):
        for _ in range(ROUNDS):
            began = time.perf_counter()
            gzip.compress(msgspec.json.encode(tree := await inspection.tree(context)), 1)
            times.append((time.perf_counter() - began) * 1000)
    assert len(list(nodes_of(tree.root))) > ACTORS
    return median(times)


def calls(user_ids):
    """Everyone uses every model for every purpose, which is the worst case for the sums."""
    chance, purposes = random.Random(1), get_args(Purpose)
    tokens = dict.fromkeys(("input_tokens", "output_tokens", "cache_read_tokens", "first_token_ms"), 300)
    for age in reversed(range(DAYS)):
        model = call_record(day=(today() - timedelta(days=age)).isoformat(), usd=0.01, **tokens)
        for _ in range(TRACES // DAYS + 1):
            number, user_id, purpose = chance.randrange(MODELS), chance.choice(user_ids), chance.choice(purposes)
            yield msgspec.structs.replace(
                model, provider=f"p{number % 6}", model=f"m{number}", user_id=user_id, purpose=purpose
            )


def measure(folder):
    """Medians in ms, each with its limit."""
    found = {f"a snapshot of {ACTORS:,} actors": (trio.run(snapshot_ms), 50)}
    with Daemon(folder) as daemon, daemon.add_user("mia", "user") as mia, chromium() as browser:
        user_ids = [user_id for (user_id,) in daemon.query("SELECT id FROM users")]
        with daemon.database() as db:
            db.execute("PRAGMA cache_size = -200000")
            db.execute("BEGIN")
            books.insert(db, list(calls(user_ids + [new_id() for _ in range(USERS - 2)])))
            db.execute("COMMIT")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        assert daemon.api.ok("GET", f"/observability/usage?days={DAYS}")["total"]["calls"] >= TRACES

        def timed(api, *paths):
            began = time.perf_counter()
            for path in paths:
                api.ok("GET", path)
            return (time.perf_counter() - began) * 1000

        for who, name, api, more in (("an admin", "owner", daemon.api, ["/users"]), ("a user", "mia", mia, [])):
            loads = {
                "usage": [f"/observability/usage?days={DAYS}", *more],
                "traces": [f"/observability/traces?days={DAYS}", *more],
            }
            for tab, paths in loads.items():
                found[f"a year's {tab} for {who}: all requests"] = (
                    median(timed(api, *paths) for _ in range(ROUNDS)),
                    300,
                )
            page = browser.new_page(base_url=daemon.url)
            assert page.request.post("/api/v1/auth/login", data=OWNER | {"username": name}).ok
            page.goto("/observability")
            expect(page.locator(".columns").first).to_be_visible()
            found[f"a year's usage for {who}: from click to plots"] = (
                median(page.evaluate(CHOOSE_A_YEAR) for _ in range(ROUNDS)),
                300,
            )
            page.close()
    return found
