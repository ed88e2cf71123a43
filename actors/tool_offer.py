"""The tools of one turn."""

from collections.abc import Mapping
from typing import Any

from actors.context import Context
from actors.listeners import Listener
from eyas.agents.agents import Agent
from eyas.conversations import compaction
from eyas.providers.models import ModelRef
from eyas.tools import toolbox
from eyas.tools.tool import Tool

# Tools whose definitions would take more of the window than this leave no room to use them.
TOOLS_SHARE = 0.6


class Offer:
    def __init__(self, context: Context, agent: Agent | None, listener: Listener) -> None:
        self._context, self._listener = context, listener
        # All that the turn may call.
        self.tools: Mapping[str, Tool[Any]] = toolbox.offered_to(
            agent, can_search_web=context.web_search.value is not None
        )
        self._refused_by: set[ModelRef] = set()

    def shown_to(self, model: ModelRef) -> Mapping[str, Tool[Any]]:
        """Those whose definitions go with the next request."""
        facts = self._context.directory.facts(model)
        if facts.supports_tools is False or model in self._refused_by:
            return {}
        if sum(tool.tokens for tool in self.tools.values()) > compaction.room_in(facts) * TOOLS_SHARE:
            self._listener.note({"code": "tools_do_not_fit", "model": model.model_id})
            return {}
        return self.tools

    def refused_by(self, model: ModelRef) -> None:
        self._refused_by.add(model)
        self._listener.note({"code": "tools_unsupported", "model": model.model_id})
