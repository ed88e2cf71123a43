"""A CLI's own login command as a job, and the other ways in which its sign-in changes."""

from contextlib import suppress

import trio
from msgspec.structs import replace

from actors.clis import session
from actors.context import Context
from actors.jobs import StoppableJob, once, start_job, unique
from actors.processes import SpawnFailed, owned_process
from actors.refresh import refresh_models
from actors.runtime import Exit
from eyas.clis import homes, sign_in, sign_in_files
from eyas.clis.binaries import NoBinary
from eyas.clis.profile import Plan, Site, profile_of
from eyas.clis.sign_in import DeviceProfile
from eyas.clis.sign_in_views import SignInSession, SignInState, SignInView
from eyas.conversations.announcements import ProvidersChanged
from eyas.errors import Refusal, invalid, not_found
from eyas.isolation import sandbox
from eyas.providers.failures import ProviderError
from eyas.providers.settings import ProviderPatch
from eyas.record import timestamp

LIFETIME = 15 * 60.0
KEPT_BYTES = 2**16
MODELS_TIMEOUT = 20.0


class DeviceSignIn(StoppableJob):
    kind = "sign-in"

    def __init__(self, context: Context, profile: DeviceProfile, site: Site) -> None:
        super().__init__()
        self._context, self._profile, self._site = context, profile, site
        self.session = SignInSession("pending", timestamp(LIFETIME))

    async def run(self) -> None:
        state, error = await self._outcome()
        self._end(state, error)
        if state == "succeeded":
            await _read_models(self._context, self._profile)

    async def close(self, exit: Exit) -> None:
        self._end("cancelled")

    def _end(self, state: SignInState, error: str | None = None) -> None:
        if not self.ended.is_set():
            self._show(SignInSession(state, self.session.expires_at, error=error))
            self.ended.set()

    async def _outcome(self) -> tuple[SignInState, str | None]:
        try:
            with trio.move_on_after(LIFETIME):
                if (last_line := await self._log_in()) is None:
                    return "succeeded", None
                return "expired" if "expired" in last_line.lower() else "failed", last_line
        except (ProviderError, SpawnFailed, OSError) as error:
            return "failed", error.detail if isinstance(error, ProviderError) else str(error)
        return "expired", None

    async def _log_in(self) -> str | None:
        """The CLI's last words, unless it has signed in."""
        profile, site = self._profile, self._site
        confined = (await sandbox.status()).status == "active"
        plan, setup = Plan(provider_id=profile.id), profile.login(site)
        async with session.prepared(self._context, site, plan, setup, confined=confined) as drawn:
            command, output = drawn.command(setup.arguments, log="/dev/stdout"), b""
            async with owned_process(self.cell, command, drawn.environment) as process:
                assert process.stdout
                async for data in process.stdout:
                    said = sign_in.said(output := (output + data)[-KEPT_BYTES:])
                    raw = None if said.link else said.text or None
                    self._show(replace(self.session, verification_url=said.link, user_code=said.code, raw_prompt=raw))
                status = await process.wait()
            last_line = sign_in.said(output + b"\n").last_line or f"{profile.name} ended with status {status}."
            if status != 0:
                return last_line
            await trio.to_thread.run_sync(sign_in_files.store, site, profile, drawn.run)
            self._context.clis.forget(profile.id)
            return None if await trio.to_thread.run_sync(profile.has_device_sign_in, site) else last_line

    def _show(self, now: SignInSession) -> None:
        if now != self.session:
            self.session = now
            self._context.hub.publish(None, ProvidersChanged())


def device_profile(context: Context, provider_id: str) -> DeviceProfile:
    is_cli = context.directory.entry(provider_id).provider.kind == "cli"
    if is_cli and isinstance(profile := profile_of(provider_id), DeviceProfile):
        return profile
    raise not_found("sign_in")


async def view(context: Context, profile: DeviceProfile) -> SignInView:
    # Before the disk is read, so that a sign-in never reads as succeeded and signed out at once.
    latest = job.session if (job := context.clis.sign_ins.get(profile.id)) else None
    has_key, by_device = context.directory.entry(profile.id).api_key is not None, False
    with suppress(NoBinary):
        by_device = await trio.to_thread.run_sync(profile.has_device_sign_in, await session.site_of(context, profile))
    return SignInView(
        signed_in=by_device or has_key,
        method="device" if by_device else "apiKey" if has_key else None,
        api_key_supported=profile.takes_api_key,
        api_key_stored=has_key,
        session=latest,
    )


async def start(context: Context, profile: DeviceProfile) -> None:
    """One that is pending goes on, so that a second click does not void a code that is being typed."""
    try:
        site = await session.site_of(context, profile)
    except NoBinary as missing:
        raise Refusal(409, missing.code, missing.detail) from None
    if (earlier := context.clis.sign_ins.get(profile.id)) and not earlier.ended.is_set():
        return
    job = context.clis.sign_ins[profile.id] = DeviceSignIn(context, profile, site)
    await start_job(
        context.jobs, once(unique(f"sign-in/{profile.id}"), job), lambda: context.clis.sign_ins.pop(profile.id)
    )
    context.hub.publish(None, ProvidersChanged())


async def cancel(context: Context, profile: DeviceProfile) -> None:
    if job := context.clis.sign_ins.get(profile.id):
        await job.stop_and_wait()


async def use_key(context: Context, profile: DeviceProfile, patch: ProviderPatch) -> None:
    if not profile.takes_api_key:
        raise invalid("method", f"{profile.name} signs in with a device code.")
    await context.providers.change(lambda old: old.with_settings(profile.id, patch))
    context.clis.forget(profile.id)
    await _read_models(context, profile)


async def sign_out(context: Context, profile: DeviceProfile) -> None:
    await cancel(context, profile)
    context.clis.sign_ins.pop(profile.id, None)
    await trio.to_thread.run_sync(sign_in_files.forget, homes.home_of(context.home, profile.id), profile)
    await context.providers.change(lambda old: old.with_settings(profile.id, ProviderPatch(api_key=None)))
    context.clis.forget(profile.id)
    context.hub.publish(None, ProvidersChanged())


async def _read_models(context: Context, profile: DeviceProfile) -> None:
    with trio.move_on_after(MODELS_TIMEOUT), suppress(Refusal):
        await refresh_models(context, context.directory.entry(profile.id))
