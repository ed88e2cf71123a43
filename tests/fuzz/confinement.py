"""Where generated input can do no harm: no network but loopback, none of the host's data, and processes of its own."""

import os
import shutil
import sys
from pathlib import Path

from tests.harness import ROOT

_SYSTEM = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/passwd",
    "/etc/hosts",
)


def confined(folder, *command):
    """It can write only to that folder, and to a `/tmp` that ends with it."""
    certificates = [os.environ[name] for name in ("SSL_CERT_FILE", "SSL_CERT_DIR") if name in os.environ]
    readable = (
        *_SYSTEM,
        "/etc/ssl/certs",
        *certificates,
        ROOT,
        sys.base_prefix,
        Path(sys.base_prefix).resolve(),
        sys.prefix,
        Path(sys.prefix).resolve(),
    )
    places = dict.fromkeys(str(place) for place in readable if ROOT not in Path(place).parents)
    return [
        shutil.which("bwrap"),
        *("--unshare-net", "--unshare-pid", "--unshare-ipc", "--die-with-parent"),
        *("--proc", "/proc", "--dev", "/dev", "--size", str(2**30), "--tmpfs", "/tmp"),
        *(word for place in places for word in ("--ro-bind-try", place, place)),
        *_links_to_python([ROOT, *places]),
        *("--bind", str(folder), str(folder), "--chdir", str(ROOT)),
        *command,
    ]


def _links_to_python(places):
    """A virtual environment's interpreter is a chain of links, which may pass through any folder."""
    step = Path(sys.executable)
    while step.is_symlink():
        if not any(step.is_relative_to(place) for place in places):
            yield from ("--symlink", str(step.resolve()), str(step))
        step = Path(os.path.normpath(step.parent / step.readlink()))


def require_confinement():
    assert Path("/proc/net/route").read_text().splitlines()[1:] == [], "there is a network"
    assert Path("/proc/1/comm").read_text() == "bwrap\n", "the host's processes are in sight"
