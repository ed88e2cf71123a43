"""One CLI process, from its empty HOME to the removal of that. It has no task, so one actor can hand it to another."""

import importlib
import logging
import os
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial

import msgspec
import trio
from msgspec.structs import replace

from actors.clis import bridge
from actors.clis.driver import Driver, Launch
from actors.clis.pipe import LinePipe
from actors.clis.table import Standing, Status
from actors.context import Context
from actors.processes import SpawnFailed, owned_process
from actors.runtime import Cell
from eyas.clis import binaries, blueprint, homes
from eyas.clis.blueprint import Blueprint
from eyas.clis.profile import Failed, IsolationError, Plan, Profile, Setup, Site, profile_of
from eyas.conversations.announcements import ProvidersChanged
from eyas.conversations.outcome import TurnError
from eyas.folders.reach import Reach
from eyas.isolation import sandbox
from eyas.providers.failures import ProviderError
from eyas.record import timestamp

READY_TIMEOUT = 120.0
SYNC_EVERY = 1.0
MAX_ASKED_BYTES = 8 * 2**20
# What reading a message of an unexpected shape raises.
_MISREAD = (LookupError, TypeError, AttributeError, ValueError, msgspec.ValidationError)
_FAILED_STARTS = ("cli_not_started", "cli_exited", "cli_protocol", "cli_start_timeout", "cli_too_old")
_SECRET = re.compile(r"(?:KEY|KEY_ID|TOKEN|TOKEN_BEDROCK|PASSWORD|HEADERS)$")

log = logging.getLogger(__name__)


async def site_of(context: Context, profile: Profile) -> Site:
    """Raises NoBinary."""
    entry = context.directory.entry(profile.id)
    return Site(
        binary=await trio.to_thread.run_sync(binaries.find, profile, os.environ),
        home=homes.home_of(context.home, profile.id),
        host_home=context.places.user_home,
        host_environment=os.environ,
        base_url=entry.settings.base_url,
        api_key=entry.api_key,
    )


async def is_confined(context: Context, plan: Plan) -> bool:
    """Raises ProviderError where it has to be, and cannot."""
    found = await sandbox.status()
    if found.status != "active" and plan.has_tools and context.config.security.cli_sandbox == "required":
        detail = f"security.cliSandbox is `required`, and this server has no sandbox ({found.reason})."
        name = profile_of(plan.provider_id).name
        raise ProviderError("isolation", "cli_sandbox_required", f"{name} was not started: {detail}")
    return found.status == "active"


