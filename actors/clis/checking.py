"""What can be learnt of a CLI without a model call: its version, its models, and whether it runs isolated."""

import os
import re
from contextlib import suppress

import trio
from msgspec.structs import replace

from actors.clis import session
from actors.clis.session import Session, site_of
from actors.context import Context
from actors.processes import SpawnFailed
from actors.runtime.cell import current_cell
from eyas.clis import binaries, proofs
from eyas.clis.binaries import NoBinary
from eyas.clis.profile import Plan, Setup, Site, profile_of
from eyas.clis.views import FailedCheck, HostCli, IsolationView, Runtime
from eyas.isolation import sandbox
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelFacts

LISTING_TIMEOUT = 60.0
VERSION_TIMEOUT = 20.0


async def list_models(context: Context, provider_id: str) -> dict[str, ModelFacts]:
    """It runs every check on the way. Raises ProviderError."""
    try:
        return await _list_models(context, provider_id)
    except ProviderError as error:
        if not error.passing:
            raise
    return await _list_models(context, provider_id)


async def _list_models(context: Context, provider_id: str) -> dict[str, ModelFacts]:
    owner, opened = current_cell.get(), Session(context, Plan(provider_id=provider_id))
    assert owner is not None
    try:
        await opened.open(owner)
        with opened.watched(), trio.move_on_after(LISTING_TIMEOUT):
            return await opened.driver.models()
    finally:
        await opened.close()
    raise ProviderError("timeout", "provider_timeout", f"No model list within {LISTING_TIMEOUT:.0f} s.")


async def version_of(context: Context, provider_id: str, site: Site) -> str | None:
    known, key, plan = context.clis.versions, (site.binary.path, site.binary.stamp), Plan(provider_id=provider_id)
    if key not in known:
        confined = (await sandbox.status()).status == "active"
        with trio.move_on_after(VERSION_TIMEOUT), suppress(ProviderError, SpawnFailed, OSError):
            async with session.prepared(context, site, plan, Setup(arguments=()), confined=confined) as drawn:
                found = re.search(rb"\d+\.\d+\.\d+", (await session.ask(drawn, ["--version"]))[1])
                known[key] = found[0].decode() if found else None
    return known.get(key)


async def isolation_view(context: Context, provider_id: str) -> IsolationView:
    profile, standing = profile_of(provider_id), context.clis.standing(provider_id)
    status, signed_in, host_cli, version = standing.status, None, None, None
    try:
        site = await site_of(context, profile)
    except NoBinary as missing:
        runtime = Runtime(available=False, error=missing.reason)
    else:
        binary, expected = site.binary, next(iter(profile.tested_versions), None)
        version = await version_of(context, provider_id, site)
        skew = version is not None and version not in profile.tested_versions
        runtime = Runtime(True, None, binary.path, version, binary.source, expected, skew)
        signed_in = await trio.to_thread.run_sync(profile.signed_in, site)
        status = status if signed_in or status == "violation" else "auth-required"
        other = await trio.to_thread.run_sync(binaries.on_path, profile, os.environ)
        if other and other.path != binary.path:
            # The override says that this one is not to run, not even for its version.
            host_cli = HostCli(other.path, context.clis.versions.get((other.path, other.stamp)))
    proof = await trio.to_thread.run_sync(proofs.proof_of, context.home, profile, version)
    return IsolationView(
        provider_id=provider_id,
        status=status,
        start_error=standing.start_error if status == "cannot-start" else None,
        checks=[FailedCheck(failed.check, failed.detail) for failed in standing.failed],
        checked_at=standing.checked_at,
        runtime=runtime,
        host_cli=host_cli,
        signed_in=signed_in,
        proof=proof if runtime.available else replace(proof, drift=None),
        can_verify=runtime.available and context.directory.entry(provider_id).enabled and profile.protocol != "claude",
        package=profile.package,
        override_variable=profile.override_variable,
    )
