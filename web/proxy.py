"""A request as its client made it, which a reverse proxy hides."""

from quart import request

from eyas.security.hosts import client_behind
from web.routes import current_context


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
