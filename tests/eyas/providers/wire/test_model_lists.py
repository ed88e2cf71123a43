"""Model lists, and the records that say where to ask for them."""

import pytest

from eyas.errors import StartError
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelFacts, Price
from eyas.providers.reasoning import Reasoning
from eyas.providers.registry import BUILT_IN, known_providers
from tests.fakes.provider import Response, json_response
from tests.fakes.streams import PROTOCOLS, model_list, ollama_show, refusal, speak
from tests.fakes.wire import ask, listed
from tests.harness import FAKE_KEY

every = pytest.mark.parametrize("protocol", PROTOCOLS)


def pages(provider, *bodies):
    remaining = iter(bodies)
    provider.listing = lambda request: json_response(next(remaining))


def supported(**flags):
    return {name: {"supported": flag} for name, flag in flags.items()}


@pytest.mark.parametrize("record", BUILT_IN, ids=lambda record: record.id)
async def test_every_provider_lists_and_answers(provider, record):
    speak(provider, record.protocol)
    assert list(await listed(record.id, provider.url)) == provider.models
    assert (await ask(record.id, provider.url)).text == "Hello there."


@every
async def test_a_list_that_fails_raises(provider, protocol):
    for response, code in ((refusal(protocol, 401, "No"), "provider_auth"), (Response([b"<html>"]), "not_an_api")):
        provider.listing = lambda request, response=response: response
        with pytest.raises(ProviderError, match=code):
            await listed(protocol, provider.url)


async def test_anthropic_is_paged_and_reports_levels(provider):
    def row(name, effort, **types):
        thinking = {"supported": any(types.values()), "types": supported(**types)}
        return {"id": name, "max_tokens": 9000, "capabilities": {"thinking": thinking, "effort": effort}}

    levels = supported(low=True, high=True, max=False) | {"xhigh": None}
    first = [row("always", levels, adaptive=True, enabled=False, disabled=False), row("both", levels, enabled=True)]
    second = [row("budget", None, enabled=True, disabled=True), row("plain", None, enabled=False)]
    second += [{"id": "unknown", "capabilities": None}, {"id": "gone", "lifecycle": "retired"}]
    pages(provider, {"data": first, "has_more": True, "last_id": "both"}, {"data": second, "has_more": False})
    assert {name: facts.reasoning for name, facts in (await listed("anthropic", provider.origin)).items()} == {
        "always": Reasoning(("low", "high"), control="adaptive"),
        "both": Reasoning(("none", "low", "high"), budget=(1024, 8999)),
        "budget": Reasoning(("none", "low", "medium", "high", "max"), control="budget"),
        "plain": Reasoning(),
        "unknown": None,
    }
    assert provider.requests[1].path.endswith("&after_id=both")


async def test_gemini_is_paged_and_keeps_what_chats(provider):
    embedder = {"name": "models/embedder", "supportedGenerationMethods": ["embedContent"]}
    first = model_list("gemini", ["one"]) | {"nextPageToken": "a+b="}
    pages(provider, first, {"models": [embedder, {"name": "models/two", "thinking": False}]})
    assert await listed("gemini", provider.origin) == {
        "one": ModelFacts("one", 200_000, 64_000),
        "two": ModelFacts(reasoning=Reasoning()),
    }
    assert provider.requests[1].path.endswith("&pageToken=a%2Bb%3D")


@pytest.mark.parametrize(("protocol", "more"), [("anthropic", {"has_more": True}), ("gemini", {"nextPageToken": "x"})])
async def test_a_list_without_an_end_fails(provider, protocol, more):
    provider.listing = lambda request: json_response(model_list(protocol, ["one"]) | more)
    with pytest.raises(ProviderError) as raised:
        await listed(protocol, provider.origin)
    assert "does not end" in raised.value.detail


async def test_only_openrouter_is_believed_about_levels_and_prices(provider):
    pricing = {"prompt": "0.000003", "completion": "0.000015", "input_cache_read": "0.0000003"}
    rows = [
        {"id": "thinker", "pricing": pricing, "supported_parameters": ["tools", "reasoning"], "context_length": 9000},
        {"id": "auto", "pricing": {"prompt": "-1", "completion": "-1"}, "supported_parameters": ["temperature"]},
        {"id": "text-embedding-3"},
    ]
    pages(provider, {"data": rows}, rows)
    thinker, auto = (await listed("openrouter", provider.url)).values()
    assert (thinker.price, thinker.context_window, thinker.supports_temperature) == (Price(3, 15, 0.3), 9000, False)
    assert thinker.reasoning.levels == ("minimal", "low", "medium", "high", "xhigh", "max")
    assert (auto.price, auto.reasoning, auto.supports_tools) == (None, Reasoning(), False)
    elsewhere = (await listed("together", provider.url))["thinker"]
    assert (elsewhere.price, elsewhere.reasoning) == (None, None)


@pytest.mark.parametrize(
    ("name", "path", "header"),
    [
        ("minimax", "/anthropic/v1/models?limit=100", "x-api-key"),
        ("synthetic", "/openai/v1/models", "authorization"),
        ("xiaomi", "/v1/models", "authorization"),
    ],
)
async def test_where_anthropics_imitators_list_their_models(provider, name, path, header):
    assert list(await listed(name, f"{provider.origin}/anthropic")) == provider.models
    assert provider.requests[0].path == path and FAKE_KEY in provider.requests[0].headers[header]


async def test_ollama_is_asked_about_each_model(provider):
    shown = {
        "plain": ollama_show(8192, ["completion"]),
        "switch": ollama_show(capabilities=["completion", "thinking"]),
        "named": ollama_show(thinking={"values": [False, "high", "low", "novel"], "default": "low"}),
        "renamed": ollama_show(remote_host="https://cloud.example"),
        "embedder": ollama_show(capabilities=["embedding"]),
    }
    provider.models = [*shown, "damaged:120b-cloud"]
    speak(provider, "ollama").answer = lambda request: (
        json_response(shown[request.body["model"]]) if request.body["model"] in shown else refusal("ollama", 500, "No")
    )
    models = await listed("ollama", provider.origin)
    assert models["plain"] == ModelFacts(
        context_window=8192, supports_tools=False, supports_images=False, reasoning=Reasoning(), remote=False
    )
    assert models["switch"].reasoning == Reasoning(("none", "high"), "high", "switch")
    assert models["named"].reasoning == Reasoning(("none", "low", "high"), "low")
    assert models["renamed"].remote and "embedder" not in models
    assert models["damaged:120b-cloud"] == ModelFacts(remote=True)


@pytest.mark.parametrize(
    ("value", "url"),
    [
        ("", "http://localhost:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        (' "box.example:8080" ', "http://box.example:8080"),
        ("box.example/ollama/", "http://box.example:11434/ollama"),
        ("https://box.example/", "https://box.example"),
        ("http://0.0.0.0:1", "http://127.0.0.1:1"),
        ("::", "http://[::1]:11434"),
        ("[::1]", "http://[::1]:11434"),
        ("[::]:8080", "http://[::1]:8080"),
    ],
)
def test_ollama_host_in_the_forms_that_ollama_takes(value, url):
    assert {record.id: record.base_url for record in known_providers({"OLLAMA_HOST": value})}["ollama"] == url


@pytest.mark.parametrize("value", ["ftp://box.example", "box.example:port", "box.example:99999"])
def test_a_bad_ollama_host_is_named(value):
    with pytest.raises(StartError, match="OLLAMA_HOST"):
        known_providers({"OLLAMA_HOST": value})
