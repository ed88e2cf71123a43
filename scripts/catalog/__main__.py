"""python -m scripts.catalog MODELS_DEV_FILE: rewrites the catalog's data and its version."""

import argparse
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import json, to_builtins
from msgspec.structs import replace

from eyas.providers.catalog.table import PATH, Entry, Source, spellings
from scripts.catalog import library, models_dev, notes

# Our id: its id in models.dev, and in genai-prices.
PROVIDERS: dict[str, tuple[str | None, str | None]] = {
    "anthropic": ("anthropic", "anthropic"),
    "openai": ("openai", "openai"),
    "openrouter": ("openrouter", "openrouter"),
    "gemini": ("google", "google"),
    "kimi": ("moonshotai", "moonshotai"),
    "ollama": (None, None),
    "xai": ("xai", "x-ai"),
    "mistral": ("mistral", "mistral"),
    "groq": ("groq", "groq"),
    "together": ("togetherai", "together"),
    "deepseek": ("deepseek", "deepseek"),
    "cerebras": ("cerebras", "cerebras"),
    "venice": ("venice", None),
    # The library prices each host behind this router, and the id does not say which will answer.
    "huggingface": ("huggingface", None),
    "nvidia": ("nvidia", None),
    "zai": ("zai", "zai"),
    "kilocode": ("kilo", None),
    "vercel-ai-gateway": ("vercel", None),
    "minimax": ("minimax", "minimax"),
    "synthetic": ("synthetic", None),
    "xiaomi": ("xiaomi", None),
}


def entries(provider_id: str, listed: dict[str, Any], today: date) -> dict[str, Entry]:
    found = {
        model_id.lower(): models_dev.entry(model, provider_id)
        for model_id, model in listed.items()
        if models_dev.chats(model)
    }
    if priced_as := PROVIDERS[provider_id][1]:
        for model_id in (*found, *_only_priced(provider_id, priced_as, found)):
            model = library.model_for(priced_as, model_id)
            if model and (rates := library.rates(model, today)):
                known = found.get(model_id, Entry(""))
                found[model_id] = replace(known, sources=known.sources + "g", rates=rates)
    noted = notes.REASONING.get(provider_id, {})
    for model_id in {*found, *noted}:
        known = found.get(model_id, Entry(""))
        if reasoning := next((noted[key] for key in spellings(model_id) if key in noted), None):
            known = replace(known, sources=known.sources + "n", reasoning=reasoning)
        if known.reasoning and provider_id in notes.NO_TEMPERATURE:
            known = replace(known, supports_temperature=False)
        found[model_id] = known
    return dict(sorted(found.items()))


def _only_priced(provider_id: str, priced_as: str, found: dict[str, Entry]) -> list[str]:
    """Models that models.dev lacks. An entry for a snapshot would hide the facts of its model."""
    if provider_id == "openrouter":
        # It reports its own prices, and the library keeps hundreds of its retired models.
        return []
    return [
        model_id
        for model_id in library.priced_ids(priced_as)
        if not any(key in found for key in spellings(model_id))
        # The library's Google also sells other vendors' models, which the Gemini API does not.
        and (provider_id != "gemini" or model_id.startswith("gemini"))
    ]


def _line(entry: Entry) -> str:
    def short(value: Any) -> Any:
        """Without the nulls that end an array, and without ".0"."""
        if isinstance(value, list | tuple):
            items = [short(item) for item in value]
            while items and items[-1] in (None, []):
                items.pop()
            return items
        return int(value) if isinstance(value, float) and value.is_integer() else value

    return json.encode(short(to_builtins(entry))).decode()


def _block(members: dict[str, str]) -> str:
    """A line a member, so that a change reads well as a diff."""
    return "{\n" + ",\n".join(f"{json.encode(key).decode()}:{value}" for key, value in members.items()) + "\n}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models_dev", type=Path, help="models.dev's api.json, or an OpenCode executable")
    data = models_dev.read(parser.parse_args().models_dev)
    today = datetime.now(UTC).date()
    changed = max(model["last_updated"] for provider in data.values() for model in provider["models"].values())
    sources = {
        "m": Source("models.dev", changed),
        "g": Source(f"genai-prices {version('genai-prices')}", today.isoformat()),
        "n": Source(notes.NAME, notes.DATE),
    }
    models = {ours: entries(ours, data[name]["models"] if name else {}, today) for ours, (name, _) in PROVIDERS.items()}
    blocks = {ours: _block({key: _line(entry) for key, entry in rows.items()}) for ours, rows in models.items()}
    document = {
        "version": f'"{today}"',
        "sources": _block({key: json.encode(source).decode() for key, source in sources.items()}),
        "built_in": _block({ours: json.encode(ids.split()).decode() for ours, ids in notes.BUILT_IN.items()}),
        "models": _block(blocks),
    }
    PATH.write_text(_block(document) + "\n", encoding="utf-8")
    priced = "".join(f'    "{ours}",\n' for ours, rows in models.items() if any(row.rates for row in rows.values()))
    PATH.with_name("version.py").write_text(
        '"""Generated with models.json: what is known of it without reading it."""\n\n'
        f'VERSION = "{today}"\nPRICED_PROVIDERS = (\n{priced})\n'
    )
    for ours, rows in models.items():
        counts = len(rows), *(sum(bool(getattr(row, fact)) for row in rows.values()) for fact in _COUNTED)
        print(f"| {ours} | {' | '.join(map(str, counts))} |")


_COUNTED = ("context_window", "rates", "reasoning")

if __name__ == "__main__":
    main()
