"""The one-shot slot in which a call is answered."""

from typing import Generic, TypeVar, cast

from actors.runtime.mailbox import Wakeup

T = TypeVar("T")


class Reply(Generic[T]):
    """The first `send` or `fail` wins; later ones, and those after the caller has left, are dropped."""

    __slots__ = ("_error", "_value", "_wakeup", "settled")

    def __init__(self) -> None:
        self.settled = False
        self._value: T | None = None
        self._error: Exception | None = None
        self._wakeup = Wakeup()

    def send(self, value: T) -> None:
        if not self.settled:
            self.settled, self._value = True, value
            self._wakeup.set()

    def fail(self, error: Exception) -> None:
        """Raise an expected failure in the caller."""
        if not self.settled:
            self.settled, self._error = True, error
            self._wakeup.set()

    async def wait(self) -> T:
        await self._wakeup.wait()
        if self._error is not None:
            raise self._error
        return cast(T, self._value)
