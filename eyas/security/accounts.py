"""Set-up, logins, users and API keys."""

import hashlib
import logging
import secrets
from collections.abc import Callable
from typing import Literal, TypeVar

import trio
from msgspec.structs import replace

from eyas.errors import Refusal, not_found
from eyas.record import new_id, timestamp
from eyas.security import passwords
from eyas.security.access import ALL_SCOPES, SCOPES_OF_ROLE, Caller, Credential, Role, Scope, User, forbidden
from eyas.security.throttle import Throttle
from eyas.store import accounts as table
from eyas.store.storage import Db, Storage

T = TypeVar("T")

log = logging.getLogger(__name__)


class Accounts:
    def __init__(self, storage: Storage, session_days: int, on_revoked: Callable[[str], None]) -> None:
        self._storage = storage
        self.session_seconds = session_days * 86_400
        self._on_revoked = on_revoked
        # Counts the changes after which a token may no longer be good.
        self.revocations = 0
        self._throttle = Throttle()
        # One hash at a time: each takes 64 MiB, and guesses sent together must not outrun the throttle.
        self._hashing = trio.Lock()
        self._callers: dict[bytes, Caller] = {}
        # Both last only as long as this process. The first is the `eyas` command's.
        self.command_token = _new_token()
        self.setup_token = secrets.token_urlsafe(24)

    async def needs_setup(self) -> bool:
        return await self._storage.read(table.first_owner) is None

    async def set_up(self, token: str, username: str, password: str) -> User:
        done = Refusal(409, "already_set_up", "EYAS has its owner already. Log in instead.")
        if not await self.needs_setup():
            raise done
        if not secrets.compare_digest(_digest(token), _digest(self.setup_token)):
            raise Refusal(403, "bad_setup_token", "Open the set-up link that `eyas serve` printed at its last start.")
        owner = await self._new_user(username, password, "owner")

        def job(db: Db) -> None:
            if table.first_owner(db):
                raise done
            table.insert_user(db, owner)

        await self._storage.write(job)
        return owner

    async def log_in(self, username: str, password: str, address: str) -> User:
        key = passwords.username_key(username)
        user = await self._storage.read(lambda db: table.user_named(db, key))
        if not await self._verify(key, user, password, address) or user is None:
            raise Refusal(401, "bad_login", "The name or the password is wrong.")
        return user

    async def open_session(self, user: User) -> str:
        token, credential = _credential(user, "session", "", ALL_SCOPES, timestamp(self.session_seconds))
        await self._storage.write(lambda db: table.insert_credential(db, credential))
        return token

    async def authenticate(self, token: str | None) -> Caller:
        digest, known = _digest(token or ""), self._callers
        caller = known.get(digest)
        if caller is None and token:
            # Into the cache of that moment: a revocation meanwhile has replaced it, and so drops this too.
            caller = await self._storage.read(lambda db: self._look_up(db, digest))
            if caller is not None:
                known[digest] = caller
        if caller is None or (caller.credential.expires_at or "9") < timestamp():
            raise Refusal(401, "unauthenticated", "Log in, or send a valid token as `Authorization: Bearer`.")
        return caller

    async def create_user(self, by: Caller, username: str, password: str, role: Role) -> User:
        by.require_authority_over(role)
        user = await self._new_user(username, password, role)

        def job(db: Db) -> None:
            if table.user_named(db, user.username_key):
                raise Refusal(409, "username_taken", "That name is taken.", field="username")
            table.insert_user(db, user)

        await self._storage.write(job)
        return user

    async def change_user(
        self,
        by: Caller,
        user_id: str,
        *,
        role: Role | None = None,
        disabled: bool | None = None,
        password: str | None = None,
        folder_grants: tuple[str, ...] | None = None,
    ) -> User:
        if password is not None and by.credential.kind != "session" and user_id == by.user.id:
            raise Refusal(403, "session_required", "An API key cannot set its own user's password. Log in to do that.")
        password_hash = None if password is None else await self._hash(password)

        def job(db: Db) -> User:
            if (user := table.user(db, user_id)) is None:
                raise not_found("user")
            by.require_authority_over(user.role)
            by.require_authority_over(role or user.role)
            changes = {
                "role": role,
                "disabled": disabled,
                "password_hash": password_hash,
                "folder_grants": folder_grants,
            }
            user = replace(user, **{field: value for field, value in changes.items() if value is not None})
            table.update_user(db, user)
            if table.first_owner(db) is None:
                raise Refusal(409, "last_owner", "Make someone else an owner first.")
            if password_hash or disabled:
                table.delete_sessions(db, user_id, except_id=by.credential.id)
            return user

        changed = await self._revoking(user_id, job)
        if password_hash:
            self._throttle.forgive(changed.username_key)
        return changed

    async def change_own_password(self, caller: Caller, current: str, new: str, address: str) -> None:
        if not await self._verify(caller.user.username_key, caller.user, current, address):
            raise Refusal(400, "wrong_password", "The current password is wrong.", field="currentPassword")
        await self.change_user(caller, caller.user.id, password=new)

    async def create_key(self, caller: Caller, name: str, scopes: list[Scope]) -> tuple[str, Credential]:
        if not set(scopes) <= set(SCOPES_OF_ROLE[caller.user.role]) & set(caller.credential.scopes):
            raise forbidden()
        token, key = _credential(caller.user, "key", name, tuple(dict.fromkeys(scopes)), None)
        await self._storage.write(lambda db: table.insert_credential(db, key))
        return token, key

    async def revoke(self, user: User, credential_id: str) -> bool:
        return await self._revoking(user.id, lambda db: table.delete_credential(db, user.id, credential_id))

    async def _revoking(self, user_id: str, job: Callable[[Db], T]) -> T:
        try:
            return await self._storage.write(job)
        finally:
            self._callers = {}
            self.revocations += 1
            self._on_revoked(user_id)

    async def _verify(self, key: str, user: User | None, password: str, address: str) -> bool:
        self._throttle.check(key, address, trio.current_time())
        async with self._hashing:
            self._throttle.check(key, address, trio.current_time())
            if await passwords.matches(user.password_hash if user and not user.disabled else None, password):
                return True
            self._throttle.record_failure(key, address, trio.current_time())
        log.info("login_failed", extra={"address": address})
        return False

    async def _hash(self, password: str) -> str:
        async with self._hashing:
            return await passwords.hash_password(password)

    async def _new_user(self, username: str, password: str, role: Role) -> User:
        name = passwords.clean_username(username)
        return User(new_id(), name, passwords.username_key(name), await self._hash(password), role, False, timestamp())

    def _look_up(self, db: Db, digest: bytes) -> Caller | None:
        if secrets.compare_digest(digest, _digest(self.command_token)):
            owner = table.first_owner(db)
            return Caller(owner, _credential(owner, "session", "", ALL_SCOPES, None)[1]) if owner else None
        credential = table.credential(db, digest)
        user = table.user(db, credential.user_id) if credential else None
        return Caller(user, credential) if credential and user and not user.disabled else None


def _credential(
    user: User, kind: Literal["session", "key"], name: str, scopes: tuple[Scope, ...], expires_at: str | None
) -> tuple[str, Credential]:
    token = _new_token()
    return token, Credential(_digest(token), new_id(), user.id, kind, name, scopes, timestamp(), expires_at)


def _new_token() -> str:
    return f"eyas_{secrets.token_urlsafe(32)}"


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
