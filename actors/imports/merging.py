"""What merging each kind of thing has in common. A preview takes the same steps, and writes nothing."""

from actors.context import Context
from eyas.imports.items import Order


class Merging:
    def __init__(self, context: Context, order: Order, *, restores: bool) -> None:
        self._context, self._order, self._user_id, self._restores = context, order, order.user_id, restores
        self._writes = order.stage is not None
        # What a preview would have written by now, since a source may hold a thing twice.
        self._foreseen: set[str] = set()

    def _is_foreseen(self, key: str) -> bool:
        was = key in self._foreseen
        if not self._writes:
            self._foreseen.add(key)
        return was
