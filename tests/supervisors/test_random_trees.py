"""Random trees under random abuse leak no task, lose no reply and never deadlock."""

import contextlib
import itertools
import queue
import threading
from collections import Counter

import trio
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec.structs import replace
from trio.testing import MockClock

from actors.runtime import BRUTAL_KILL, ActorDown, CallCycle, MailboxFull, Restart, StartFailed, running, spawn
from actors.runtime.snapshot import walk
from actors.runtime.supervision import ChildExists, NoSuchChild, start_child, stop_child
from supervisors.generic import Strategy
from tests.actors.runtime.kit import (
    Boom,
    Do,
    Journal,
    Pending,
    ask,
    crash,
    deaf_for,
    defer,
    hang,
    ignore,
    on_attempts,
    pause,
    settle,
    tasks_below,
)
from tests.supervisors.kit import ENDS, restart_child, supervisor, which

# Longer than all the deadlines of the largest tree put together.
AGES = 100_000


async def crash_soon():
    await trio.sleep(1)
    crash()


STARTS = {"quick": None, "slow": pause(1), "crash": crash, "hang": hang, "ignore": ignore}
CLOSES = {"quick": None, "slow": pause(1), "crash": crash, "hang": hang}
ACTIONS = ENDS | {
    "busy": pause(2),
    "deaf": deaf_for(7),
    "sub-task crash": lambda actor: actor.tasks.start_soon(crash_soon, name=actor.cell.path),
}

restarts = st.sampled_from([Restart.PERMANENT, *Restart])
workers = st.fixed_dictionaries(
    {
        "restart": restarts,
        "shutdown": st.sampled_from([1, BRUTAL_KILL, 5]),
        "mailbox": st.sampled_from([1, 8]),
        "bad_start": st.sampled_from(list(STARTS)),
        "bad_attempts": st.sets(st.integers(2, 4), max_size=2),
        "close": st.sampled_from(list(CLOSES)),
    }
)


def supervisors_of(children):
    return st.fixed_dictionaries(
        {
            "restart": restarts,
            "strategy": st.sampled_from([strategy.value for strategy in Strategy]),
            "intensity": st.integers(0, 4),
            "children": st.lists(children, min_size=1, max_size=3),
        }
    )


subtrees = workers | supervisors_of(workers | supervisors_of(workers))
picks = st.integers(0, 30)


class World:
    """A tree, and what is known of it from outside."""

    def __init__(self, nursery):
        self.nursery, self.numbers = nursery, itertools.count()
        self.specs, self.strategies = {}, {}
        self.cells, self.calls, self.read = [], [], set()
        # Above the top supervisor, so that one which gives up can be started again.
        self.host = Journal().probe("host")
        self.copies = Counter()
        self.most_copies = 0
        # Supervisors that were given a reason to leave a permanent child stopped.
        self.excused = set()

    def build(self, plan):
        name = f"{'sup' if 'children' in plan else 'worker'}{next(self.numbers)}"
        if "children" in plan:
            children = [self.build(child) for child in plan["children"]]
            spec = supervisor(*children, name=name, strategy=plan["strategy"], intensity=plan["intensity"])
            self.strategies[name] = plan["strategy"]
        else:
            spec = self._worker(name, plan)
        self.specs[name] = replace(spec, restart=plan["restart"])
        return self.specs[name]

    def _worker(self, name, plan):
        bad_start = on_attempts(STARTS[plan["bad_start"]] or pause(0), *plan["bad_attempts"])

        def init(actor):
            self.cells.append(actor.cell)
            self.copies[name] += 1
            self.most_copies = max(self.most_copies, self.copies[name])
            actor.address.monitor(lambda _: self.copies.subtract([name]))
            actor.tasks.start_soon(hang, name=actor.cell.path)
            if plan["bad_start"] == "ignore":
                self.excused.add(actor.cell.parent.name)
            return bad_start(actor)

        options = {"shutdown": plan["shutdown"], "mailbox": plan["mailbox"], "start_timeout": 3}
        return Journal().probe(name, init, CLOSES[plan["close"]], **options)

    def pick(self, kind, number):
        """A node that is alive, if there is one of that kind."""
        known = [spec for name, spec in self.specs.items() if name.startswith(kind)]
        alive = [spec for spec in known if spec.address.cell] or known
        return alive[number % len(alive)]

    async def call(self, spec, function, *arguments, token=None, ends=True):
        cell = spec.address.cell
        self.calls.append((cell, await Pending.start(self.nursery, function, *arguments), token, ends))

    def check(self):
        alive = list(walk(self.root))
        assert self.most_copies <= 1, "two copies of one actor"
        assert {task.name for task in tasks_below(self.root.task)} == {cell.path for cell in alive[1:]}, "leaked task"
        assert all(cell.exit or cell in alive for cell in self.cells), "an orphan"
        assert {spec.address.cell for spec in self.specs.values()} - {None} == set(alive[1:]), "a stale name"
        for cell, call, token, _ in self.calls:
            if call.ended_at is None:
                assert cell.exit is None, "a call outlived its actor"
            elif isinstance(call.result, ActorDown):
                assert token is None or call.result.unread == (token not in self.read), "wrong about `unread`"
            else:
                assert token is None or call.result == token, "somebody else's reply"

    async def check_at_rest(self):
        await trio.sleep(AGES)
        await settle()
        assert all(call.ended_at is not None for _, call, _, ends in self.calls if ends), "a lost reply"
        for cell in list(walk(self.root))[1:]:
            assert cell.status == "running", "a deadlock"
            if cell.kind == "supervisor":
                states = await which(self.specs[cell.name])
                listed = [name for name in states if states[name] != "stopped"]
                assert set(listed) == set(cell.children)
                assert self.strategies[cell.name] == "dynamic" or listed == list(cell.children), "out of order"
                left = [name for name in states if states[name] == "stopped"]
                assert cell.name in self.excused or all(self.specs[n].restart is not Restart.PERMANENT for n in left)


