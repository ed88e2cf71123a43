"""The provider directory."""

from collections.abc import Sequence

import msgspec

from eyas.agents.agents import Agent
from eyas.agents.built_in import FIRST_AGENTS
from eyas.providers.directory import Directory
from eyas.providers.entry import Entry
from eyas.providers.models import ModelRef, read_stored
from eyas.providers.registry import Provider
from eyas.providers.settings import ProviderSettings
from eyas.routing.tiers import Routing
from eyas.security.vault import Vault
from eyas.store import settings
from eyas.store.rows import Table, to_json
from eyas.store.storage import Db

_agents = Table("agents", Agent, json=("tools",))


def key_name(provider_id: str) -> str:
    return f"{provider_id}-api-key"


def load(db: Db, vault: Vault, known: Sequence[Provider]) -> Directory:
    keys = {name: vault.unseal(name, sealed) for name, sealed in settings.secrets(db).items()}
    entries = {provider.id: Entry(provider, ProviderSettings(), None, {}) for provider in known}
    for provider_id, stored_settings, stored_models in db.execute(
        "SELECT id, settings, models FROM providers ORDER BY id"
    ):
        own = msgspec.json.decode(stored_settings, type=ProviderSettings)
        models = {model.id: model for model in read_stored(stored_models)}
        provider = Entry.added_provider(provider_id, own.added) if own.added else entries[provider_id].provider
        entries[provider_id] = Entry(provider, own, keys.get(key_name(provider_id)), models)
    routing = settings.get(db, "routing", Routing) or Routing()
    stored = _agents.select(db, "ORDER BY id") if _has_agents(db) else FIRST_AGENTS
    agents = {agent.id: agent for agent in stored}
    return Directory(entries, settings.get(db, "defaultModel", ModelRef), routing, agents)


def save(db: Db, vault: Vault, old: Directory, new: Directory) -> None:
    for provider_id in {*old.entries, *new.entries}:
        before, after = old.entries.get(provider_id), new.entries.get(provider_id)
        if after is None:
            db.execute("DELETE FROM providers WHERE id = ?", (provider_id,))
        elif after is not before:
            row = (provider_id, to_json(after.settings), to_json(list(after.listed.values())))
            db.execute("INSERT OR REPLACE INTO providers VALUES (?, ?, ?)", row)
        key, name = after.api_key if after else None, key_name(provider_id)
        if key != (before.api_key if before else None):
            settings.put_secret(db, name, vault.seal(name, key) if key else None)
    settings.put(db, "defaultModel", new.default)
    settings.put(db, "routing", new.routing)
    _agents.mirror(db, old.agents if _has_agents(db) else {}, new.agents)
    settings.put(db, "hasAgents", True)


def _has_agents(db: Db) -> bool:
    """The built-in ones are stored with the first change, so that one which is deleted stays away."""
    return bool(settings.get(db, "hasAgents", bool))
