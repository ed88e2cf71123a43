"""Ollama's model list. The server is asked about each model in turn."""

from typing import Any

from msgspec import Struct

from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import LADDER, Level, Reasoning
from eyas.providers.wire.adapter import Adapter


class _Tag(Struct):
    name: str
    remote_host: str | None = None
    capabilities: list[str] | None = None


class _Tags(Struct):
    models: list[_Tag] | None


class _Thinking(Struct):
    values: list[bool | str] | None = None
    default: bool | str | None = None


class _Shown(Struct):
    remote_host: str | None = None
    capabilities: list[str] | None = None
    model_info: dict[str, Any] | None = None
    thinking: _Thinking | None = None


async def list_ollama_models(http: HttpClient, adapter: Adapter) -> dict[str, ModelFacts]:
    models = {}
    for tag in (await http.json(adapter.get("/api/tags"), _Tags)).models or ():
        try:
            shown = await http.json(adapter.post("/api/show", {"model": tag.name}), _Shown)
        except ProviderError as error:
            if error.kind == "network":
                raise
            shown = _Shown()  # One damaged model is no reason to hide the others.
        capabilities = shown.capabilities or tag.capabilities
        if not capabilities or "completion" in capabilities:
            models[tag.name] = _facts(tag, shown, capabilities)
    return models


def _facts(tag: _Tag, shown: _Shown, capabilities: list[str] | None) -> ModelFacts:
    info = shown.model_info or {}
    window = info.get(f"{info.get('general.architecture')}.context_length")
    return ModelFacts(
        context_window=window if isinstance(window, int) and window > 0 else None,
        supports_tools="tools" in capabilities if capabilities else None,
        supports_images="vision" in capabilities if capabilities else None,
        reasoning=_reasoning(shown.thinking, capabilities),
        remote=bool(tag.remote_host or shown.remote_host) or tag.name.endswith((":cloud", "-cloud")),
    )


def _reasoning(thinking: _Thinking | None, capabilities: list[str] | None) -> Reasoning | None:
    if thinking and thinking.values:
        named = any(value in LADDER[1:] for value in thinking.values)
        # Beside named levels, a plain "on" is none of them.
        meanings: dict[bool | str | None, Level] = {False: "none"}
        meanings |= {level: level for level in LADDER} if named else {True: "high"}
        offered = {meanings.get(value) for value in thinking.values}
        levels = tuple(level for level in LADDER if level in offered) if len(thinking.values) > 1 else ()
        return Reasoning(levels, meanings.get(thinking.default), "named" if named else "switch")
    if not capabilities:
        return None
    return Reasoning(("none", "high"), "high", "switch") if "thinking" in capabilities else Reasoning()
