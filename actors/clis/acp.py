"""The driver for every CLI that speaks the Agent Client Protocol: its checks, its session and its models."""

from collections.abc import Hashable

import trio
from msgspec.structs import replace

from actors.clis.acp_answer import Answer
from actors.clis.acp_link import Link
from actors.clis.driver import Driver, Host, Launch
from eyas.clis import gateway_models, homes
from eyas.clis.acp import wire
from eyas.clis.acp.profile import AcpProfile
from eyas.clis.acp.wire import Json, Option, at, option
from eyas.clis.profile import SERVER, IsolationError
from eyas.conversations.blocks import Image, Text
from eyas.conversations.outcome import StopReason
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelFacts
from eyas.providers.reasoning import Reasoning
from eyas.providers.registry import default_model_id

# A list of tools that comes later than this is still checked, but the prompt does not wait for it.
TOOLS_TIMEOUT = 2.0
MAX_REMEMBERED = 256

_passed: set[Hashable] = set()


class Acp(Driver):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        assert isinstance(launch.profile, AcpProfile)
        self._profile = launch.profile
        self._link = Link(launch, launch.profile)
        self._session: Json = {}

    async def get_ready(self) -> None:
        launch, profile, link = self.launch, self._profile, self._link
        files = {"readTextFile": True, "writeTextFile": True}
        hello = {"protocolVersion": wire.VERSION, "clientCapabilities": {"fs": files, "terminal": False}}
        # It starts up meanwhile. Nothing that the inspection looks for runs before a session does.
        asked = await link.send("initialize", hello)
        await self._inspect()
        if (version := (await link.result(asked)).get("protocolVersion")) != wire.VERSION:
            detail = f"{profile.name} speaks version {str(version)[:20]} of its protocol, and EYAS {wire.VERSION}."
            raise ProviderError("other", "cli_protocol", detail)
        wanted = {"cwd": str(launch.folder), "mcpServers": self._servers(), "_meta": profile.session_meta(launch.plan)}
        self._session = await link.call("session/new", wanted)
        link.session_id = str(self._session["sessionId"])
        link.check_mode(at(self._session, "modes").get("currentModeId"))
        link.take_options(self._session)
        with trio.move_on_after(TOOLS_TIMEOUT):
            while profile.announces_tools and not link.has_named_tools:
                await link.pass_over(await link.receive())
        await self._choose_model()
        await self._choose_effort()

    async def _inspect(self) -> None:
        launch, profile = self.launch, self._profile
        # A CLI looks above an empty working folder too, where the user's home may be.
        plan = replace(launch.plan, folders=launch.plan.folders or (launch.folder,))
        failed = [] if launch.is_confined else await trio.to_thread.run_sync(profile.unhidden, plan)
        key = await trio.to_thread.run_sync(profile.inspection_key, launch.site, launch.run)
        if profile.inspection and key not in _passed:
            status, report = await launch.ask(profile.inspection)
            if status:
                await self._require_running()
            failed += await trio.to_thread.run_sync(profile.inspected, status, report, launch.run)
        if failed:
            raise IsolationError(*failed)
        if key is not None and len(_passed) < MAX_REMEMBERED:
            _passed.add(key)

    async def _require_running(self) -> None:
        """A program that cannot run at all, as on too old a Node.js, has not failed a check."""
        launch = self.launch
        status, _ = await launch.ask(["--version"])
        if status:
            *interpreter, _ = launch.site.binary.command
            hint = f" It runs on {interpreter[0]}, which may be too old for it." if interpreter else ""
            said = await trio.to_thread.run_sync(homes.last_words, launch.run)
            detail = f"{launch.profile.name} fails even to tell its version.{hint}\n\n{said}"
            raise ProviderError("other", "cli_not_started", detail.strip())

    def _servers(self) -> list[Json]:
        if (bridge := self.launch.bridge) is None:
            return []
        headers = [{"name": "Authorization", "value": f"Bearer {bridge.secret}"}]
        return [{"type": "http", "name": SERVER, "url": bridge.url, "headers": headers}]

    async def _choose_model(self) -> None:
        if (model := self.launch.plan.model) is None:
            return
        value, models = self._profile.model_value(self.launch.site, model), self._option("model")
        if models and models.current != value and value in models.offered:
            await self._set(models, value)
        if (models := self._option("model")) is None or models.current != value:
            instead = f" (the session would run {self._profile.model_id(models.current)})" if models else ""
            detail = f"{self._profile.name} does not offer {model}{instead}. Pick another model or refresh the list."
            raise ProviderError("rejected", "cli_model_not_offered", detail)

    async def _choose_effort(self) -> None:
        effort = self._option("thought_level")
        if effort and (value := wire.effort_value(effort, self.launch.plan.effort)):
            try:
                await self._set(effort, value)
            except ProviderError as error:
                # Where it only refuses the level, it runs at its own, which is what the turn records.
                if error.code not in ("provider_error", "provider_rejected"):
                    raise

    def _option(self, category: str) -> Option | None:
        return option(self._link.options, category)

    async def _set(self, setting: Option, value: str) -> None:
        change = {"sessionId": self._link.session_id, "configId": setting.id, "value": value}
        self._link.take_options(await self._link.call("session/set_config_option", change))

    async def models(self) -> dict[str, ModelFacts]:
        profile, site = self._profile, self.launch.site
        if url := await trio.to_thread.run_sync(profile.gateway, site):
            listed = await gateway_models.listed(self.launch.http, site, url)
            await trio.to_thread.run_sync(gateway_models.remember, site, url, listed)
            # Each is configured as the session's was, so they all offer what that one does.
            models = {name: replace(facts, reasoning=self._reasoning()) for name, facts in listed.items()}
            default = next(iter(models), None)
        else:
            default = profile.model_id(chosen.current) if (chosen := self._option("model")) else None
            models = await self._offered(chosen) if chosen else {}
        models = {
            name: replace(facts, price=facts.price or profile.price(site, name)) for name, facts in models.items()
        }
        if default not in models:
            return models
        row = replace(models[default], name=f"{profile.name} (Default)", runs=default)
        return {default_model_id(profile.id): row, **models}

    async def _offered(self, models: Option) -> dict[str, ModelFacts]:
        known = await trio.to_thread.run_sync(self._profile.known_models, self.launch.site, self._session)
        offered = {}
        for value, name in models.offered.items():
            facts = known.get(model := self._profile.model_id(value), ModelFacts())
            if facts.reasoning is None:
                # A session tells the levels of its current model only.
                await self._set(models, value)
                facts = replace(facts, reasoning=self._reasoning())
            offered[model] = replace(facts, name=name)
        return offered

    def _reasoning(self) -> Reasoning:
        effort = self._option("thought_level")
        return wire.reasoning_of(effort.offered, None) if effort else Reasoning()

    async def answer(self, prompt: list[Text | Image], host: Host) -> StopReason:
        return await Answer(self.launch, self._profile, self._link, host).run(prompt)

    async def interrupt(self) -> None:
        await self._link.notify("session/cancel", {"sessionId": self._link.session_id})


DRIVER = Acp
