"""Where the CLIs that speak the Agent Client Protocol differ. The defaults are the protocol's own."""

import shutil
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from eyas.clis.acp.wire import Json, text_of
from eyas.clis.profile import Failed, Plan, Profile, Site
from eyas.conversations.outcome import Notice
from eyas.isolation.system import SYSTEM_PATH
from eyas.providers.events import Event
from eyas.providers.models import ModelFacts, Price


class AcpProfile(Profile):
    protocol = "acp"
    # By its own name for a tool: the common name, and the common name of each argument that matters.
    tools: ClassVar[Mapping[str, tuple[str, Mapping[str, str]]]]
    # Its tools that touch nothing, such as the one that keeps its plan.
    bookkeeping: ClassVar[frozenset[str]]
    needs_ripgrep: ClassVar[bool] = True
    # The session modes in which every tool asks.
    asking_modes: ClassVar[frozenset[str]] = frozenset({"default"})
    # When it asks, it has told a call's arguments, or does so in the request.
    asks_with_arguments: ClassVar[bool] = True
    # The arguments of a command that reports on its settings.
    inspection: ClassVar[tuple[str, ...]] = ()
    # It names its tools soon after a session starts.
    announces_tools: ClassVar[bool] = False
    # The request that puts a message into a running answer. Without one, a refusal carries its reason itself.
    steering: ClassVar[str | None] = None
    prompt_meta: ClassVar[Json] = {}
    # Its usage is in files that are complete only once the session is closed.
    records_usage: ClassVar[bool] = False

    def native_here(self) -> frozenset[str]:
        """One that finds no ripgrep would download it into every new HOME."""
        lacks_ripgrep = self.needs_ripgrep and not shutil.which("rg", path=":".join(SYSTEM_PATH))
        return self.native_tools - {"grep", "glob"} if lacks_ripgrep else self.native_tools

    def common_call(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        if name not in self.tools:
            return None
        common, names = self.tools[name]
        call = {ours: arguments[theirs] for theirs, ours in names.items() if arguments.get(theirs) is not None}
        return common, call

    def granted(self, plan: Plan) -> list[str]:
        """By its own names."""
        return [name for name, (common, _) in self.tools.items() if common in plan.native]

    def is_bridged(self, name: str, arguments: Json) -> bool:
        return name.startswith(self.bridged_name.format(""))

    def tool_name(self, call: Json) -> str:
        """From the first that is heard of a call."""
        return str(call.get("title") or "")

    def arguments(self, call: Json) -> Json | None:
        """None where this update does not have all of them."""
        return found if isinstance(found := call.get("rawInput"), dict) and found else None

    def output(self, call: Json) -> str:
        return text_of(call.get("content")) or (raw if isinstance(raw := call.get("rawOutput"), str) else "")

    def plan_in(self, name: str, arguments: Json) -> object:
        """The entries, where it sends no plan besides this call."""
        return None

    def inspected(self, status: int, report: bytes, run: Path) -> list[Failed]:
        return []

    def inspection_key(self, site: Site, run: Path) -> Hashable | None:
        """An inspection that has passed is not repeated under the same key."""
        return None

    def unhidden(self, plan: Plan) -> list[Failed]:
        """What it would take from the folders, on a host with no sandbox to cover that."""
        return []

    def session_meta(self, plan: Plan) -> Json:
        return {}

    def foreign_tools(self, update: Json, plan: Plan) -> list[str] | None:
        """Those of its tools that should have been withheld. None where the update names no tools."""
        return None

    def model_value(self, site: Site, model: str) -> str:
        """A model's id, as the session's option spells it."""
        return model

    def model_id(self, value: str) -> str:
        return value

    def known_models(self, site: Site, session: Json) -> dict[str, ModelFacts]:
        """What is known of its models besides the session's options."""
        return {}

    def price(self, site: Site, model: str) -> Price | None:
        """For an estimate, where it reports no cost."""
        return None

    def gateway(self, site: Site) -> str | None:
        """The address whose models EYAS has to list, because the CLI does not."""
        return None

    def own_words(self, chunk: Json) -> Notice | None:
        """For text that is the CLI's and not the model's: what to note of it, which may be nothing (`{}`)."""
        return None

    def events_in(self, params: Json, so_far: Json) -> tuple[list[Event], Notice | None]:
        """Of a notification of its own. `so_far` is kept for the length of an answer."""
        return [], None

    def usage(self, result: Json, run: Path) -> list[Event]:
        return []
