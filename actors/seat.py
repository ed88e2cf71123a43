"""What a turn's model call holds of its provider's limit and of the budget.

A CLI stays in its call while its children work, and they may need those very things.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from functools import cached_property
from typing import TypeAlias

import trio

Release: TypeAlias = Callable[[], None]


class Seat:
    def __init__(self) -> None:
        self._release: Release | None = None
        # None outside a call.
        self._take_again: Callable[[], Awaitable[Release]] | None = None
        self._children = 0
        self.money = ExitStack()

    def occupy(self, release: Release, take_again: Callable[[], Awaitable[Release]]) -> None:
        self._release, self._take_again = release, take_again

    def leave(self) -> None:
        self._take_again = None
        self._give_up()

    @asynccontextmanager
    async def lent(self) -> AsyncIterator[None]:
        """The last child to end stands in line for the slot again. The money is checked at each call from then on."""
        self._children += 1
        self._give_up()
        try:
            yield
        finally:
            self._children -= 1
        if self._take_again is not None:
            async with self._returning:
                if self._take_again is not None and not self._children and not self._release:
                    self._release = await self._take_again()
                    if self._children or self._take_again is None:
                        self._give_up()

    @cached_property
    def _returning(self) -> trio.Lock:
        return trio.Lock()

    def _give_up(self) -> None:
        release, self._release = self._release, None
        if release:
            release()
        self.money.close()
