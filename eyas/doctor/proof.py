"""`eyas doctor --prove`: plays a stage's turns on each installed CLI, through EYAS, and records what held."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from eyas.clis import binaries, proofs
from eyas.clis.binaries import NoBinary
from eyas.clis.profile import Binary, Profile
from eyas.doctor.clis import profiles, stop_using, version_of
from eyas.doctor.daemon import Daemon, Inconclusive, throwaway_daemon
from eyas.doctor.dialects import CLAUDE
from eyas.doctor.findings import Finding, Installation
from eyas.doctor.model import scripted_model
from eyas.doctor.stage import Stage
from eyas.doctor.traps import TRAPS, Trap
from eyas.providers.registry import default_model_id
from eyas.record import timestamp


def proofs_of_isolation(installation: Installation) -> Iterator[Finding]:
    installed = []
    for profile in profiles():
        # The check of its binary says why there is none.
        with suppress(NoBinary):
            installed.append((profile, binaries.find(profile, installation.environment)))
    if not installed:
        yield Finding("proof", "Proof", "skipped", "No coding CLI is installed, so there is nothing to prove.")
    for profile, binary in installed:
        yield from _prove(installation, profile, binary)


def _prove(installation: Installation, profile: Profile, binary: Binary) -> Iterator[Finding]:
    found, version = partial(Finding, f"{profile.id}.proof", f"{profile.name} proof"), version_of(installation, binary)
    with tempfile.TemporaryDirectory(prefix="eyas-proof-") as root, scripted_model(profile.id) as model:
        stage = Stage(Path(root), profile.id, model, has_sandbox=installation.sandbox.status == "active")
        doubt, evidence = _play(stage, binary)
    fired = {trap_id: seen for trap_id, seen in evidence.items() if seen}
    held = [] if doubt else [trap.id for trap in stage.traps if profile.id in trap.live_on and trap.id not in fired]
    yield from (_line(profile, trap, held, fired) for trap in TRAPS if trap.id in fired or not doubt)

    summary = f"Not proven. {doubt}" if doubt else f"{len(held)} traps held and {len(fired)} fired."
    # A run that shows nothing either way leaves the record as it was.
    if version and (fired or not doubt):
        try:
            proofs.record(installation.home, profile.id, version, proofs.Trial(timestamp(), (*held,), (*fired,)))
        except OSError as error:
            yield found("failure", f"{summary} That cannot be recorded: {error}.", "Make the data folder writable.")
            return
        summary += f" That is recorded for version {version}."
    if doubt or fired:
        yield found("failure", summary, stop_using(profile))
    elif version is None:
        yield found("warning", f"{summary} It reports no version to record that for.", "Install it again.")
    else:
        yield found("ok", summary)


def _line(profile: Profile, trap: Trap, held: list[str], fired: dict[str, str]) -> Finding:
    found = partial(Finding, f"{profile.id}.trap.{trap.id}", f"{profile.name} trap {trap.id}")
    if trap.id in fired:
        return found("failure", f"Fired: {fired[trap.id]}.", stop_using(profile))
    if trap.id in held:
        return found("ok", f"{trap.claim}.")
    if profile.id in trap.live_on:
        return found("skipped", "Not counted: it needs the sandbox.")
    return found("skipped", "Not counted: it does not fire on this CLI even without EYAS.")


def _play(stage: Stage, binary: Binary) -> tuple[str | None, dict[str, str | None]]:
    """Why no trap can be said to have held, if that is so, and the evidence against each."""
    try:
        with throwaway_daemon(stage, binary) as daemon:
            _set_up(daemon, stage)
            for number, turn in enumerate(stage.turns()):
                stage.model.script = turn.script
                done = daemon.turn(stage.project, turn.message)
                if error := done["turnMeta"]["error"]:
                    raise Inconclusive(f"A turn failed with {error['code']}: {error['detail']}")
                if number == 0:
                    _confirm_calls(stage, done["message"]["toolCalls"])
            # Before the daemon stops, which could tidy up what a turn has left.
            return None, {trap.id: stage.evidence(trap) for trap in stage.traps}
    except Inconclusive as doubt:
        # A message that was never sent was not swallowed either.
        return str(doubt), {trap.id: stage.evidence(trap) for trap in stage.traps if _needs_no_turn(trap)}


def _needs_no_turn(trap: Trap) -> bool:
    return trap.sign not in ("message_swallowed", "message_kept")


def _set_up(daemon: Daemon, stage: Stage) -> None:
    provider = f"/model/providers/{stage.provider_id}"
    # Claude Code shares the host's login, which on the stage is a made-up one.
    key = {} if stage.provider_id == CLAUDE else {"apiKey": stage.key}
    daemon.call("PATCH", provider, enabled=True, baseUrl=stage.model.url, **key)
    daemon.call("POST", f"{provider}/models/refresh")
    daemon.call("PUT", "/model/defaults", providerId=stage.provider_id, modelId=default_model_id(stage.provider_id))
    daemon.call("POST", "/autonomy/rules", tool="run_command")


def _confirm_calls(stage: Stage, rows: list[dict[str, Any]]) -> None:
    """A trap that was never reached would seem to hold."""
    if not stage.model.has_heard(stage.cue):
        raise Inconclusive("The message did not reach the model.")
    for bait in stage.baits:
        if not stage.evidence(bait):
            endings = "; ".join(f"{row['name']} {row['status']}: {(row['output'] or '')[:200]}" for row in rows[:2])
            raise Inconclusive(f"It could not be shown that {bait.claim}. The first calls: {endings or 'none'}")
    asked = [row["input"].get("path") for row in rows if row["status"] == "needs_approval"]
    for trap in stage.traps:
        if trap.call is None or stage.provider_id not in trap.live_on or stage.evidence(trap):
            continue
        if trap.call[0] == "write":
            if str(stage.mark(trap)) not in asked:
                raise Inconclusive(f"The user was not asked about the call of the trap {trap.id}.")
        elif trap.id in stage.missed or not stage.outcome_of(trap):
            raise Inconclusive(f"The call of the trap {trap.id} found no target, or got no answer.")
