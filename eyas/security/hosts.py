"""Which Host and Origin headers are ours. Others mean DNS rebinding, or another site using the user's cookie."""

import functools
import ipaddress
from urllib.parse import urlsplit

from eyas.addresses import is_ip_address, is_loopback
from eyas.config import Server
from eyas.errors import Refusal


@functools.lru_cache(maxsize=64)
def refusal_for(server: Server, host: str, origin: str | None) -> Refusal | None:
    public_hosts = (*server.public_hosts, *([server.public_url.split("/")[2]] if server.public_url else ()))
    public = {_name(f"//{entry}") for entry in public_hosts}
    name = _name(f"//{host}")
    # An address cannot be rebound, and a daemon that listens beyond loopback may be reached by any.
    reached_directly = (
        is_loopback(name) or name == server.host or (is_ip_address(name) and not is_loopback(server.host))
    )
    if not name or "@" in host or not (reached_directly or name in public):
        return Refusal(403, "foreign_host", "This host name is not EYAS's. Add it to server.publicHosts.")
    if origin is None:
        return None
    scheme, _, place = origin.lower().partition("://")
    # A proxy may rewrite Host, so a public name is good as an origin by itself.
    if scheme in ("http", "https") and (place == host.lower() or place in map(str.lower, public_hosts)):
        return None
    return Refusal(403, "foreign_origin", "Requests from other sites are refused. See server.publicHosts.")


def client_behind(server: Server, peer: str, forwarded_for: str) -> str:
    """Each proxy appends whom it heard from. What stands before the last untrusted address is the client's own word."""
    trusted = [ipaddress.ip_network(network, strict=False) for network in server.trusted_proxies]
    for earlier in reversed([hop.strip() for hop in forwarded_for.split(",")]):
        if not (is_ip_address(earlier) and any(ipaddress.ip_address(peer) in network for network in trusted)):
            break
        peer = earlier
    return peer


def _name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
