"""Keeps a stream that is already open from outlasting its reader's right to it."""

from collections.abc import Iterable

from actors.context import Context
from eyas.errors import Refusal
from eyas.store import conversations as table


class Lookout:
    def __init__(self, context: Context, user_id: str, token: str | None) -> None:
        self._context, self._user_id, self._token = context, user_id, token
        self._seen = self.narrowings

    @property
    def narrowings(self) -> int:
        return self._context.projects.narrowings + self._context.accounts.revocations

    @property
    def is_due(self) -> bool:
        return self._seen != self.narrowings

    def recheck_since(self, narrowings: int) -> None:
        self._seen = min(self._seen, narrowings)

    async def lost(self, conversation_ids: Iterable[str]) -> list[str]:
        """Those of them that the user may no longer see."""
        self._seen, ids = self.narrowings, list(conversation_ids)
        try:
            await self._context.accounts.authenticate(self._token)
        except Refusal:
            return ids
        return await self._context.store.read(
            lambda db: [one for one in ids if table.seen_by(db, self._user_id, one) is None]
        )
