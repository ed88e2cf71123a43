"""Settings made in the page, and encrypted secrets."""

from typing import TypeVar

import msgspec
from msgspec.structs import replace

from eyas.record import timestamp
from eyas.security.vault import Vault
from eyas.store.rows import to_json
from eyas.store.storage import Db
from eyas.tools.tool import SearchEndpoint

T = TypeVar("T")

SEARCH_KEY = "web-search-api-key"


def get(db: Db, key: str, shape: type[T]) -> T | None:
    row = db.execute("SELECT value FROM settings WHERE key = ?", (key,)).fetchone()
    return None if row is None or row[0] == "null" else msgspec.json.decode(row[0], type=shape)


def put(db: Db, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, to_json(value)))


def secrets(db: Db) -> dict[str, bytes]:
    return dict(db.execute("SELECT name, ciphertext FROM secrets"))


def secret_times(db: Db) -> dict[str, str]:
    return dict(db.execute("SELECT name, updated_at FROM secrets"))


def put_secret(db: Db, name: str, ciphertext: bytes | None) -> None:
    if ciphertext is None:
        db.execute("DELETE FROM secrets WHERE name = ?", (name,))
    else:
        db.execute("INSERT OR REPLACE INTO secrets VALUES (?, ?, ?)", (name, ciphertext, timestamp()))


def search_endpoint(db: Db, vault: Vault) -> SearchEndpoint | None:
    endpoint, sealed = get(db, "webSearch", SearchEndpoint), secrets(db).get(SEARCH_KEY)
    return replace(endpoint, api_key=vault.unseal(SEARCH_KEY, sealed)) if endpoint and sealed else endpoint


def put_search_endpoint(db: Db, vault: Vault, endpoint: SearchEndpoint | None) -> None:
    put(db, "webSearch", endpoint and replace(endpoint, api_key=None))
    put_secret(db, SEARCH_KEY, vault.seal(SEARCH_KEY, endpoint.api_key) if endpoint and endpoint.api_key else None)
