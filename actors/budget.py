"""The books: what has been spent, what running calls may yet spend, and the service that writes it all down."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import date

import trio
from msgspec import Struct

from actors.runtime import Actor, Address, Exit
from actors.store import StoreClient
from eyas.gate.gate import GateEvent
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.routing import budget
from eyas.routing.budget import Standing
from eyas.routing.calls import CallRecord
from eyas.routing.tiers import BudgetLimits
from eyas.store import books, usage
from eyas.store.books import BookEntry
from eyas.store.storage import StoreUnavailable
from eyas.watching.crashes import CrashReport
from eyas.watching.tally import Tally

# Rows that hold no money wait this long for company, so that they cost no commit of their own.
BATCH_FOR = 0.5

log = logging.getLogger(__name__)


class Unsaved(Struct, frozen=True):
    urgent: bool


def today() -> date:
    return date.fromtimestamp(time.time())  # noqa: DTZ012 - the operator's day, not Greenwich's


class Ledger:
    """It outlives its service's restarts, so that no charge and no hold is lost in one."""

    def __init__(self) -> None:
        self.address: Address[Unsaved] = Address("budget")
        self.spent_by_day: defaultdict[date, float] = defaultdict(float)
        self.unsaved: list[BookEntry] = []
        # Zero for a model that has answered without a known cost.
        self.last_cost: dict[ModelRef, float] = {}
        self.tally = Tally()
        self._holds: list[float] = []
        self._released = trio.Event()

    def standings(self, limits: BudgetLimits) -> list[Standing]:
        return budget.standings(limits, self.spent_by_day, today())

    async def hold(self, limits: Callable[[], BudgetLimits], usd: float, on_wait: Callable[[], None]) -> Standing:
        """Set money aside for a paid call, to be given back with `release`. Raises ProviderError.

        While the holds of running calls could use up the rest, the next call waits for their real cost.
        """
        while True:
            standings = self.standings(limits())
            if (standing := budget.tightest(standings)).level == "stop":
                detail = f"${standing.spent:.2f} of the {standing.period} budget of ${standing.limit:.2f} is spent."
                raise ProviderError("rejected", "budget_exceeded", detail)
            headroom = min(one.headroom for one in standings)
            if headroom == math.inf or sum(self._holds) < headroom:
                self._holds.append(usd)
                return standing
            on_wait()
            await self._released.wait()

    def release(self, usd: float) -> None:
        self._holds.remove(usd)
        self._released.set()
        self._released = trio.Event()

    async def saved(self) -> None:
        """For a reader of the books: wait, briefly, until what has been entered is there."""
        self.address.signal(Unsaved(urgent=True))
        last = self.unsaved[-1:]
        with trio.move_on_after(BATCH_FOR):
            while last and last[0] in self.unsaved:  # noqa: ASYNC110
                await trio.sleep(0.002)

    def enter(self, entry: BookEntry) -> None:
        urgent = True
        if isinstance(entry, CallRecord):
            usd = (entry.usd or 0.0) + entry.assumed_usd
            self.spent_by_day[date.fromisoformat(entry.day)] += usd
            urgent = usd > 0
            self.tally.count(entry)
        elif isinstance(entry, GateEvent):
            self.tally.decisions[entry.decision] += 1
        elif isinstance(entry, CrashReport):
            self.tally.crashes[entry.reason] += 1
        if urgent or not self.unsaved:
            self.address.signal(Unsaved(urgent))
        self.unsaved.append(entry)


class Bookkeeper(Actor[Unsaved]):
    def __init__(self, ledger: Ledger, store: StoreClient) -> None:
        self._ledger, self._store = ledger, store

    async def init(self) -> None:
        since = min(budget.first_days(today()).values())
        for day, usd in (await self._store.read(lambda db: usage.spent_by_day(db, since))).items():
            # After a restart of this actor alone, the ledger knows more than the disk.
            self._ledger.spent_by_day.setdefault(day, usd)
        self.deadline = trio.current_time()

    async def handle(self, message: Unsaved) -> None:
        self.deadline = min(self.deadline, trio.current_time() + (0 if message.urgent else BATCH_FOR))

    async def on_deadline(self) -> None:
        await self._save()
        if self._ledger.unsaved:
            self.deadline = trio.current_time() + BATCH_FOR

    async def close(self, exit: Exit) -> None:
        await self._save()

    async def _save(self) -> None:
        if not (entries := list(self._ledger.unsaved)):
            return
        try:
            await self._store.write(lambda db: books.insert(db, entries), patience=0)
        except StoreUnavailable as error:
            log.warning("books_not_saved", extra={"entries": len(entries), "cause": error.values["cause"]})
            return
        except Exception:
            # Kept, they would crash each successor too, and in the end the daemon.
            del self._ledger.unsaved[: len(entries)]
            raise
        del self._ledger.unsaved[: len(entries)]
