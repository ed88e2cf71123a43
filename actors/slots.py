"""Each provider's limit on simultaneous calls. Background calls only ever borrow a slot that nobody wants."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import trio

from eyas.providers.directory import Directory
from eyas.providers.entry import Entry


class Slots:
    def __init__(self) -> None:
        self._limiters: dict[str, trio.CapacityLimiter] = {}
        self._borrowers: defaultdict[str, list[trio.CancelScope]] = defaultdict(list)

    def set_limits(self, directory: Directory) -> None:
        for entry in directory.entries.values():
            self._limiter(entry).total_tokens = entry.max_concurrent or math.inf

    def is_free(self, entry: Entry) -> bool:
        return self._limiter(entry).available_tokens > 0

    async def take(self, entry: Entry) -> Callable[[], None]:
        """Returns the function that gives the slot back. A free one is taken without a pause."""
        limiter, holder = self._limiter(entry), object()
        if self.is_free(entry):
            limiter.acquire_on_behalf_of_nowait(holder)
        else:
            if borrowers := self._borrowers[entry.provider.id]:
                borrowers.pop().cancel()
            await limiter.acquire_on_behalf_of(holder)
        return partial(limiter.release_on_behalf_of, holder)

    @contextmanager
    def giving_way(self, provider_id: str) -> Iterator[None]:
        """The block is cut short as soon as another call has to wait for this provider."""
        borrowers = self._borrowers[provider_id]
        with trio.CancelScope() as scope:
            borrowers.append(scope)
            try:
                yield
            finally:
                if scope in borrowers:
                    borrowers.remove(scope)

    def _limiter(self, entry: Entry) -> trio.CapacityLimiter:
        if entry.provider.id not in self._limiters:
            self._limiters[entry.provider.id] = trio.CapacityLimiter(entry.max_concurrent or math.inf)
        return self._limiters[entry.provider.id]
