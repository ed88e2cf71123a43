"""The daemon's tree. Children start in this order and stop in the reverse."""

import os
from functools import partial

import trio

from actors.autosave import Autosave
from actors.budget import Bookkeeper
from actors.context import Context
from actors.conversations import conversation_spec
from actors.embedded import Embedded
from actors.embedder import Embedder
from actors.heartbeat import Heartbeat
from actors.hub import Hub, HubClient
from actors.janitor import Janitor
from actors.mcp.service import first_servers, mcp_service
from actors.memory_capture import capture_switches
from actors.refresh import refreshes_at_start
from actors.runtime import BRUTAL_KILL, Address, ChildSpec
from actors.runtime.supervision import stop_child
from actors.services import (
    approvals_service,
    privacy_service,
    projects_service,
    providers_service,
    search_service,
    sources_service,
    unfinished_indexing,
)
from actors.store import Store, StoreClient
from actors.unattended.scheduler import Scheduler
from eyas.config import Config
from eyas.conversations.announcements import Resync
from eyas.folders.places import Places
from eyas.home import Home
from eyas.providers.registry import Provider
from eyas.security.accounts import Accounts
from eyas.store import conversations
from eyas.store.storage import StoreUnavailable
from supervisors.generic import Flags, Strategy, supervisor_spec
from supervisors.turn import turn_spec

# Only a real crash loop escalates; an admin who kills one actor after another is none.
STATIC = Flags(intensity=30, period=5.0)
# One conversation's crashes must not take all the others along.
DYNAMIC = Flags(Strategy.DYNAMIC, intensity=500, period=5.0)
LAST_PATIENCE = 4.5
BUSY_MAILBOX = 16_384


def new_context(config: Config, home: Home, store: StoreClient) -> Context:
    hub = HubClient()
    # A socket checks its login again at each Resync.
    accounts = Accounts(store, config.auth.session_days, lambda user_id: hub.publish(user_id, Resync()))
    places = Places(home, os.environ, config.security.foreign_memory_paths)
    return Context(config, home, store, hub, accounts, places, turn_spec)


def root_spec(context: Context, known: list[Provider]) -> ChildSpec:
    """All but the web server, which `eyas serve` adds once there is something to serve."""
    config, home = context.config, context.home

    services = [
        ChildSpec(context.providers.address, lambda: providers_service(context, known), shutdown=1.0),
        ChildSpec(context.privacy.address, lambda: privacy_service(context), shutdown=1.0),
        ChildSpec(context.permissions.address, lambda: approvals_service(context), shutdown=1.0),
        ChildSpec(context.projects.address, lambda: projects_service(context), shutdown=1.0),
        ChildSpec(context.web_search.address, lambda: search_service(context), shutdown=1.0),
        ChildSpec(context.sources.registered.address, lambda: sources_service(context), shutdown=1.0),
        ChildSpec(context.ledger.address, lambda: Bookkeeper(context.ledger, context.store), shutdown=1.0),
        ChildSpec(context.capture_off.address, lambda: capture_switches(context), shutdown=1.0),
        ChildSpec(context.mcp.servers.address, lambda: mcp_service(context), shutdown=1.0),
    ]

    timers = [
        ChildSpec(Address("autosave"), lambda: Autosave(context), shutdown=BRUTAL_KILL),
        ChildSpec(Address("heartbeat"), lambda: Heartbeat(context.live), shutdown=BRUTAL_KILL),
        ChildSpec(Address("janitor"), lambda: Janitor(context)),
        ChildSpec(Address("scheduler"), lambda: Scheduler(context), shutdown=BRUTAL_KILL),
    ]

    async def first_jobs() -> list[ChildSpec]:
        return refreshes_at_start(context) + unfinished_indexing(context)

    async def unfinished_conversations() -> list[ChildSpec]:
        ids = await context.store.read(conversations.with_unfinished_turns)
        return [conversation_spec(context, conversation_id) for conversation_id in ids]

    embedded = ChildSpec(context.embedded, lambda: Embedded(config.model.embedded, home.models))
    spares = supervisor_spec(context.clis.supervisor, DYNAMIC, [])
    embeddings = context.embeddings
    embedder = ChildSpec(embeddings.address, lambda: Embedder(embeddings, context.store, config.memory, home))
    mcp = supervisor_spec(context.mcp.supervisor, DYNAMIC, partial(first_servers, context))
    return supervisor_spec(
        context.root,
        STATIC,
        [
            ChildSpec(context.store.address, lambda: Store(home.database), mailbox=BUSY_MAILBOX),
            ChildSpec(context.hub.address, Hub, mailbox=BUSY_MAILBOX),
            supervisor_spec(Address("services"), STATIC, services),
            supervisor_spec(Address("backends"), STATIC, [embedded, embedder, mcp, spares]),
            supervisor_spec(context.jobs, DYNAMIC, first_jobs),
            supervisor_spec(context.conversations, DYNAMIC, unfinished_conversations),
            supervisor_spec(context.timers, STATIC, timers),
        ],
    )


async def drain(context: Context) -> bool:
    """Take no new turns, and end the running ones as interrupted while their watchers can still hear it.

    False if a reply could not be stored.
    """
    for supervisor in (context.timers, context.conversations, context.jobs):
        await stop_child(context.root, supervisor.name)
    give_up_at = trio.current_time() + LAST_PATIENCE
    try:
        for turn in context.live.unsaved():
            save = partial(conversations.save_reply, reply=turn.draft.to_store())
            await context.store.write(save, patience=give_up_at - trio.current_time())
    except StoreUnavailable:
        return False
    return True
