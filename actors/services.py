"""The services that keep what people set and allow."""

from collections.abc import Mapping

from msgspec.structs import replace

from actors.context import Context
from actors.runtime import ChildSpec
from actors.shared import Custodian
from eyas.board.sharing import Projects
from eyas.config import Embedded
from eyas.conversations.announcements import PermissionsChanged, ProvidersChanged, SourcesChanged
from eyas.gate.permissions import Permissions
from eyas.privacy.policy import Policy
from eyas.privacy.scanner import Scanner
from eyas.providers.directory import Directory
from eyas.providers.embedded.choice import choose_for_this_machine, model_id
from eyas.providers.models import Model, ModelFacts
from eyas.providers.registry import EMBEDDED, Provider
from eyas.security.vault import Vault
from eyas.sources.records import Source
from eyas.store import permissions, projects, providers, settings, sources
from eyas.tools.tool import SearchEndpoint


def providers_service(context: Context, known: list[Provider]) -> Custodian[Directory]:
    vault = Vault(context.home.master_key)

    def on_change() -> None:
        context.slots.set_limits(context.directory)
        context.hub.publish(None, ProvidersChanged())

    return Custodian(
        context.providers,
        context.store,
        lambda db: _with_embedded_model(providers.load(db, vault, known), context.config.model.embedded),
        lambda db, old, new: providers.save(db, vault, old, new),
        on_change,
    )


def privacy_service(context: Context) -> Custodian[Scanner]:
    return Custodian(
        context.privacy,
        context.store,
        lambda db: Scanner(settings.get(db, "privacy", Policy) or Policy()),
        lambda db, _, new: settings.put(db, "privacy", new.policy),
    )


def approvals_service(context: Context) -> Custodian[Permissions]:
    def on_change() -> None:
        context.hub.publish(None, PermissionsChanged())
        context.scheduler.set()

    return Custodian(context.permissions, context.store, permissions.load, permissions.save, on_change)


def projects_service(context: Context) -> Custodian[Projects]:
    def on_change() -> None:
        context.projects.narrowings += 1

    return Custodian(context.projects, context.store, projects.load, projects.save, on_change)


def search_service(context: Context) -> Custodian[SearchEndpoint | None]:
    vault = Vault(context.home.master_key)
    return Custodian(
        context.web_search,
        context.store,
        lambda db: settings.search_endpoint(db, vault),
        lambda db, _, new: settings.put_search_endpoint(db, vault, new),
    )


def sources_service(context: Context) -> Custodian[Mapping[str, Source]]:
    def on_change() -> None:
        context.hub.publish(None, SourcesChanged())

    return Custodian(context.sources.registered, context.store, sources.load, sources.save, on_change)


def unfinished_indexing(context: Context) -> list[ChildSpec]:
    if not (unfinished := [one for one in context.sources.registered.value.values() if one.indexed_at is None]):
        return []
    from actors.sources.indexing import IndexPass

    return [IndexPass(context, source).register() for source in unfinished]


def _with_embedded_model(directory: Directory, embedded: Embedded) -> Directory:
    """Its one model follows from the configuration and the machine, not from a refresh."""
    entry, name = directory.entry(EMBEDDED), model_id(choose_for_this_machine(embedded.source).source)
    facts = ModelFacts(context_window=embedded.context_window, supports_tools=False, supports_images=False)
    model = replace(entry.listed.get(name) or Model(name), reported=facts)
    return replace(directory, entries={**directory.entries, EMBEDDED: replace(entry, listed={name: model})})
