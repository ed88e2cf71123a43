"""Users, and the sessions and API keys that stand for them."""

from msgspec.structs import replace

from eyas.security.access import Credential, User
from eyas.store.rows import Table
from eyas.store.storage import Db

_users = Table("users", User, json=("folder_grants",))
_credentials = Table("credentials", Credential, json=("scopes",))

insert_user = _users.insert
insert_credential = _credentials.insert


def update_user(db: Db, user: User) -> None:
    _users.update(db, user, ("password_hash", "role", "disabled", "folder_grants"))


def users(db: Db) -> list[User]:
    return _users.select(db, "ORDER BY created_at")


def user(db: Db, user_id: str) -> User | None:
    return _users.first(db, "WHERE id = ?", (user_id,))


def user_named(db: Db, username_key: str) -> User | None:
    return _users.first(db, "WHERE username_key = ?", (username_key,))


def first_owner(db: Db) -> User | None:
    return _users.first(db, "WHERE role = 'owner' AND NOT disabled ORDER BY created_at")


def credential(db: Db, digest: bytes) -> Credential | None:
    return _credentials.first(db, "WHERE digest = ?", (digest,))


def api_keys(db: Db, user_id: str) -> list[Credential]:
    return _credentials.select(db, "WHERE user_id = ? AND kind = 'key' ORDER BY created_at", (user_id,))


def delete_credential(db: Db, user_id: str, credential_id: str) -> bool:
    return db.execute("DELETE FROM credentials WHERE user_id = ? AND id = ?", (user_id, credential_id)).rowcount > 0


def delete_sessions(db: Db, user_id: str, except_id: str) -> None:
    db.execute("DELETE FROM credentials WHERE user_id = ? AND kind = 'session' AND id != ?", (user_id, except_id))


def let_back_in(db: Db, locked_out: User, password_hash: str) -> None:
    """For a command that has the database to itself, and so makes its own transaction."""
    db.execute("BEGIN IMMEDIATE")
    update_user(db, replace(locked_out, password_hash=password_hash, disabled=False))
    delete_sessions(db, locked_out.id, except_id="")
    db.commit()
