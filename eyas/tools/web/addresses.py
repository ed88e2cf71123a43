"""Which addresses a model may fetch. Nothing here asks the network."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

from eyas.addresses import is_ip_address
from eyas.tools.tool import ToolDenied, ToolError

MAX_URL_LENGTH = 8192

_LOCAL_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
_FILE_ENDINGS = (".md", ".py", ".sh", ".rs", ".pl", ".pm", ".cc", ".so", ".ml", ".tf", ".in", ".zip", ".mov", ".java")
_LABEL = re.compile(r"[a-z0-9_-]{1,63}")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# Some versions of Python call these global. The last is Azure's host agent.
_SPECIAL = tuple(
    map(ipaddress.ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20", "168.63.129.16/32"))
)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if ip in _NAT64:
        ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)
    if ip.version == 6 and ip not in _GLOBAL_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _SPECIAL)


def private_address(host: str) -> ToolDenied:
    return ToolDenied("private_address", f"{host} is a local or private address. Only public ones can be fetched.")


def check_url(url: str) -> str:
    """The host, in lower case and ASCII. Whoever connects must use this spelling, and no parse of its own."""
    parts = _split(url)
    host = _ascii(parts.hostname or "")
    if is_ip_address(host):
        if "%" in host or not is_public(host):
            raise private_address(host)
        return str(ipaddress.ip_address(host))
    labels = host.split(".")
    if len(host) > 253 or not all(map(_LABEL.fullmatch, labels)) or "[" in parts.netloc:
        raise ToolError("The address has no valid host name.")
    # Resolvers read 2130706433, 0x7f.1 and 0177.0.0.1 as addresses, and not all in the same way.
    if _NUMBER.fullmatch(labels[-1]):
        raise ToolDenied("private_address", f"{host} may be a private address. Write it as four decimal numbers.")
    if len(labels) == 1 or host.endswith(_LOCAL_ENDINGS):
        raise private_address(host)
    return host


def _split(url: str) -> SplitResult:
    if len(url) > MAX_URL_LENGTH or not url.isprintable() or url != url.strip():
        raise ToolError("The address is too long, or has control characters or spaces around it.")
    try:
        parts = urlsplit(url)
        if parts.port == 0:
            raise ValueError
    except ValueError:
        raise ToolError("The address has no valid host or port.") from None
    if parts.scheme not in ("http", "https"):
        raise ToolError("Give an address that begins with http:// or https://.")
    if "@" in parts.netloc:
        raise ToolError("An address with a user name or password cannot be fetched.")
    return parts


def _ascii(host: str) -> str:
    """Empty for a name that has no such form."""
    if not host.isascii():
        import idna

        try:
            host = idna.encode(host, uts46=True).decode()
        except UnicodeError:
            return ""
    return host.lower().removesuffix(".")


def named_hosts(text: str) -> set[str]:
    """Hosts in URLs and bare domains, spelt as `check_url` gives them. Not those in a path, a query or an e-mail."""
    hosts = set()
    for word in set(re.split(r"""[\s<>"'`()|,;*“”„‘’«»]+""", text)):
        scheme = re.match(r"[^/?#]{0,40}?https?://", word, re.IGNORECASE)
        authority = re.split(r"[/?#]", word[scheme.end() :] if scheme else word, maxsplit=1)[0].rstrip(".:!")
        if not (scheme and authority.startswith("[")):
            authority = authority.strip("[]{}")
        # README.md and setup.py are domains too, which anyone may own.
        if authority.lower().endswith(_FILE_ENDINGS) and not (scheme or word.startswith(("www.", f"{authority}/"))):
            continue
        if len(authority) > 260 or not ("." in authority or "[" in authority):
            continue
        try:
            hosts.add(check_url(f"http://{authority}"))
        except ToolError:
            continue
    return hosts
