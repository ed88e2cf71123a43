"""Checks of each coding CLI: its program, whether its isolation is proven, and its home."""

import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from eyas.clis import binaries, homes, proofs
from eyas.clis.binaries import NoBinary
from eyas.clis.profile import Binary, Profile, profile_of
from eyas.doctor.basics import closing, is_open_to_others
from eyas.doctor.findings import Finding, Installation
from eyas.isolation.environment import allowed_environment
from eyas.isolation.running import running
from eyas.providers.registry import BUILT_IN

VERSION_TIMEOUT = 20.0
MAX_VERSION_BYTES = 2**16
_STILL_CHECKED = "EYAS still checks every session when it starts."


def profiles() -> list[Profile]:
    return [profile_of(provider.id) for provider in BUILT_IN if provider.kind == "cli"]


def coding_clis(installation: Installation) -> Iterator[Finding]:
    def examine(profile: Profile) -> list[Finding]:
        return [*_program(installation, profile), *_home(installation, profile)]

    # Some take seconds to tell their version.
    with ThreadPoolExecutor() as threads:
        for findings in threads.map(examine, profiles()):
            yield from findings


def version_of(installation: Installation, binary: Binary) -> str | None:
    if binary.path not in installation.versions:
        with tempfile.TemporaryDirectory(prefix="eyas-doctor-") as home:
            environment = {**allowed_environment(), "HOME": home, "TMPDIR": home}
            with running([*binary.command, "--version"], environment, Path(home), VERSION_TIMEOUT) as process:
                assert process.stdin and process.stdout
                process.stdin.close()
                found = re.search(rb"\d+\.\d+\.\d+", process.stdout.read(MAX_VERSION_BYTES))
        installation.versions[binary.path] = found[0].decode() if found else None
    return installation.versions[binary.path]


def _program(installation: Installation, profile: Profile) -> Iterator[Finding]:
    found, environment = partial(Finding, f"{profile.id}.binary", profile.name), installation.environment
    variable = profile.override_variable
    try:
        binary = binaries.find(profile, environment)
    except NoBinary as missing:
        if missing.reason == "override-invalid":
            problem = f"{variable} is {environment[variable]!r}, which is not the absolute path of an executable file."
            yield found("failure", problem, "Correct it or unset it: EYAS does not fall back to PATH.")
        else:
            looked = f"{variable} is not set, and no `{profile.binary}` is on PATH ({environment.get('PATH', '')})."
            yield found("ok", f"Not installed: {looked}", f"To use it, run `npm install -g {profile.package}`.")
        return
    version = version_of(installation, binary)
    how = f"named by {variable}" if binary.source == "override" else f"found as `{profile.binary}` on PATH"
    other = binaries.on_path(profile, environment)
    unused = f" The one on PATH, {other.path}, is not used." if other and other.path != binary.path else ""
    yield found("ok", f"Version {version or 'unknown'} at {binary.path}, {how}.{unused}")
    yield _isolation(installation, profile, binary, version)


def _isolation(installation: Installation, profile: Profile, binary: Binary, version: str | None) -> Finding:
    found = partial(Finding, f"{profile.id}.isolation", f"{profile.name} isolation")
    proof = proofs.proof_of(installation.home, profile, version)
    if version is None:
        remedy = f"See that `{' '.join(binary.command)} --version` works."
        return found("warning", f"Not proven, as it reports no version. {_STILL_CHECKED}", remedy)
    if proof.fired:
        return found("failure", f"The proof failed on {version}: {', '.join(proof.fired)}.", stop_using(profile))
    if proof.drift == "match":
        how = f"{proof.verified_at[:10]}, on this installation" if proof.verified_at else "by the tests of this release"
        return found("ok", f"Proven on this version ({how}).")
    last = f"Last proven on {proof.version}, not on {version}." if proof.version else "Never proven."
    return found("warning", f"{last} {_STILL_CHECKED}", "Run `eyas doctor --prove`.")


def stop_using(profile: Profile) -> str:
    tested = next(iter(profile.tested_versions), "latest")
    return f"Switch it off under Providers until a proof passes. EYAS is tested with {profile.package}@{tested}."


def _home(installation: Installation, profile: Profile) -> Iterator[Finding]:
    found = partial(Finding, f"{profile.id}.home", f"{profile.name} home")
    home = homes.home_of(installation.home, profile.id)
    # The data folder's own check reports one that cannot be looked into.
    with suppress(OSError):
        if unfit := homes.unfit_folder(home):
            problem = f"{unfit} is a link or no folder, so EYAS refuses to run this CLI."
            yield found("failure", problem, "Remove it. The next run creates it again.")
        elif not home.exists():
            yield found("ok", f"The first run creates {home}.")
        elif is_open_to_others(home):
            yield found("warning", f"{home} is open to other users, and holds the CLI's sign-in.", closing(home))
        else:
            yield found("ok", f"{home} is private.")
