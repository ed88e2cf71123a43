import subprocess
import sys
from datetime import UTC, date, datetime, time

import pytest
from msgspec import json

from eyas.conversations.outcome import Usage
from eyas.providers.catalog import VERSION, built_in_models, catalog_row, cost_of, price_of, prices
from eyas.providers.catalog.table import PATH, Entry, Rate, table
from eyas.providers.models import Price
from eyas.providers.reasoning import LADDER


def test_every_row_is_sound():
    assert table().version == VERSION and PATH.stat().st_size < 300_000
    for provider_id, models in table().models.items():
        for model_id in models:
            row = catalog_row(provider_id, model_id)
            assert row.source and date.fromisoformat(row.date) <= date.fromisoformat(VERSION)
            assert row.facts.context_window != 0 and row.facts.max_output_tokens != 0
            if reasoning := row.facts.reasoning:
                assert (reasoning.source, reasoning.verified) == ("catalog", row.date)
                assert list(reasoning.levels) == sorted(set(reasoning.levels), key=LADDER.index)
                assert reasoning.default in (None, *reasoning.levels)
                assert (reasoning.control == "budget") == (reasoning.budget is not None)
            if price := price_of(provider_id, model_id):
                assert (price.input > 0 and price.output > 0) or model_id.endswith(":free")
                assert row.facts.price in (None, price)


def test_each_built_in_model_has_a_window_and_a_price():
    assert {"anthropic", "openai", "openrouter", "gemini", "kimi", "minimax"} <= set(table().built_in)
    for provider_id in table().built_in:
        for model_id in built_in_models(provider_id):
            assert catalog_row(provider_id, model_id).facts.context_window and price_of(provider_id, model_id)
    assert built_in_models("ollama") == built_in_models("mine") == []


@pytest.mark.parametrize("provider_id", ["anthropic", "openai", "openrouter", "gemini", "kimi"])
def test_the_default_is_not_the_dearest(provider_id):
    outputs = [price_of(provider_id, model_id).output for model_id in built_in_models(provider_id)]
    assert outputs[0] < max(outputs)


@pytest.mark.parametrize(
    ("provider_id", "model_id", "levels", "default", "control"),
    [
        ("anthropic", "claude-opus-5-5", "low medium high xhigh max", "medium", "adaptive"),
        ("anthropic", "claude-opus-4-8", "none low medium high xhigh max", "none", "adaptive"),
        ("anthropic", "claude-sonnet-4-6", "none low medium high max", None, "adaptive"),
        ("anthropic", "claude-haiku-4-5-20251001", "none low medium high xhigh max", "none", "budget"),
        ("openai", "gpt-5.5", "none low medium high xhigh", "medium", "named"),
        ("openai", "gpt-5-mini", "minimal low medium high", "medium", "named"),
        ("openai", "gpt-5.5-pro", "medium high xhigh", "high", "named"),
        ("openrouter", "anthropic/claude-opus-4.6", "none low medium high max", None, "named"),
        ("gemini", "gemini-3.8-flash", "low medium high", None, "named"),
        ("gemini", "gemini-2.5-pro", "low medium high xhigh max", None, "budget"),
        ("kimi", "kimi-k3", "low high max", "max", "named"),
        ("kimi", "kimi-k2.6", "none high", None, "switch"),
        ("kimi", "kimi-k2.7-code", "", None, "named"),
        ("xai", "grok-3-mini", "low high", None, "named"),
        ("ollama", "gpt-oss:latest", "low medium high", "medium", "named"),
    ],
)
def test_effort_levels(provider_id, model_id, levels, default, control):
    reasoning = catalog_row(provider_id, model_id).facts.reasoning
    assert (" ".join(reasoning.levels), reasoning.default, reasoning.control) == (levels, default, control)


def test_models_that_refuse_a_temperature_say_so():
    models = [("openai", "gpt-5.4"), ("anthropic", "claude-opus-5"), ("kimi", "kimi-k3"), ("openai", "gpt-4o")]
    assert [catalog_row(*model).facts.supports_temperature for model in models] == [False, False, False, True]


