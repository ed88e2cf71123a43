"""`make soak`, or `make soak ONLY="faults --seed 7"`. Exits 1 on a violation. The method: docs/reliability.md."""

import argparse
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.harness import ROOT, clean_environment
from tests.soak import drills
from tests.soak.audit import Audit
from tests.soak.campaign import Campaign
from tests.soak.faults import DECK
from tests.soak.stage import Stage, confined

# Shorter than the longest stall, so that some stalls end their turns.
IDLE_TIMEOUT = 4
WARM_UP = 1 / 6
MOST_GROWTH = 0.1


def checker(options):
    """The checker is silent on a sound daemon, and reports each protection that is taken away."""
    with Stage(options.folder, "sound") as stage:
        drills.with_every_protection(stage)
    holds = not stage.violations
    for number, group in enumerate(drills.GROUPS):
        with Stage(options.folder, f"unprotected-{number}", without=group) as stage:
            drills.play(stage, group, Audit(stage, patience=1))
        for name, (_, expected) in group.items():
            missed = expected - {invariant for invariant, _ in stage.violations}
            print(f"  without {name}: {'MISSED ' * bool(missed)}{', '.join(sorted(missed or expected))}", flush=True)
            holds &= not missed
    return holds


def faults(options):
    """Faults of every kind, under load."""
    with Stage(options.folder, "faults", IDLE_TIMEOUT, forked=True) as stage:
        campaign, struck = Campaign(stage, options.seed, options.cores or 1, 0.06), stage.mishaps.struck

        def is_enough():
            return (
                struck.total() >= options.faults and stage.deaths >= options.faults // 25 and len(struck) == len(DECK)
            )

        campaign.run(is_enough)
        return summarise(stage, campaign)


def memory(options):
    """One daemon under load, and under every fault but its own death."""
    length = options.minutes * 60
    with Stage(options.folder, "memory", IDLE_TIMEOUT) as stage:
        campaign = Campaign(stage, options.seed, options.cores or 0.25, 0.3, kills_daemon=False)
        campaign.run(lambda: campaign.seconds >= length)
        if campaign.seconds >= length:
            warm, last = (
                median(size for second, size in campaign.memory.items() if 0 <= second - start <= length / 30) / 2**20
                for start in (length * WARM_UP, length * 29 / 30)
            )
            print(f"  {warm:.1f} MiB after the warm-up, {last:.1f} MiB at the end: {last / warm - 1:+.1%}")
            if last / warm - 1 >= MOST_GROWTH:
                stage.report("memory grew", f"by {MOST_GROWTH:.0%} or more")
        return summarise(stage, campaign)


def summarise(stage, campaign):
    for counts in (stage.mishaps.struck, stage.work):
        print("  " + ", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    print(f"  {len(stage.violations)} violations in {campaign.seconds:.0f} s, on {campaign.cores_used:.2f} cores")
    if stage.violations:
        shutil.copytree(stage.daemon.home / "data" / "sqlite", stage.folder / "sqlite")
    return not stage.violations


PARTS = {part.__name__: part for part in (checker, faults, memory)}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=5000)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--cores", type=float, help="the most CPU to take: 1 for faults and 0.25 for memory by default")
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if options.folder:
        # The daemon has a session of its own, and would stay.
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.default_int_handler)
        return int(False in [run_part(name, options) for name in options.parts or PARTS])
    if not shutil.which("bwrap"):
        parser.error("it needs Linux with bubblewrap")
    folder = Path(tempfile.mkdtemp(prefix="eyas-soak-")).resolve()
    command = confined(folder, sys.executable, "-m", "tests.soak", *sys.argv[1:], "--folder", str(folder))
    if status := subprocess.run(command, env=clean_environment(folder), cwd=ROOT).returncode:
        print(f"The daemon's log and database are kept in {folder}")
    else:
        shutil.rmtree(folder)
    return status


def run_part(name, options):
    print(f"{name}, seed {options.seed}: {PARTS[name].__doc__}", flush=True)
    return PARTS[name](options)


sys.exit(main())
