"""The providers that EYAS knows. Each is a record: how one departs from its protocol is data."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from eyas.errors import Refusal, StartError
from eyas.providers.settings import clean_url

Kind: TypeAlias = Literal["api", "local", "cli"]
Protocol: TypeAlias = Literal["chat"]

EMBEDDED = "embedded"


class Quirks(Struct, frozen=True, kw_only=True):
    max_tokens_field: str = "max_tokens"
    # It refuses `stream_options`, and reports usage unasked.
    usage_unasked: bool = False
    # Its output count leaves the reasoning tokens out.
    reasoning_counted_apart: bool = False
    # The field in which it wants its own reasoning back beside a tool call.
    reasoning_replay: Literal["reasoning_content", "reasoning_details"] | None = None
    # It takes only call ids of nine letters or digits.
    short_call_ids: bool = False
    extra_body: Mapping[str, Any] | None = None


class Provider(Struct, frozen=True):
    id: str
    name: str
    base_url: str
    protocol: Protocol = "chat"
    kind: Kind = "api"
    quirks: Quirks = Quirks()

    @property
    def needs_key(self) -> bool:
        return self.kind == "api"


class Endpoint(Struct, frozen=True):
    """Where to reach a provider right now."""

    provider: Provider
    base_url: str
    api_key: str | None

    def __repr__(self) -> str:
        return f"Endpoint({self.provider.id})"


_REPLAYS = Quirks(reasoning_replay="reasoning_content")
_OPENAI = Quirks(max_tokens_field="max_completion_tokens", extra_body={"store": False})
_OPENROUTER = Quirks(reasoning_replay="reasoning_details")

# Without a default of the user's, the first that can answer does. So the embedded model comes last.
BUILT_IN = (
    Provider("openai", "OpenAI", "https://api.openai.com/v1", quirks=_OPENAI),
    Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", quirks=_OPENROUTER),
    Provider("kimi", "Kimi", "https://api.moonshot.ai/v1", quirks=_REPLAYS),
    Provider("lmstudio", "LM Studio", "http://localhost:1234/v1", kind="local"),
    Provider("vllm", "vLLM", "http://localhost:8000/v1", kind="local"),
    Provider("xai", "xAI", "https://api.x.ai/v1", quirks=Quirks(reasoning_counted_apart=True)),
    Provider(
        "mistral",
        "Mistral",
        "https://api.mistral.ai/v1",
        quirks=Quirks(usage_unasked=True, short_call_ids=True),
    ),
    Provider("groq", "Groq", "https://api.groq.com/openai/v1"),
    Provider("together", "Together", "https://api.together.xyz/v1"),
    Provider("deepseek", "DeepSeek", "https://api.deepseek.com", quirks=_REPLAYS),
    Provider("cerebras", "Cerebras", "https://api.cerebras.ai/v1"),
    Provider("venice", "Venice", "https://api.venice.ai/api/v1"),
    Provider("huggingface", "Hugging Face", "https://router.huggingface.co/v1"),
    Provider("nvidia", "NVIDIA", "https://integrate.api.nvidia.com/v1"),
    Provider("zai", "Z.AI", "https://api.z.ai/api/paas/v4"),
    Provider("kilocode", "Kilo Gateway", "https://api.kilo.ai/api/gateway"),
    Provider("vercel-ai-gateway", "Vercel AI Gateway", "https://ai-gateway.vercel.sh/v1"),
    Provider("qianfan", "Qianfan", "https://qianfan.baidubce.com/v2"),
    Provider(EMBEDDED, "Embedded", "", kind="local"),
)


def known_providers(environment: Mapping[str, str]) -> list[Provider]:
    """The built-in providers, with the default addresses that the environment names."""
    urls = {}
    for provider_id, variable, suffix in (("lmstudio", "LM_STUDIO_URL", "/v1"),):
        try:
            if url := clean_url(environment.get(variable)):
                urls[provider_id] = url.removesuffix(suffix) + suffix
        except Refusal as refusal:
            raise StartError(f"{variable}: {refusal.message.partition(': ')[2]}") from None
    return [replace(provider, base_url=urls.get(provider.id, provider.base_url)) for provider in BUILT_IN]
