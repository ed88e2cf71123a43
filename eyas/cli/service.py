"""`eyas service install`: writes the service's definition, and says how to start it."""

import os
import pwd
import shlex
import sys
from pathlib import Path

from eyas.errors import StartError
from eyas.home import Home
from eyas.isolation.environment import NETWORK
from eyas.service import definitions
from eyas.service.definitions import LABEL, SYSTEM_UNIT
from eyas.whole_files import write_whole


def install(*, system: bool, only_print: bool) -> int:
    service = definitions.service_for(os.environ)
    file = SYSTEM_UNIT if system else definitions.own_file(os.environ)
    if sys.platform == "darwin" and not system:
        text = definitions.plist(service)
        steps = [f"launchctl bootstrap gui/{os.getuid()} {shlex.quote(str(file))}"]
        logs = f"tail -f {shlex.quote(str(service.log_file))}"
        again = [f"launchctl bootout gui/{os.getuid()}/{LABEL}", *steps]
    else:
        if system and os.getuid() == 0:
            raise StartError("Run this as the user whom the daemon is to run as, not as root.")
        # Not from $USER, which `su -m` leaves at root.
        user = pwd.getpwuid(os.getuid()).pw_name if system else None
        text, control = definitions.unit(service, user), "systemctl --user"
        steps = [f"{control} daemon-reload", f"{control} enable --now eyas", "loginctl enable-linger"]
        again = [steps[0], f"{control} enable eyas", f"{control} restart eyas", steps[-1]]
        logs = "journalctl --user -u eyas"
    for name, value in os.environ.items():
        if name.upper() in NETWORK and definitions.has_login(value):
            print(f"{name} holds a login, and is left out. See docs/operations.md.", file=sys.stderr)
    # Only root can write a system's unit, and root has another home and PATH.
    if only_print or system:
        print(text, end="")
        return 0
    before = _write(file, text)
    print(f"Wrote {file}." + (f" The earlier one is kept as {before.name}." if before else ""))
    if Home(os.environ).is_claimed():
        print("A daemon already runs on this home. Unless that is the service, stop it first.")
    print("To start EYAS now and from now on:", *(again if before else steps), sep="\n  ")
    print(f"Its address, or the set-up link of a first start:\n  eyas status\nIts log:\n  {logs}")
    return 0


def _write(file: Path, text: str) -> Path | None:
    """Returns where another definition that was there has gone."""
    file.parent.mkdir(parents=True, exist_ok=True)
    before = None
    if file.exists() and (earlier := file.read_bytes()) != text.encode():
        write_whole(before := file.with_name(f"{file.name}.previous"), earlier)
    write_whole(file, text.encode())
    file.chmod(0o644)
    return before
