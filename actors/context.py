"""What actors and routes are given: the settings, and the names by which they reach one another."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from actors.budget import Ledger
from actors.clis.table import Clis
from actors.embedded import Message as EmbeddedMessage
from actors.embedder import Embeddings
from actors.hub import HubClient
from actors.live import LiveTurn, LiveTurns
from actors.mcp.table import McpTable
from actors.process_usage import ProcessSampler
from actors.project_table import ProjectTable
from actors.runtime import Actor, Address, Cell, ChildSpec, Wakeup
from actors.runtime.supervision import SupervisorAddress
from actors.shared import Shared
from actors.slots import Slots
from actors.sources.table import Sources
from actors.store import StoreClient
from eyas.agents.agents import Agent
from eyas.config import Config
from eyas.conversations import gauges
from eyas.conversations.announcements import Announcement, ConversationChanged
from eyas.conversations.records import Conversation
from eyas.conversations.views import ConversationSummary, summary
from eyas.folders.places import Places
from eyas.gate.permissions import Permissions
from eyas.home import Home
from eyas.mcp.call_window import CallWindow
from eyas.privacy.locality import is_local
from eyas.privacy.scanner import Scanner
from eyas.providers.directory import Directory
from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelRef
from eyas.providers.pacing import Pacer
from eyas.providers.registry import Endpoint
from eyas.security.accounts import Accounts
from eyas.tools.tool import SearchEndpoint

if TYPE_CHECKING:
    from actors.imports.job import Import


@dataclass(frozen=True, slots=True)
class Context:
    config: Config
    home: Home
    store: StoreClient
    hub: HubClient
    accounts: Accounts
    places: Places
    # A turn is a supervisor, which actors cannot import. It takes the backend to run.
    turn_spec: Callable[["Context", LiveTurn, Callable[[], Actor[Any]]], ChildSpec]
    providers: Shared[Directory] = field(default_factory=lambda: Shared("providers"))
    privacy: Shared[Scanner] = field(default_factory=lambda: Shared("privacy"))
    permissions: Shared[Permissions] = field(default_factory=lambda: Shared("approvals"))
    web_search: Shared[SearchEndpoint | None] = field(default_factory=lambda: Shared("search"))
    projects: ProjectTable = field(default_factory=ProjectTable)
    ledger: Ledger = field(default_factory=Ledger)
    slots: Slots = field(default_factory=Slots)
    # By provider, the address and key whose last answer was that the key is no good.
    refused_keys: dict[str, Endpoint] = field(default_factory=dict)
    live: LiveTurns = field(default_factory=LiveTurns)
    http: HttpClient = field(default_factory=HttpClient)
    mcp: McpTable = field(default_factory=McpTable)
    outside_calls: CallWindow = field(default_factory=CallWindow)
    sampler: ProcessSampler = field(default_factory=ProcessSampler)
    pacer: Pacer = field(default_factory=Pacer)
    root: SupervisorAddress = field(default_factory=lambda: Address("root"))
    jobs: SupervisorAddress = field(default_factory=lambda: Address("jobs"))
    conversations: SupervisorAddress = field(default_factory=lambda: Address("conversations"))
    timers: SupervisorAddress = field(default_factory=lambda: Address("timers"))
    # Has the scheduler look at the background runs and routines again.
    scheduler: Wakeup = field(default_factory=Wakeup)
    embedded: Address[EmbeddedMessage] = field(default_factory=lambda: Address("embedded"))
    sources: Sources = field(default_factory=Sources)
    # By user.
    imports: "dict[str, Import]" = field(default_factory=dict)
    clis: Clis = field(default_factory=Clis)
    embeddings: Embeddings = field(default_factory=Embeddings)
    # The users who want no notes taken.
    capture_off: Shared[frozenset[str]] = field(default_factory=lambda: Shared("memory"))

    @property
    def directory(self) -> Directory:
        return self.providers.value

    def summary(self, conversation: Conversation) -> ConversationSummary:
        working, awaits = self.live.current(conversation.id), self.permissions.value.awaits(conversation.head_id)
        mode = gauges.mode(conversation, working.request if working else None)
        if working and working.awaits_person:
            working, awaits = None, True
        fill = gauges.context_fill(conversation, self.directory)
        return summary(conversation, fill, mode, working=working is not None, awaits_approval=awaits)

    def announce(self, conversation: Conversation, announcement: Announcement) -> None:
        """To everyone who may see the conversation."""
        for user_id in self.projects.value.people(conversation):
            self.hub.publish(user_id, announcement)

    def announce_change(self, conversation: Conversation) -> None:
        self.announce(conversation, ConversationChanged(self.summary(conversation)))

    def actor_of(self, conversation_id: str) -> Cell | None:
        """Its own, outside any parent's turn, while it is in use."""
        return self.conversations.child(f"conversation/{conversation_id}").cell

    async def withdraw_requests(self, turn_id: str) -> None:
        if self.permissions.value.awaits(turn_id):
            await self.permissions.change(lambda old: old.withdrawn(turn_id))

    def tool_agent(self, conversation: Conversation) -> Agent | None:
        """Whose tool list and step limit hold: its own agent's, or else those of its project's."""
        default_id = self.projects.value.default_agent_id(conversation.project_id)
        return self.directory.speaker_of(conversation) or self.directory.agent_of(default_id)

    def withholds_memory(self, conversation: Conversation) -> bool:
        """Its replies reach other people than the one whose notes they are."""
        return self.directory.speaks_outward(conversation) or self.projects.value.is_shared(conversation.project_id)

    def may_be_local(self, answered_by: ModelRef) -> bool:
        """Of a provider that has been removed since, nobody can say that it was not."""
        return answered_by.provider_id not in self.directory.entries or self.is_local(answered_by)

    def is_own(self, model: ModelRef) -> bool:
        """It runs on the user's own hardware, so nobody bills for it."""
        entry = self.directory.entry(model.provider_id)
        is_served = entry.provider.kind == "local" or (entry.settings.added is not None and self.is_local(model))
        return is_served and not self.directory.facts(model).remote

    def is_local(self, model: ModelRef) -> bool:
        return is_local(model, self.directory, self.privacy.value.policy, self.config)
