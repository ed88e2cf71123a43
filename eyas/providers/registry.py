"""The providers that EYAS knows. Each is a record: how one departs from its protocol is data."""

import ipaddress
from collections.abc import Mapping
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from eyas.errors import Refusal, StartError
from eyas.providers.settings import Protocol, clean_url

Kind: TypeAlias = Literal["api", "local", "cli"]

EMBEDDED = "embedded"


class Quirks(Struct, frozen=True, kw_only=True):
    # It refuses `stream_options`, and reports usage unasked.
    usage_unasked: bool = False
    # Its output count leaves the reasoning tokens out.
    reasoning_counted_apart: bool = False
    # The field in which it wants its own reasoning back beside a tool call.
    reasoning_replay: Literal["reasoning_content", "reasoning_details"] | None = None
    # It takes only call ids of nine letters or digits.
    short_call_ids: bool = False
    # It refuses a user's message right after a tool's result.
    assistant_follows_results: bool = False
    # "reasoning" is OpenRouter's one control for every model that its list marks as a reasoner.
    effort_field: Literal["reasoning_effort", "reasoning"] = "reasoning_effort"
    # Its model list has prices in OpenRouter's form. Others use the same words for other units.
    lists_prices: bool = False
    # It has a model list of its own.
    is_lm_studio: bool = False
    # It takes Anthropic's cache marks, which an imitator may refuse.
    prompt_caching: bool = False
    key_as_bearer_too: bool = False
    # It lists its models only in OpenAI's style, at this path in place of "/anthropic".
    openai_models_path: str | None = None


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
_OPENROUTER = Quirks(reasoning_replay="reasoning_details", effort_field="reasoning", lists_prices=True)
_MISTRAL = Quirks(usage_unasked=True, short_call_ids=True, assistant_follows_results=True)
_SYNTHETIC = Quirks(key_as_bearer_too=True, openai_models_path="/openai/v1/models")
_XIAOMI = Quirks(key_as_bearer_too=True, openai_models_path="/v1/models", reasoning_replay="reasoning_content")

# Without a default of the user's, the first that can answer does. So the embedded model comes last.
BUILT_IN = (
    Provider("anthropic", "Anthropic", "https://api.anthropic.com", "anthropic", quirks=Quirks(prompt_caching=True)),
    Provider("openai", "OpenAI", "https://api.openai.com/v1", "responses"),
    Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", quirks=_OPENROUTER),
    Provider("gemini", "Gemini", "https://generativelanguage.googleapis.com", "gemini"),
    Provider("kimi", "Kimi", "https://api.moonshot.ai/v1", quirks=_REPLAYS),
    Provider("ollama", "Ollama", "http://localhost:11434", "ollama", kind="local"),
    Provider("lmstudio", "LM Studio", "http://localhost:1234/v1", kind="local", quirks=Quirks(is_lm_studio=True)),
    Provider("vllm", "vLLM", "http://localhost:8000/v1", kind="local"),
    Provider("xai", "xAI", "https://api.x.ai/v1", quirks=Quirks(reasoning_counted_apart=True)),
    Provider("mistral", "Mistral", "https://api.mistral.ai/v1", quirks=_MISTRAL),
    Provider("groq", "Groq", "https://api.groq.com/openai/v1"),
    Provider("together", "Together", "https://api.together.xyz/v1"),
    Provider("deepseek", "DeepSeek", "https://api.deepseek.com", quirks=_REPLAYS),
    Provider("cerebras", "Cerebras", "https://api.cerebras.ai/v1"),
    Provider("venice", "Venice", "https://api.venice.ai/api/v1"),
    Provider("huggingface", "Hugging Face", "https://router.huggingface.co/v1"),
    Provider("nvidia", "NVIDIA", "https://integrate.api.nvidia.com/v1"),
    Provider("zai", "Z.AI", "https://api.z.ai/api/paas/v4"),
    Provider("kilocode", "Kilo Gateway", "https://api.kilo.ai/api/gateway", quirks=Quirks(lists_prices=True)),
    Provider("vercel-ai-gateway", "Vercel AI Gateway", "https://ai-gateway.vercel.sh/v1"),
    Provider("qianfan", "Qianfan", "https://qianfan.baidubce.com/v2"),
    Provider("minimax", "MiniMax", "https://api.minimax.io/anthropic", "anthropic"),
    Provider("synthetic", "Synthetic", "https://api.synthetic.new/anthropic", "anthropic", quirks=_SYNTHETIC),
    Provider("xiaomi", "Xiaomi MiMo", "https://api.xiaomimimo.com/anthropic", "anthropic", quirks=_XIAOMI),
    Provider("claude-code", "Claude Code CLI", "", "anthropic", kind="cli"),
    Provider("grok-cli", "Grok CLI", "", "responses", kind="cli"),
    Provider("kimi-cli", "Kimi Code CLI", "", kind="cli"),
    Provider("opencode", "OpenCode", "", kind="cli"),
    Provider(EMBEDDED, "Embedded", "", kind="local"),
)


def default_model_id(provider_id: str) -> str:
    """The row of a CLI that runs whatever the CLI itself would choose."""
    return f"{provider_id}-default"


def known_providers(environment: Mapping[str, str]) -> list[Provider]:
    """The built-in providers, with the default addresses that the environment names."""
    urls = {}
    for provider_id, variable, read in (("lmstudio", "LM_STUDIO_URL", _lm_studio), ("ollama", "OLLAMA_HOST", _ollama)):
        try:
            if url := read(environment.get(variable, "")):
                urls[provider_id] = url
        except Refusal as refusal:
            raise StartError(f"{variable}: {refusal.message.partition(': ')[2]}") from None
    return [replace(provider, base_url=urls.get(provider.id, provider.base_url)) for provider in BUILT_IN]


def _lm_studio(value: str) -> str | None:
    url = clean_url(value)
    return url and url.removesuffix("/v1") + "/v1"


def _ollama(value: str) -> str | None:
    """As Ollama reads it: any part may be left out. The same variable tells its server where to listen."""
    if not (value := value.strip(" \t\r\n\"'")):
        return None
    scheme, _, rest = value.rpartition("://")
    place, slash, path = rest.partition("/")
    host, colon, port = place.rpartition(":")
    if not colon or (":" in host and not host.endswith("]")):
        host, port = place, ""
    try:
        address = ipaddress.ip_address(host.strip("[]") or "127.0.0.1")
    except ValueError:
        if host == "ollama.com" and not (scheme or port):
            scheme = "https"
    else:
        host = str(address) if not address.is_unspecified else "127.0.0.1" if address.version == 4 else "::1"
        host = f"[{host}]" if address.version == 6 else host
    port = port or ("" if scheme else "11434")
    return clean_url(f"{scheme or 'http'}://{host}{port and ':'}{port}{slash}{path}")
