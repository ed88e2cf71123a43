"""LM Studio's own model list, which has what its OpenAI-style one lacks."""

from msgspec import Struct

from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import Reasoning, level_of

PATH = "/api/v1/models"


class _Setting(Struct):
    default: str = ""

    def reasoning(self) -> Reasoning:
        """With no levels: it is set in LM Studio, and only shown here."""
        is_switch = self.default in ("on", "off")
        return Reasoning(default=level_of(self.default), control="switch" if is_switch else "named")


class _Capabilities(Struct, frozen=True):
    vision: bool | None = None
    trained_for_tool_use: bool = False
    reasoning: _Setting | None = None


class _Config(Struct):
    context_length: int


class _Instance(Struct):
    config: _Config


class _Listed(Struct):
    key: str
    type: str
    display_name: str | None = None
    loaded_instances: tuple[_Instance, ...] = ()
    capabilities: _Capabilities = _Capabilities()

    def facts(self) -> ModelFacts:
        can = self.capabilities
        return ModelFacts(
            name=self.display_name,
            # A model is seldom loaded with its largest window, so that says nothing.
            context_window=min((one.config.context_length for one in self.loaded_instances), default=None),
            # It prompts other models to call tools too.
            supports_tools=can.trained_for_tool_use or None,
            supports_images=can.vision,
            reasoning=can.reasoning.reasoning() if can.reasoning else None,
        )


class _Listing(Struct):
    models: list[_Listed]


async def list_lm_studio_models(http: HttpClient, request: HttpRequest) -> dict[str, ModelFacts]:
    """The loaded ones first. Empty where there is no such list, as before LM Studio 0.4."""
    try:
        rows = (await http.json(request, _Listing)).models
    except ProviderError:
        return {}
    return {row.key: row.facts() for row in sorted(rows, key=lambda row: not row.loaded_instances) if row.type == "llm"}
