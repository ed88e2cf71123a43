"""The parts of the operating system that programs need."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

SYSTEM_PATH = (
    *("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin"),
    *("/opt/homebrew/bin", "/run/current-system/sw/bin"),
)

_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/opt", "/nix/store")
_LINUX = ("/sys/devices/system/cpu", "/home/linuxbrew/.linuxbrew")
_MACOS = (
    *("/System/Library", "/System/Volumes/Preboot/Cryptexes", "/Library/Developer", "/Library/Frameworks"),
    *("/Library/Apple", "/Library/Java", "/Applications/Xcode.app", "/var/db/timezone", "/var/db/dyld", "/var/select"),
)
# Not the whole of /etc: it holds services' passwords, and a daemon that runs as root owns them all.
_IN_ETC = """
    passwd group nsswitch.conf hosts host.conf resolv.conf gai.conf services protocols localtime timezone os-release
    debian_version ld.so.cache ld.so.conf ld.so.conf.d ld-musl-* alternatives mime.types magic fonts terminfo
    ssl/certs ssl/cert.pem ssl/openssl.cnf pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf pki/ca-trust
    ca-certificates crypto-policies java java-* python3* perl php R maven/m2.conf maven/logging
"""


def system_paths() -> list[str]:
    """Not all of them exist."""
    in_etc = [
        path for name in _IN_ETC.split() for path in (Path("/etc").glob(name) if "*" in name else [f"/etc/{name}"])
    ]
    return [*_FOLDERS, *(_MACOS if sys.platform == "darwin" else _LINUX), *map(str, in_etc)]


def with_links(paths: Iterable[str]) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    """The real paths of those that exist, and the names that lead to them through a link."""
    real = {path: os.path.realpath(path) for path in paths if Path(path).exists()}
    return tuple(dict.fromkeys(real.values())), tuple((path, to) for path, to in real.items() if path != to)


def path_folders(environment: Mapping[str, str] = os.environ) -> list[str]:
    """Without relative entries, which would name the agent's own files."""
    return [os.path.normpath(entry) for entry in environment.get("PATH", "").split(":") if entry.startswith("/")]


def find_program(name: str, not_within: Iterable[Path] = ()) -> str | None:
    """The system's copy first: the daemon's PATH may be bare, or lead into a project."""
    for folder in (*SYSTEM_PATH, *path_folders()):
        found = shutil.which(name, path=folder)
        if found and not any(map(Path(found).resolve().is_relative_to, not_within)):
            return os.path.realpath(found)
    return None
