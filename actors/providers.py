"""The providers service: the only one who changes the directory. Others read its latest value directly."""

import math
from collections.abc import Callable, Mapping

import trio
from msgspec import Struct
from msgspec.structs import replace

from actors.hub import HubClient
from actors.runtime import Actor, Address, Reply, across_restarts
from actors.store import StoreClient
from eyas.config import Config
from eyas.conversations.announcements import ProvidersChanged
from eyas.errors import Refusal
from eyas.providers.directory import Directory
from eyas.providers.embedded.choice import choose_for_this_machine, model_id
from eyas.providers.models import Model, ModelFacts
from eyas.providers.registry import EMBEDDED, Provider
from eyas.security.vault import Vault
from eyas.store import providers as table


class Change(Struct, frozen=True):
    apply: Callable[[Directory], Directory]
    reply: Reply[Directory]


class ProvidersClient:
    """It outlives the service's restarts, so running turns never notice one."""

    def __init__(self) -> None:
        self.address: Address[Change] = Address("providers")
        self.directory = Directory({})
        self.slots: Mapping[str, trio.CapacityLimiter] = {}

    async def change(self, apply: Callable[[Directory], Directory]) -> Directory:
        return await across_restarts(lambda: self.address.call(lambda reply: Change(apply, reply), timeout=60))

    def publish(self, directory: Directory) -> None:
        self.directory = directory
        self.slots = {name: self.slots.get(name) or trio.CapacityLimiter(1) for name in directory.entries}
        for name, entry in directory.entries.items():
            self.slots[name].total_tokens = entry.max_concurrent or math.inf


class Providers(Actor[Change]):
    def __init__(
        self,
        client: ProvidersClient,
        known: list[Provider],
        config: Config,
        store: StoreClient,
        vault: Vault,
        hub: HubClient,
    ) -> None:
        self._client, self._known, self._config = client, known, config
        self._store, self._vault, self._hub = store, vault, hub

    async def init(self) -> None:
        directory = await self._store.read(lambda db: table.load(db, self._vault, self._known))
        self._client.publish(_with_embedded_model(directory, self._config))

    async def handle(self, message: Change) -> None:
        old = self._client.directory
        try:
            new = message.apply(old)
            await self._store.write(lambda db: table.save(db, self._vault, old, new))
        except Refusal as refusal:
            return message.reply.fail(refusal)
        self._client.publish(new)
        self._hub.publish(None, ProvidersChanged())
        return message.reply.send(new)


def _with_embedded_model(directory: Directory, config: Config) -> Directory:
    """Its one model follows from the configuration and the machine, not from a refresh."""
    entry, settings = directory.entry(EMBEDDED), config.model.embedded
    name = model_id(choose_for_this_machine(settings.source).source)
    facts = ModelFacts(context_window=settings.context_window, supports_tools=False, supports_images=False)
    model = replace(entry.models.get(name) or Model(name), reported=facts)
    return replace(directory, entries={**directory.entries, EMBEDDED: replace(entry, models={name: model})})