class Session:
    blueprint: Blueprint
    pipe: LinePipe
    process: trio.Process
    driver: Driver

    def __init__(self, context: Context, plan: Plan) -> None:
        self._context, self.plan, self.profile = context, plan, profile_of(plan.provider_id)
        self._held = AsyncExitStack()
        self._synced: list[homes.Synced] = []
        self.bridge: bridge.ToolBridge | None = None
        self.pid: int | None = None

    async def open(self, owner: Cell) -> None:
        """Raises ProviderError. It has to be closed however this ends."""
        try:
            await self._open(owner)
        except ProviderError as error:
            if error.code in _FAILED_STARTS:
                code = "cli_not_started" if error.code == "cli_exited" else error.code
                self._record("cannot-start", start_error=replace(error.as_turn_error(), code=code))
            raise

    async def _open(self, owner: Cell) -> None:
        context, profile = self._context, self.profile
        with self.watched(), trio.move_on_after(READY_TIMEOUT):
            site = await site_of(context, profile)
            confined = await is_confined(context, self.plan)
            if not await trio.to_thread.run_sync(profile.signed_in, site):
                raise profile.not_signed_in()
            self.blueprint = drawn = await self._held.enter_async_context(
                prepared(context, site, self.plan, confined=confined)
            )
            self._synced = [homes.Synced(drawn.run / name, outside) for name, outside in drawn.setup.synced.items()]
            await self.sync()
            self._held.push_async_callback(self.sync)
            self.process = await self._held.enter_async_context(
                owned_process(owner, drawn.command(drawn.setup.arguments), drawn.environment)
            )
            self.pid = owner.pid
            self.pipe = LinePipe(profile.name, self.process, partial(homes.last_words, drawn.run))
            if self.plan.bridged:
                self.bridge = self._held.enter_context(bridge.opened(context.clis, self.plan.bridged))
            self.driver = importlib.import_module(f"actors.clis.{profile.protocol}").DRIVER(self._launch(site))
            await self.driver.get_ready()
            return self._record("verified")
        raise ProviderError("timeout", "cli_start_timeout", f"{profile.name} was not ready in {READY_TIMEOUT:.0f} s.")

    async def close(self) -> None:
        with trio.CancelScope(shield=True):
            await self._held.aclose()

    async def is_as_new(self) -> bool:
        """Whether a process started now would get the same program, settings and sandbox."""
        context, profile, old = self._context, self.profile, self.blueprint
        try:
            site, confined = await site_of(context, profile), await is_confined(context, self.plan)
            draw = partial(blueprint.draw, profile, site, self.plan, old.run, context.places, confined=confined)
            is_same = await trio.to_thread.run_sync(lambda: profile.signed_in(site) and draw() == old)
        except (ProviderError, OSError):
            return False
        await self.sync()
        return is_same and self.process.poll() is None

    async def sync(self) -> None:
        for synced in self._synced:
            await trio.to_thread.run_sync(synced.sync)

    async def keep_synced(self) -> None:
        while self._synced:
            await trio.sleep(SYNC_EVERY)
            await self.sync()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Turns whatever a driver raises into one ProviderError, and keeps what that says of the CLI."""
        try:
            yield
        except (Exception, BaseExceptionGroup) as raised:
            # A task may fail just as the session is killed. The kill then comes again, at the next await.
            if not (errors := list(_errors_in(raised))):
                raise
            error = self._explained(errors)
            if isinstance(error, IsolationError):
                self._record("violation", error.failed)
                log.warning("cli_isolation_failed", extra={"provider": self.profile.id, "checks": error.detail})
            elif isinstance(error, ProviderError) and error.code == "cliSignIn":
                self._record("auth-required")
            raise error from error.__cause__

    def _explained(self, errors: list[Exception]) -> Exception:
        name = self.profile.name
        error = min(errors, key=lambda one: (not isinstance(one, IsolationError), not isinstance(one, ProviderError)))
        if isinstance(error, SpawnFailed | OSError):
            return ProviderError("other", "cli_not_started", f"{name} could not be started: {error}")
        if isinstance(error, _MISREAD):
            log.warning("cli_misread", exc_info=error, extra={"provider": self.profile.id})
            return ProviderError("other", "cli_protocol", f"{name} sent a message that EYAS cannot read.")
        if isinstance(error, ProviderError):
            for secret in sorted(self._secrets(), key=len, reverse=True):
                error = error.without(secret)
        return error

    def _secrets(self) -> Iterator[str]:
        yield self._context.directory.entry(self.profile.id).api_key or ""
        yield from (token for synced in self._synced for token in synced.tokens())
        if hasattr(self, "blueprint"):
            yield from (value for name, value in self.blueprint.setup.environment.items() if _SECRET.search(name))

    def _launch(self, site: Site) -> Launch:
        drawn = self.blueprint
        return Launch(
            profile=self.profile,
            site=site,
            plan=self.plan,
            run=drawn.run,
            folder=drawn.folder,
            is_confined=drawn.policy is not None,
            reach=Reach(self._context.places, self.plan.folders),
            http=self._context.http,
            pipe=self.pipe,
            bridge=self.bridge,
            ask=partial(ask, drawn),
        )

    def _record(self, status: Status, failed: tuple[Failed, ...] = (), start_error: TurnError | None = None) -> None:
        clis = self._context.clis
        before = clis.standing(self.profile.id)
        clis.standings[self.profile.id] = Standing(status, failed, timestamp(), start_error)
        if before.status != status:
            self._context.hub.publish(None, ProvidersChanged())


@asynccontextmanager
async def prepared(
    context: Context, site: Site, plan: Plan, setup: Setup | None = None, *, confined: bool
) -> AsyncIterator[Blueprint]:
    """A furnished HOME for the length of a block. With a `setup`, it is for another command than a session."""
    run = homes.new_run(site.home)
    context.clis.runs.add(run)

    def furnish() -> Blueprint:
        chosen = setup or profile_of(plan.provider_id).setup(site, plan, run)
        homes.furnish(run, chosen)
        return blueprint.for_setup(chosen, site, plan, run, context.places, confined=confined)

    try:
        yield await trio.to_thread.run_sync(furnish)
    finally:
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(homes.remove_run, run)
        context.clis.runs.discard(run)


async def ask(drawn: Blueprint, arguments: Sequence[str]) -> tuple[int, bytes]:
    """The status and the stdout of one short command."""
    # Its pid is not to take the place of the session's in the tree.
    unlisted = Cell("ask", None, mailbox=1, shutdown=0)
    async with owned_process(unlisted, drawn.command(arguments), drawn.environment) as process:
        assert process.stdin and process.stdout
        await process.stdin.aclose()
        output = bytearray()
        async for data in process.stdout:
            output += data
            if len(output) > MAX_ASKED_BYTES:
                return 1, b""
        return await process.wait(), bytes(output)


def _errors_in(raised: BaseException) -> Iterator[Exception]:
    if isinstance(raised, BaseExceptionGroup):
        for inner in raised.exceptions:
            yield from _errors_in(inner)
    elif isinstance(raised, Exception):
        yield raised
