"""`make fuzz`, or `make fuzz ONLY="api --seed 7"`. Exits 1 on a finding. The method: docs/bad-input.md."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from tests.fuzz.confinement import confined, require_confinement
from tests.harness import clean_environment

# The first forks, so it comes before any thread.
PARTS = ("parsers", "api", "limits")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="a factor on the number of inputs")
    parser.add_argument("--match", default="", help="a regular expression for the operations, parsers or limits to try")
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    if options.folder:
        require_confinement()
        return int(False in [run_part(name, options) for name in PARTS if name in (options.parts or PARTS)])
    if not shutil.which("bwrap"):
        parser.error("it needs Linux with bubblewrap")
    folder = Path(tempfile.mkdtemp(prefix="eyas-fuzz-")).resolve()
    command = confined(folder, sys.executable, "-m", "tests.fuzz", *sys.argv[1:], "--folder", str(folder))
    environment = clean_environment(folder, PYTHONHASHSEED="0", HYPOTHESIS_STORAGE_DIRECTORY="/tmp/hypothesis")
    if status := subprocess.run(command, env=environment).returncode:
        print(f"The logs and the failing inputs are kept in {folder}")
    else:
        shutil.rmtree(folder)
    return status


def run_part(name, options):
    part = import_module(f"tests.fuzz.{name}")
    print(f"{name}, seed {options.seed}: {part.__doc__.splitlines()[0]}", flush=True)
    findings, began = [], time.monotonic()

    def found(finding):
        findings.append(finding)
        print(f"  FOUND {finding}"[:1500], flush=True)

    part.run(options, found)
    print(f"  {len(findings)} findings in {time.monotonic() - began:.0f} s", flush=True)
    return not findings


sys.exit(main())
