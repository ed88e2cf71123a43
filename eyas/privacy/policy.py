"""What is done about each type of personal data."""

import functools
import ipaddress
import re
from typing import Literal, TypeAlias
from urllib.parse import urlsplit

from msgspec import field
from msgspec.structs import replace

from eyas.errors import invalid
from eyas.privacy.custom import problem_with
from eyas.record import Record

Action: TypeAlias = Literal["off", "warn", "mask", "block"]

MAX_PATTERNS = 50
MAX_HOSTS = 200
_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")


class Actions(Record, frozen=True, forbid_unknown_fields=True):
    email: Action = "mask"
    phone: Action = "mask"
    iban: Action = "block"
    account: Action = "block"
    card: Action = "block"
    # In JSON too, each key is the type that a finding carries.
    tax_id: Action = field(default="block", name="tax_id")
    identity: Action = "block"
    ssn: Action = "block"


TYPES: tuple[str, ...] = Actions.__struct_fields__


class CustomPattern(Record, frozen=True, forbid_unknown_fields=True):
    name: str
    pattern: str
    action: Action = "mask"


class Policy(Record, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    actions: Actions = Actions()
    custom: tuple[CustomPattern, ...] = ()
    # As `urlsplit(url).hostname` gives them: lower case, with no port and no brackets.
    local_hosts: tuple[str, ...] = ()


@functools.lru_cache(maxsize=256)
def label(type_: str) -> str:
    """How a type is spelt in a placeholder."""
    return re.sub(r"[\W_]+", "_", type_).strip("_").upper()


def checked(policy: Policy) -> Policy:
    """The policy as it is stored. Rows that a form left blank are dropped."""
    return replace(policy, custom=_patterns(policy.custom), local_hosts=_hosts(policy.local_hosts))


def _patterns(typed: tuple[CustomPattern, ...]) -> tuple[CustomPattern, ...]:
    if len(typed) > MAX_PATTERNS:
        raise invalid("custom", f"There can be at most {MAX_PATTERNS} patterns.")
    taken = {label(type_) for type_ in TYPES}
    patterns = []
    for index, row in enumerate(typed):
        name, pattern = " ".join(row.name.split()), _trimmed(row.pattern)
        if not name and not pattern:
            continue
        if not label(name) or len(name) > 40:
            raise invalid(f"custom.{index}.name", "Give it a name of up to 40 characters, with a letter or digit.")
        if label(name) in taken:
            raise invalid(f"custom.{index}.name", f"Another type already has the placeholder [{label(name)}].")
        if problem := problem_with(pattern):
            raise invalid(f"custom.{index}.pattern", problem)
        taken.add(label(name))
        patterns.append(CustomPattern(name, pattern, row.action))
    return tuple(patterns)


def _trimmed(pattern: str) -> str:
    """A pasted pattern would match nothing, silently, with spaces or JavaScript's slashes around it."""
    pattern = pattern.strip()
    if literal := re.fullmatch(r"/(.+)/([gimsu]{1,5})", pattern):
        flags = "".join(flag for flag in "ims" if flag in literal[2])
        return f"(?{flags}){literal[1]}" if flags else literal[1]
    return pattern


def _hosts(typed: tuple[str, ...]) -> tuple[str, ...]:
    hosts = {
        _host(entry, f"localHosts.{index}"): None
        for index, line in enumerate(typed)
        for entry in line.replace(",", " ").replace(";", " ").split()
    }
    if len(hosts) > MAX_HOSTS:
        raise invalid("localHosts", f"There can be at most {MAX_HOSTS} hosts.")
    return tuple(hosts)


def _host(entry: str, path: str) -> str:
    if "*" in entry or re.fullmatch(r"[\da-fA-F.:]+/\d+", entry):
        raise invalid(path, "Name each host by itself: ranges and wildcards are not taken.")
    try:
        bare_ipv6 = entry.count(":") > 1 and "/" not in entry and "[" not in entry
        host = entry if bare_ipv6 else urlsplit(entry if "://" in entry else f"//{entry}").hostname or ""
        if ":" in host or host.replace(".", "").isdigit():
            return str(ipaddress.ip_address(host))
        host = host.removesuffix(".").encode("idna").decode()
    except ValueError:
        host = ""
    if len(host) > 253 or not _HOST_NAME.fullmatch(host):
        raise invalid(path, "This is not a host name or an IP address.")
    return host
