"""Checks of the daemon or its port, of how it is reached, and of the page."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import eyas
from eyas import __version__
from eyas.addresses import is_loopback
from eyas.doctor.findings import Finding, Installation
from eyas.errors import Refusal, StartError
from eyas.listening import listen
from eyas.local_daemon import LocalDaemon, NoAnswer

PAGE = Path(eyas.__file__).parent.parent / "web" / "ui" / "dist" / "index.html"


def daemon(installation: Installation) -> Iterator[Finding]:
    found = partial(Finding, "daemon", "Daemon")
    try:
        running = LocalDaemon.of(installation.home)
    except OSError:
        yield found("skipped", "The data folder cannot be looked into.")
        return
    if running is None:
        yield _port(installation)
        return
    try:
        running.call("GET", "/health")
    except (NoAnswer, Refusal) as error:
        yield found("failure", str(error), "Read its log, and restart it.")
        return
    if running.file.version != __version__:
        yield found("warning", f"Version {running.file.version} runs, but {__version__} is installed.", "Restart it.")
    else:
        yield found("ok", f"It answers at {running.file.url} (process {running.file.pid}).")


def _port(installation: Installation) -> Finding:
    found = partial(Finding, "daemon", "Daemon")
    if installation.config is None:
        return found("skipped", "It is not running, and its address is not known.")
    try:
        listen(installation.config.server).close()
    except StartError as error:
        return found("warning", f"It is not running, and could not start: {error}", "Then run `eyas serve`.")
    return found("ok", "It is not running, and its port is free.")


def access(installation: Installation) -> Iterator[Finding]:
    if installation.config is None:
        return
    found, server = partial(Finding, "access", "Access"), installation.config.server
    outer, see = server.public_url or ", ".join(server.public_hosts), "see docs/operations.md."
    is_local = is_loopback(server.host.strip("[]"))
    if outer.startswith("http:") or not (outer or is_local):
        problem = f"Passwords reach {outer or server.host} unencrypted."
        yield found("warning", problem, f"Put a proxy with TLS in front, and set server.publicUrl; {see}")
    elif outer and not server.trusted_proxies:
        problem = f"All who come through {outer} share one address, so one's failed logins hold up the others."
        yield found("warning", problem, f"Add the proxy's address to server.trustedProxies; {see}")
    else:
        yield found("ok", f"Through a proxy, at {outer}." if outer else "From this host only.")


def page(_: Installation) -> Iterator[Finding]:
    found = partial(Finding, "page", "Page")
    if PAGE.exists():
        yield found("ok", "It is built.")
    else:
        yield found("failure", f"{PAGE} is missing.", "Run `make page` in a checkout, or install EYAS again.")
