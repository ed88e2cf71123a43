"""The provider directory."""

from collections.abc import Iterable

import msgspec

from eyas.providers.directory import Directory, Entry
from eyas.providers.models import Model, ModelRef
from eyas.providers.registry import Provider
from eyas.providers.settings import ProviderSettings
from eyas.security.vault import Vault
from eyas.store import settings
from eyas.store.rows import to_json
from eyas.store.storage import Db


def key_name(provider_id: str) -> str:
    return f"{provider_id}-api-key"


def load(db: Db, vault: Vault, known: Iterable[Provider]) -> Directory:
    stored = {row[0]: row[1:] for row in db.execute("SELECT id, settings, models FROM providers")}
    keys = {name: vault.unseal(name, sealed) for name, sealed in settings.secrets(db).items()}
    entries = {}
    for provider in known:
        own_settings, models = stored.get(provider.id, ("{}", "[]"))
        entries[provider.id] = Entry(
            provider,
            msgspec.json.decode(own_settings, type=ProviderSettings),
            keys.get(key_name(provider.id)),
            {model.id: model for model in msgspec.json.decode(models, type=list[Model])},
        )
    return Directory(entries, settings.get(db, "defaultModel", ModelRef))


def save(db: Db, vault: Vault, old: Directory, new: Directory) -> None:
    for provider_id, entry in new.entries.items():
        if entry is old.entries[provider_id]:
            continue
        row = (provider_id, to_json(entry.settings), to_json(list(entry.models.values())))
        db.execute("INSERT OR REPLACE INTO providers VALUES (?, ?, ?)", row)
        if entry.api_key != old.entries[provider_id].api_key:
            name = key_name(provider_id)
            settings.put_secret(db, name, vault.seal(name, entry.api_key) if entry.api_key else None)
    if new.default != old.default:
        settings.put(db, "defaultModel", new.default)