@pytest.mark.parametrize(
    ("provider_id", "form", "model_id"),
    [
        ("openai", "gpt-5.4-mini-2026-03-17", "gpt-5.4-mini"),
        ("kimi", "kimi-k3-0115", "kimi-k3"),
        ("anthropic", "claude-opus-4-8-latest", "claude-opus-4-8"),
        ("anthropic", "claude-opus-4-8-20260528[1m]", "claude-opus-4-8"),
        ("minimax", "minimax-m3", "MiniMax-M3"),
    ],
)
def test_another_form_of_a_model_gets_its_row_and_price(provider_id, form, model_id):
    assert catalog_row(provider_id, form) == catalog_row(provider_id, model_id) is not None
    assert price_of(provider_id, form) == price_of(provider_id, model_id) is not None


def test_a_snapshot_with_a_row_of_its_own_keeps_it():
    assert price_of("openai", "gpt-4o-2024-05-13").input > price_of("openai", "gpt-4o").input


@pytest.mark.parametrize(
    ("provider_id", "model_id"),
    [
        ("openai", "gpt-5.5-fast"),
        ("openai", "gpt-4o-pro"),
        ("openai", "gpt-5.4-9999"),
        ("anthropic", "claude-opus-5-9"),
        ("gemini", "gemini-3.8-flash-ultra"),
        ("gemini", "claude-opus-5"),
        ("groq", "gpt-5.5"),
        ("mine", "gpt-5.5"),
        ("vllm", "openai/gpt-oss-120b"),
        ("openai", ""),
    ],
)
def test_a_variant_or_another_providers_model_is_unknown(provider_id, model_id):
    assert (catalog_row(provider_id, model_id), price_of(provider_id, model_id)) == (None, None)


def test_a_gateway_gets_no_effort_levels():
    assert catalog_row("vercel-ai-gateway", "openai/gpt-5.4").facts.reasoning is None


def test_a_long_prompt_pays_the_higher_tier():
    at_limit, over = (price_of("openai", "gpt-5.5", tokens) for tokens in (272_000, 272_001))
    assert at_limit == price_of("openai", "gpt-5.5") and over.input == 2 * at_limit.input
    assert catalog_row("openai", "gpt-5.5").facts.price is None


@pytest.mark.parametrize(("day", "hour", "dollars"), [(1, 12, 1), (2, 12, 2), (2, 23, 3), (3, 0, 3), (3, 1, 2)])
def test_a_price_follows_the_day_and_the_hour(monkeypatch, day, hour, dollars):
    rates = Rate(1, 1), Rate(2, 2, since=date(2030, 1, 2)), Rate(3, 3, hours=(time(22), time(1)))
    monkeypatch.setattr(prices, "entry", lambda *_: Entry("g", rates=rates))
    assert price_of("deepseek", "any", now=datetime(2030, 1, day, hour, tzinfo=UTC)).input == dollars


def test_cached_tokens_cost_their_own_rate_or_else_the_input_rate():
    usage = Usage(1000, 200, cache_read_tokens=10_000, cache_write_tokens=4000, reasoning_tokens=150)
    assert cost_of(Price(3, 15, 0.3, 3.75), usage) == pytest.approx(0.003 + 0.003 + 0.003 + 0.015)
    assert cost_of(Price(3, 15, cache_read=0), usage) == pytest.approx(0.003 + 0.003 + 0 + 0.012)


def test_a_local_model_has_no_price_and_loads_nothing():
    program = (
        "from eyas.providers.catalog import price_of, table;"
        "print({price_of(id, 'gpt-oss') for id in ('ollama', 'lmstudio', 'vllm', 'embedded', 'mine')},"
        " table.table.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True, env={}) == "{None} 0\n"


def test_costs_agree_with_the_price_library():
    library = pytest.importorskip("genai_prices")
    if table().sources["g"].name != f"genai-prices {library.__version__}":
        pytest.skip("The catalog was generated from another version.")
    now, compared = datetime.fromisoformat(VERSION).replace(hour=2, tzinfo=UTC), 0
    names = {"anthropic": "anthropic", "openai": "openai", "gemini": "google", "deepseek": "deepseek", "xai": "x-ai"}
    for ours, theirs in names.items():
        for model_id, raw in table().models[ours].items():
            found = json.decode(raw, type=Entry)
            for fresh in (1000, 300_000) if "g" in found.sources and found.context_window else ():
                cost = cost_of(price_of(ours, model_id, fresh + 500, now), Usage(fresh, 70, cache_read_tokens=500))
                usage = library.Usage(input_tokens=fresh + 500, output_tokens=70, cache_read_tokens=500)
                expected = library.calc_price(usage, model_id, provider_id=theirs, genai_request_timestamp=now)
                assert cost == pytest.approx(float(expected.total_price)), model_id
                compared += 1
    assert compared > 100
