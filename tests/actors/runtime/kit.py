"""An actor that does what a test tells it to, and writes down what happens to it."""

import inspect
import math
from collections.abc import Callable

import trio
from msgspec import Struct
from trio.testing import wait_all_tasks_blocked as settle

from actors.runtime import Actor, ActorError, Address, ChildSpec, Ignore, Reply


class Boom(Exception):
    pass


class Do(Struct, frozen=True):
    action: Callable


class Ask(Struct, frozen=True):
    action: Callable
    reply: Reply


class Defer(Struct, frozen=True):
    reply: Reply


async def perform(action, *arguments):
    result = action(*arguments) if action else None
    return await result if inspect.isawaitable(result) else result


class Probe(Actor):
    def __init__(self, journal, on_init=None, on_close=None):
        self.journal, self.on_init, self.on_close = journal, on_init, on_close
        self.deferred = []

    async def init(self):
        await perform(self.on_init, self)
        self.journal.append(f"+{self.cell.name}")

    async def handle(self, message):
        match message:
            case Do(action):
                await perform(action, self)
            case Ask(action, reply):
                reply.send(await perform(action, self))
            case Defer(reply):
                self.deferred.append(reply)

    async def on_deadline(self):
        self.journal.append(f"deadline {now():g}")

    async def on_child_exit(self, child, exit):
        self.journal.append(f"{self.cell.name} heard {child.name} {exit.reason}")

    async def close(self, exit):
        await perform(self.on_close, self)
        self.journal.append(f"-{self.cell.name} {exit.reason}")


class Journal(list):
    """`+name` is a finished start, `-name reason` an exit."""

    def probe(self, name="probe", on_init=None, on_close=None, **options):
        return ChildSpec(Address(name), lambda: Probe(self, on_init, on_close), **options)

    async def news(self, after=0):
        """What was written since the last look, once that much time has passed and all is quiet."""
        await trio.sleep(after)
        await settle()
        entries, self[:] = list(self), []
        return entries


def now():
    return trio.current_time()


def crash(_=None):
    raise Boom


def ignore(_):
    raise Ignore


def hang(_=None):
    return trio.sleep_forever()


def pause(seconds):
    return lambda _: trio.sleep(seconds)


def deaf_for(seconds):
    """Work that no kill can end, like a thread's."""

    async def action(_):
        with trio.CancelScope(shield=True):
            await trio.sleep(seconds)

    return action


def on_attempts(action, *numbers):
    """Does it on those calls only, counted from 1."""
    calls = []

    def counted(actor):
        calls.append(None)
        return action(actor) if len(calls) in numbers else None

    return counted


async def tell(spec, action):
    spec.address.cast(Do(action))
    await settle()


async def ask(spec, action=lambda _: "pong", timeout=math.inf):
    return await spec.address.call(lambda reply: Ask(action, reply), timeout=timeout)


async def defer(spec, timeout=math.inf):
    return await spec.address.call(Defer, timeout=timeout)


class Pending:
    """A call made in the background. `result` is its answer or its error."""

    result = ended_at = None

    @classmethod
    async def start(cls, nursery, call, *arguments):
        pending = cls()
        nursery.start_soon(pending._run, call, arguments)
        await settle()
        return pending

    async def _run(self, call, arguments):
        try:
            self.result = await call(*arguments)
        except ActorError as error:
            self.result = error
        self.ended_at = now()


def tasks_below(task):
    children = [child for nursery in task.child_nurseries for child in nursery.child_tasks]
    return children + [below for child in children for below in tasks_below(child)]
