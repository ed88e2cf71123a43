"""A request as its client made it, which a reverse proxy hides."""

from quart import request

from eyas.addresses import is_loopback
from eyas.errors import Refusal
from eyas.security.hosts import client_behind
from web.routes import current_context

_PROXIED = ("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via")


def base_path() -> str:
    """To put before every path that a browser is told to ask for."""
    return current_context().config.server.base_path


def outer_address() -> str:
    """EYAS's address as the client knows it. TLS ends at a proxy, but a browser names the origin that it sees."""
    server = current_context().config.server
    if origin := request.headers.get("Origin"):
        return origin + server.base_path
    return server.public_url.rstrip("/") if server.public_url else request.host_url.rstrip("/")


def client_address() -> str:
    forwarded = ",".join(request.headers.getlist("X-Forwarded-For"))
    return client_behind(current_context().config.server, request.scope["client"][0], forwarded)  # type: ignore[index]


def require_own_host() -> None:
    # Where the daemon listens on one outer address only, its own children come from that.
    peer, own = ((side or ("", 0))[0] for side in (request.scope["client"], request.scope["server"]))
    if any(name in request.headers for name in _PROXIED) or not (peer == own or is_loopback(peer)):
        raise Refusal(403, "bridge_is_local", "The bridge serves only this host, and not through a proxy.")
