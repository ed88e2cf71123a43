"""What actors and routes are given: the settings, and the names by which they reach one another."""

from collections.abc import Callable
from dataclasses import dataclass, field

from actors.embedded import Message as EmbeddedMessage
from actors.hub import HubClient
from actors.live import LiveTurn, LiveTurns
from actors.providers import ProvidersClient
from actors.runtime import Address, ChildSpec
from actors.runtime.supervision import SupervisorAddress
from actors.store import StoreClient
from eyas.config import Config
from eyas.conversations.records import Conversation
from eyas.home import Home
from eyas.providers.http.client import HttpClient
from eyas.providers.pacing import Pacer
from eyas.security.accounts import Accounts


@dataclass(frozen=True, slots=True)
class Context:
    config: Config
    home: Home
    store: StoreClient
    hub: HubClient
    accounts: Accounts
    # A turn is a supervisor, which actors cannot import.
    turn_spec: Callable[["Context", Conversation, LiveTurn], ChildSpec]
    providers: ProvidersClient = field(default_factory=ProvidersClient)
    live: LiveTurns = field(default_factory=LiveTurns)
    http: HttpClient = field(default_factory=HttpClient)
    pacer: Pacer = field(default_factory=Pacer)
    root: SupervisorAddress = field(default_factory=lambda: Address("root"))
    jobs: SupervisorAddress = field(default_factory=lambda: Address("jobs"))
    conversations: SupervisorAddress = field(default_factory=lambda: Address("conversations"))
    embedded: Address[EmbeddedMessage] = field(default_factory=lambda: Address("embedded"))
