"""Every provider and agent, and how work is routed among them, as one immutable value. A change makes a new one."""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from eyas.addresses import origin
from eyas.agents.agents import DELEGATED_MAX_TURNS, NO_TOOLS, Agent
from eyas.conversations.records import Conversation
from eyas.errors import Refusal, invalid, not_found
from eyas.providers.entry import Entry
from eyas.providers.models import ModelFacts, ModelPatch, ModelRef, merge_listing, patched
from eyas.providers.registry import EMBEDDED
from eyas.providers.settings import (
    AddedEndpoint,
    NewEndpoint,
    ProviderPatch,
    ProviderSettings,
    clean_key,
    clean_url,
)
from eyas.routing import effort
from eyas.routing.tiers import Routing, Tier, TierName


class Directory(Struct, frozen=True):
    entries: Mapping[str, Entry]
    default: ModelRef | None = None
    routing: Routing = Routing()
    agents: Mapping[str, Agent] = {}

    def entry(self, provider_id: str) -> Entry:
        if provider_id not in self.entries:
            raise not_found("provider")
        return self.entries[provider_id]

    def usable(self, ref: ModelRef) -> bool:
        entry = self.entries.get(ref.provider_id)
        model = entry.models.get(ref.model_id) if entry and entry.active else None
        return model is not None and model.enabled

    def usable_models(self) -> Iterator[ModelRef]:
        """The embedded model comes last: it answers only where nothing else can."""
        for entry in sorted(self.entries.values(), key=lambda entry: entry.provider.id == EMBEDDED):
            if entry.active:
                yield from (ModelRef(entry.provider.id, model.id) for model in entry.models.values() if model.enabled)

    def require(self, ref: ModelRef) -> None:
        if not self.usable(ref):
            raise unavailable(ref)

    def find(self, provider_id: str | None, model_id: str | None) -> ModelRef:
        """From a provider, a model or both. A model that two providers offer is not guessed at."""
        if provider_id and model_id:
            self.require(ref := self.row_for(ModelRef(provider_id, model_id)))
            return ref
        found = [ref for ref in self.usable_models() if ref.provider_id == provider_id or ref.model_id == model_id]
        if provider_id and found:
            return default if (default := self.default_model()) in found and default else found[0]
        if len(found) != 1:
            message = f"No provider found for model {model_id}" if model_id else f"{provider_id} has no model on"
            raise Refusal(400, "model_not_resolved", f"{message}. Name a provider and a model that are switched on.")
        return found[0]

    def facts(self, ref: ModelRef) -> ModelFacts:
        return self.entry(ref.provider_id).facts(ref.model_id)

    def tier_models(self, name: TierName) -> list[ModelRef]:
        """Of a tier's model and its fallback, those that can answer."""
        tier = self.routing.tiers.get(name)
        return [ref for ref in (tier.model, tier.fallback) if ref and self.usable(ref)] if tier else []

    def default_model(self) -> ModelRef | None:
        chosen = [
            *self.tier_models("standard"),
            *([self.default] if self.default and self.usable(self.default) else []),
        ]
        return next(itertools.chain(chosen, self.usable_models()), None)

    def agent(self, agent_id: str) -> Agent:
        if agent_id not in self.agents:
            raise not_found("agent")
        return self.agents[agent_id]

    def colleague(self, agent_id: str) -> Agent:
        if (agent := self.agent(agent_id)).kind != "colleague":
            raise Refusal(400, "agent_is_specialist", "A specialist is only delegated to. Choose a colleague.")
        return agent

    def agent_of(self, agent_id: str | None) -> Agent | None:
        """Deleting an agent must not hand its conversations the tools that it withheld."""
        return None if agent_id is None else self.agents.get(agent_id) or Agent(agent_id, tools=NO_TOOLS)

    def speaker_of(self, conversation: Conversation) -> Agent | None:
        """Its agent, and in a child as its parent has narrowed or made it up."""
        agent, lineage = self.agent_of(conversation.agent_id), conversation.lineage
        if lineage is None:
            return agent
        agent = agent or Agent("")
        return replace(
            agent,
            system_prompt=agent.system_prompt if lineage.prompt is None else lineage.prompt,
            tools=agent.tools if lineage.tools is None else lineage.tools,
            max_turns=lineage.max_steps or agent.max_turns or DELEGATED_MAX_TURNS,
        )

    def speaks_outward(self, conversation: Conversation) -> bool:
        agent = self.agent_of(conversation.agent_id)
        return (agent.default_voice if agent and conversation.voice == "auto" else conversation.voice) == "external"

    def model_of(self, agent: Agent) -> ModelRef | None:
        """None where it names no model, or one that cannot answer."""
        try:
            return self.find(agent.provider_id, agent.model_id) if agent.model_id else None
        except Refusal:
            return None

    def with_agent(self, agent: Agent) -> "Directory":
        old = self.agents.get(agent.id) or Agent(agent.id)
        if agent.model_id and (agent.provider_id, agent.model_id) != (old.provider_id, old.model_id):
            self.find(agent.provider_id, agent.model_id)
        if agent.effort != old.effort and (model := self.model_of(agent)):
            effort.require_offered(agent.effort, self.facts(model).reasoning)
        return replace(self, agents={**self.agents, agent.id: agent})

    def without_agent(self, agent_id: str) -> "Directory":
        gone = self.agent(agent_id)
        return replace(self, agents={name: agent for name, agent in self.agents.items() if agent is not gone})

    def with_default(self, ref: ModelRef) -> "Directory":
        self.require(ref)
        return replace(self, default=ref)

    def with_routing(self, **changes: Any) -> "Directory":
        return replace(self, routing=replace(self.routing, **changes))

    def with_tier(self, name: TierName, tier: Tier) -> "Directory":
        """Only what changes is checked, so that a model which has gone meanwhile blocks no other edit."""
        old = self.routing.tier(name)
        for ref in (tier.model, tier.fallback):
            if ref is not None and ref not in (old.model, old.fallback):
                self.require(ref)
        if tier.model is not None and tier.effort != old.effort and self.usable(tier.model):
            effort.require_offered(tier.effort, self.facts(tier.model).reasoning)
        return self.with_routing(tiers={**self.routing.tiers, name: tier})

    def with_settings(self, provider_id: str, patch: ProviderPatch) -> "Directory":
        entry = self.entry(provider_id)
        settings, key = entry.settings, entry.api_key
        if provider_id == EMBEDDED and (patch.base_url or patch.api_key):
            raise invalid("baseUrl" if patch.base_url else "apiKey", "The embedded model takes no address or key.")
        if patch.enabled is not UNSET:
            settings = replace(settings, enabled=patch.enabled)
        if patch.max_concurrent is not UNSET:
            settings = replace(settings, max_concurrent=patch.max_concurrent)
        if patch.base_url is not UNSET:
            url = clean_url(patch.base_url) or entry.provider.base_url
            settings = replace(settings, base_url=None if url == entry.provider.base_url else url)
            # Or whoever may edit the address could have the key sent to a server of their own.
            if origin(url) != origin(entry.endpoint.base_url):
                key = None
        if patch.api_key is not UNSET:
            key = clean_key(patch.api_key)
        return self._with(replace(entry, settings=settings, api_key=key))

    def with_endpoint(self, new: NewEndpoint) -> "Directory":
        """It is the last of the entries."""
        if not (url := clean_url(new.base_url)):
            raise invalid("baseUrl", "An endpoint needs an address.")
        name = " ".join(new.name.split())
        if not name or any(entry.provider.name.casefold() == name.casefold() for entry in self.entries.values()):
            raise invalid("name", "Give it a name that no other provider has.")
        stem = "-".join(["custom", *re.findall(r"[a-z0-9]+", name.lower())])
        ids = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        added = AddedEndpoint(name, new.protocol, url)
        provider = Entry.added_provider(next(one for one in ids if one not in self.entries), added)
        return self._with(Entry(provider, ProviderSettings(enabled=True, added=added), clean_key(new.api_key), {}))

    def without_endpoint(self, provider_id: str) -> "Directory":
        if self.entry(provider_id).settings.added is None:
            raise Refusal(400, "provider_built_in", "A built-in provider can be switched off, but not removed.")
        return replace(self, entries={name: entry for name, entry in self.entries.items() if name != provider_id})

    def with_model(self, ref: ModelRef, patch: ModelPatch) -> "Directory":
        entry = self.entry(ref.provider_id)
        if ref.model_id not in entry.models:
            raise not_found("model")
        return self._with(
            replace(entry, listed={**entry.models, ref.model_id: patched(entry.models[ref.model_id], patch)})
        )

    def with_listing(self, provider_id: str, listed: Mapping[str, ModelFacts]) -> "Directory":
        entry = self.entry(provider_id)
        return self._with(replace(entry, listed=merge_listing(entry.listed, listed, first=list(entry.models))))

    def row_for(self, ref: ModelRef) -> ModelRef:
        """A CLI lists aliases, and the full name of a model stands for one that runs it."""
        entry = self.entries.get(ref.provider_id)
        if entry is None or ref.model_id in entry.models:
            return ref
        aliases = [one.id for one in entry.models.values() if one.enabled and one.reported.runs == ref.model_id]
        # The default row is listed first, and may run another model tomorrow.
        return ModelRef(ref.provider_id, aliases[-1]) if aliases else ref

    def _with(self, entry: Entry) -> "Directory":
        return replace(self, entries={**self.entries, entry.provider.id: entry})


def unavailable(ref: ModelRef) -> Refusal:
    message = (
        f"The model {ref.provider_id} / {ref.model_id} is not available: it or its provider is switched off. "
        "Pick another model, or switch it on under Providers."
    )
    return Refusal(400, "model_binding_unavailable", message, provider=ref.provider_id, model=ref.model_id)