class Loop:
    """Hypothesis is synchronous, so Trio runs in a thread. It stands still between steps."""

    def __init__(self):
        self._steps, self._results = queue.SimpleQueue(), queue.SimpleQueue()
        self._thread = threading.Thread(
            target=lambda: trio.run(self._main, clock=MockClock(autojump_threshold=0)), daemon=True
        )
        self._thread.start()

    async def _main(self):
        async with trio.open_nursery() as nursery:
            world = World(nursery)
            async with running(world.host) as world.root:
                while step := self._steps.get():
                    try:
                        await step(world)
                        await settle()
                        self._results.put(None)
                    except Exception as error:
                        self._results.put(error)

    def run(self, step):
        self._steps.put(step)
        if error := self._results.get(timeout=20):
            raise error

    def close(self):
        self._steps.put(None)
        self._thread.join(20)
        assert not self._thread.is_alive()


class RandomTrees(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.loop = Loop()

    @initialize(plan=supervisors_of(subtrees))
    def plant(self, plan):
        async def step(world):
            world.top = world.build(plan)
            await self._start_top(world)

        self.loop.run(step)

    @staticmethod
    async def _start_top(world):
        if world.top.address.cell is None:
            await ask(world.host, lambda actor: spawn(actor, world.top))

    @rule()
    def replant(self):
        self.loop.run(self._start_top)

    @rule(number=picks, action=st.sampled_from(list(ACTIONS)))
    def cast(self, number, action):
        async def step(world):
            try:
                (address := world.pick("worker", number).address).cast(Do(ACTIONS[action]))
            except MailboxFull:
                assert len(address.cell.mailbox.items) >= address.cell.mailbox.capacity

        self.loop.run(step)

    @rule(numbers=st.lists(picks, min_size=1, max_size=2), how=st.sampled_from(["kill", "request_stop"]))
    def end(self, numbers, how):
        async def step(world):
            for cell in filter(None, [world.pick("", number).address.cell for number in numbers]):
                getattr(cell, how)()

        self.loop.run(step)

    @rule(number=picks, onward=st.none() | picks, takes=st.sampled_from([0, 1, 4]))
    def call(self, number, onward, takes):
        async def step(world):
            token = next(world.numbers)

            async def answer(_):
                world.read.add(token)
                await trio.sleep(takes)
                if onward is not None:
                    with contextlib.suppress(ActorDown, CallCycle):
                        await ask(world.pick("worker", onward))
                return token

            spec = world.pick("worker", number)
            await world.call(spec, ask, spec, answer, token=token)

        self.loop.run(step)

    @rule(number=picks)
    def call_unanswered(self, number):
        self.loop.run(lambda world: world.call(spec := world.pick("worker", number), defer, spec, ends=False))

    @rule(number=picks, plan=subtrees)
    def add_child(self, number, plan):
        async def step(world):
            parent = world.pick("sup", number)
            await world.call(parent, start_child, parent.address, world.build(plan))

        self.loop.run(step)

    @rule(number=picks, child=picks, stop=st.booleans())
    def stop_or_restart_child(self, number, child, stop):
        async def step(world):
            parent = world.pick("sup", number)
            world.excused.add(parent.name)

            async def request():
                with contextlib.suppress(ChildExists, NoSuchChild):
                    if names := list(await which(parent)):
                        name = names[child % len(names)]
                        await (stop_child(parent.address, name) if stop else restart_child(parent, name))

            await world.call(parent, request)

        self.loop.run(step)

    @rule(seconds=st.sampled_from([0.5, 1, 3, 6]))
    def wait(self, seconds):
        self.loop.run(lambda _: trio.sleep(seconds))

    @invariant()
    def nothing_is_leaked_or_lost(self):
        async def step(world):
            world.check()

        self.loop.run(step)

    def teardown(self):
        async def step(world):
            await world.check_at_rest()
            world.check()
            for top in world.root.children.values():
                top.request_stop()
            await trio.sleep(AGES)
            assert tasks_below(world.root.task) == [], "a deadlock at shutdown"
            world.check()

        self.loop.run(step)
        # Not after a failure: a deadlocked tree cannot be ended, and its thread is left asleep.
        self.loop.close()


def test_random_trees(monkeypatch):
    def only_planned_crashes(*_, exc_info, extra):
        if not isinstance(exc_info, Boom | StartFailed | ExceptionGroup):
            unplanned.append((extra["path"], exc_info))

    # A supervisor's own fault would otherwise pass for one more crash, and be healed by its parent.
    unplanned = []
    monkeypatch.setattr("actors.runtime.lifecycle.log.log", only_planned_crashes)
    monkeypatch.setattr("actors.runtime.cell.log.disabled", True)
    monkeypatch.setattr("supervisors.generic.supervisor.log.disabled", True)
    effort = settings(max_examples=250, stateful_step_count=30, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(RandomTrees, settings=effort)
    assert unplanned == []
