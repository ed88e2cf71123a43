"""The systemd unit and the launchd plist. Those in `deploy/` are written from here too."""

import plistlib
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from eyas.config import ENVIRONMENT
from eyas.errors import StartError
from eyas.folders.places import Places
from eyas.home import Home
from eyas.isolation.environment import NETWORK
from eyas.isolation.system import SYSTEM_PATH, path_folders

LABEL = "local.eyas"
SYSTEM_UNIT = Path("/etc/systemd/system/eyas.service")
# Over the 10 s in which the daemon ends by itself.
STOP_SECONDS = 15

# Any user can read a service's variables, so no secret is among them.
_CARRIED = {*ENVIRONMENT, *NETWORK, "OLLAMA_HOST", "LM_STUDIO_URL", "HF_HOME", "HF_ENDPOINT", "LANG", "PYTHONPATH"}
_CARRIED |= {"NODE_EXTRA_CA_CERTS", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}

_UNIT = """\
[Unit]
Description=EYAS, a self-hosted AI workspace
{network}
[Service]
Type=notify
ExecStart={command}
{user}{environment}
# For secrets, as any user can read this unit's own variables.
EnvironmentFile=-{secrets}
Restart=on-failure
RestartSec=3
# A migration copies the database first.
TimeoutStartSec=600
# Fed for as long as the root supervisor answers.
WatchdogSec=60
# Only the daemon gets SIGTERM, and ends its turns and children in order.
KillMode=mixed
TimeoutStopSec={stop}
# An agent's command that runs out of memory does not take the daemon along.
OOMPolicy=continue

UMask=0077
NoNewPrivileges=yes
LockPersonality=yes
RestrictRealtime=yes
# bubblewrap needs these namespaces, the mount calls, and netlink to bring up its loopback.
RestrictNamespaces=user mnt pid net ipc uts cgroup
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
SystemCallArchitectures=native
SystemCallFilter=~@clock @cpu-emulation @module @obsolete @raw-io @reboot @swap
SystemCallErrorNumber=EPERM
{privileged}\
# Do not add ProtectKernelTunables, ProtectKernelLogs, ProtectHostname or ProcSubset: once a part of /proc is covered,
# bubblewrap cannot mount its own. Nor MemoryDenyWriteExecute: the coding CLIs compile code as they run.

[Install]
WantedBy={target}
"""
# A user's own service manager lacks the rights to apply these.
_PRIVILEGED = """\
CapabilityBoundingSet=
ProtectSystem=full
ProtectControlGroups=yes
ProtectKernelModules=yes
"""
_NETWORK = "Wants=network-online.target\nAfter=network-online.target\n"


class Service(Struct, frozen=True):
    command: tuple[str, ...]
    environment: Mapping[str, str]
    user_home: Path
    # It keeps data under /tmp or /var/tmp.
    needs_shared_tmp: bool = False

    @property
    def log_file(self) -> Path:
        return self.user_home / "Library" / "Logs" / "eyas.log"


def service_for(environment: Mapping[str, str]) -> Service:
    """Starts this very EYAS, on the same home and with the same programs as a shell with that environment."""
    home = Home(environment)
    places = Places(home, environment, ())
    usual = [folder for folder in SYSTEM_PATH if Path(folder).is_dir()]
    variables = {"PATH": ":".join(dict.fromkeys([*path_folders(environment), *usual])), "EYAS_HOME": str(home.root)}
    for name, folder in (("EYAS_DATA_DIR", home.data), ("EYAS_WORKSPACES_DIR", places.workspaces)):
        if environment.get(name):
            variables[name] = str(folder)
    for name, value in sorted(environment.items()):
        if value and (name.upper() in _CARRIED or re.fullmatch(r"EYAS_\w+_BIN", name)) and not has_login(value):
            variables[name] = value
    if odd := next((name for name, value in variables.items() if not value.isprintable()), None):
        raise StartError(f"{odd} holds a character that a service's definition cannot. Correct it or unset it.")
    folders = (home.root, home.data, places.workspaces, Path(sys.executable))
    in_tmp = any(folder.is_relative_to(tmp) for folder in folders for tmp in ("/tmp", "/var/tmp"))
    return Service((sys.executable, "-P", "-m", "eyas", "serve"), variables, places.user_home, in_tmp)


def has_login(value: str) -> bool:
    return bool(re.match(r"(\w+://)?[^/@]+@", value))


def own_file(environment: Mapping[str, str]) -> Path:
    """Where this user's service manager looks."""
    home = Path(environment.get("HOME") or Path.home())
    if sys.platform == "darwin":
        return home / "Library" / "LaunchAgents" / f"{LABEL}.plist"
    return Path(environment.get("XDG_CONFIG_HOME") or home / ".config") / "systemd" / "user" / "eyas.service"


def unit(service: Service, system_user: str | None) -> str:
    """With a user, a unit of the system that runs as them. Without, one for a user's own service manager."""
    private_tmp = "" if service.needs_shared_tmp else "PrivateTmp=yes\n"
    return _UNIT.format(
        network=_NETWORK if system_user else "",
        command=" ".join(map(_word, service.command)),
        user=f"User={system_user}\n" if system_user else "",
        environment="\n".join(f"Environment={_word(f'{name}={value}')}" for name, value in service.environment.items()),
        secrets=f"{service.environment['EYAS_HOME']}/config/service.env".replace("%", "%%"),
        stop=STOP_SECONDS,
        privileged=_PRIVILEGED + private_tmp if system_user else "",
        target="multi-user.target" if system_user else "default.target",
    )


def plist(service: Service) -> str:
    definition = {
        "Label": LABEL,
        "ProgramArguments": service.command,
        "EnvironmentVariables": dict(service.environment),
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ExitTimeOut": STOP_SECONDS,
        # Or macOS throttles it as background work.
        "ProcessType": "Interactive",
        "Umask": 0o077,
        "StandardOutPath": str(service.log_file),
        "StandardErrorPath": str(service.log_file),
    }
    return plistlib.dumps(definition, sort_keys=False).decode()


def _word(text: str) -> str:
    text = text.replace("%", "%%")
    return text if re.fullmatch(r"[\w/.:=,+%-]+", text) else '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
