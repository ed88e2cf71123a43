"""Anthropic's model list."""

from typing import Any
from urllib.parse import quote

from msgspec import Struct

from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import LADDER, Level, Reasoning
from eyas.providers.wire.adapter import MAX_PAGES, Adapter, endless_listing

LEAST_BUDGET = 1024
_BUDGET_LEVELS: tuple[Level, ...] = ("low", "medium", "high", "max")


class _Listed(Struct):
    id: str
    display_name: str | None = None
    lifecycle: str | None = None
    max_input_tokens: int | None = None
    max_tokens: int | None = None
    capabilities: Any = None

    def facts(self) -> ModelFacts:
        return ModelFacts(
            name=self.display_name,
            context_window=self.max_input_tokens or None,
            max_output_tokens=self.max_tokens or None,
            supports_images=self._supports("image_input"),
            reasoning=self._reasoning(),
        )

    def _reasoning(self) -> Reasoning | None:
        if self._supports("thinking") is None:
            return None
        levels = tuple(level for level in LADDER if self._supports("effort", level))
        adaptive, budgeted, disabled = (
            self._supports("thinking", "types", kind) for kind in ("adaptive", "enabled", "disabled")
        )
        # Older lists do not name the switch. A model that takes a budget has always had it.
        off: tuple[Level, ...] = ("none",) if (budgeted if disabled is None else disabled) else ()
        if adaptive and levels:
            return Reasoning(off + levels, control="adaptive")
        if not budgeted:
            return Reasoning(levels)
        if levels and self.max_tokens:
            return Reasoning(off + levels, budget=(LEAST_BUDGET, self.max_tokens - 1))
        return Reasoning(off + _BUDGET_LEVELS, control="budget")

    def _supports(self, *path: str) -> bool | None:
        node = self.capabilities
        for key in (*path, "supported"):
            node = node.get(key) if isinstance(node, dict) else None
        return node if isinstance(node, bool) else None


class _Page(Struct):
    data: list[_Listed] | None
    has_more: bool = False
    last_id: str | None = None


async def list_anthropic_models(http: HttpClient, adapter: Adapter) -> dict[str, ModelFacts]:
    models: dict[str, ModelFacts] = {}
    after = ""
    for _ in range(MAX_PAGES):
        page = await http.json(adapter.get(f"/v1/models?limit=100{after}"), _Page)
        models |= {row.id: row.facts() for row in page.data or () if row.lifecycle != "retired"}
        if not (page.has_more and page.data):
            return models
        after = "&after_id=" + quote(page.last_id or page.data[-1].id, safe="")
    raise endless_listing()
