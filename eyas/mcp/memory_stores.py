"""Recognises a server that would keep a second memory outside EYAS: by its package, or by where it points."""

# ruff: noqa: PTH113, PTH118

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from eyas.errors import Refusal
from eyas.folders.names import PACKAGE_FOLDERS, fold, is_within
from eyas.folders.places import DESCRIPTIONS, Kind, Place, Places
from eyas.mcp.mentions import Mention, host_of, mentions
from eyas.record import Record

CODE = "memory_store_blocked"

# Packages, binaries and images. In lower case, with `-` for `_`.
PACKAGES = frozenset(
    {
        *("@modelcontextprotocol/server-memory", "mcp-server-memory", "mcp/memory"),
        *("mcpvault", "mcp-obsidian", "obsidian-mcp", "obsidian-mcp-server", "mcp/obsidian"),
        *("basic-memory", "mcp-server-qdrant"),
        *("mem0", "mem0ai", "mem0-mcp", "mem0-mcp-server", "@mem0/mcp-server", "openmemory", "openmemory-mcp"),
    }
)
# The same products, hosted.
DOMAINS = ("mem0.ai", "openmemory.dev", "basicmemory.com")

# Credentials are no memory, and many servers need them.
_MEMORY: tuple[Kind, ...] = ("providerHome", "vault", "eyasData")
_BEFORE_CODE = frozenset({"--directory", "--project", "--from", "--prefix", "--package", "--with", "cd"})
_SCRIPT = re.compile(r"\.(?:[cm]?[jt]s|py|sh|exe|cmd|tgz|whl)$")
# A version, a tag, extras or a file's ending.
_AFTER_NAME = re.compile(
    r"(?:(?<=[^/])@|[=<>~!\[:#; ]).*|-v?\d+\.\d.*|\.(?:git|[cm]?[jt]s|py|sh|exe|cmd)\b.*", re.DOTALL
)
_SOURCE = re.compile(r"^(?:[^/]*@)?(?:npm|jsr|github|gitlab):|^(?:git\+\w+|docker)://(?:\w+@)?|^git@[^:]+:")


class Blocked(Record, frozen=True):
    code: Literal["package"] | Kind
    # The package's name or the protected place. Never the text around it, which may be a secret.
    found: str
    # `command`, `args`, `cwd`, `url` or `env.NAME`.
    field: str

    @property
    def message(self) -> str:
        if self.code == "package":
            problem = f"{self.found} keeps memory outside EYAS"
        else:
            problem = f"It would reach {self.found}, which is {DESCRIPTIONS[self.code]}"
        return f"This server is blocked. {problem}. To bring notes into EYAS, import them."

    def refusal(self) -> Refusal:
        return Refusal(409, CODE, self.message, reason=self.code, found=self.found, field=self.field)


def blocked_reason(
    places: Places,
    command: str | None,
    args: Sequence[str] | None,
    env: Mapping[str, str] | None,
    url: str | None,
    folder: str,
) -> Blocked | None:
    """`folder` is where the process would start. It looks at the file system, so call it in a thread."""
    places.refresh()
    folder = os.path.realpath(folder)
    if command and (place := _around(places, folder) or _below(places, folder)):
        return Blocked(place.kind, place.path, "cwd")
    env = env or {}
    variables = places.variables() | dict(env)
    fields = {"command": [command or ""], "args": args or (), "url": [url or ""]}
    fields |= {f"env.{name}": [value] for name, value in env.items()}
    bases = [folder]
    for field, texts in fields.items():
        is_variable = field.startswith("env.")
        for mention in mentions(texts, variables):
            paths = list(_real_paths(mention.text, bases, [str(places.user_home), variables["HOME"]]))
            if mention.after == "cd":
                bases = list(dict.fromkeys([*bases, *paths]))[:16]
            if not is_variable and (name := _package(mention, paths, is_command=field == "command")):
                return Blocked("package", name, field)
            for real in paths:
                place = _around(places, real)
                if not place and mention.is_handed_over and not is_variable:
                    place = _below(places, real)
                if place:
                    return Blocked(place.kind, place.path, field)
    return None


def _real_paths(text: str, bases: Sequence[str], homes: Sequence[str]) -> Iterator[str]:
    if len(text) > 4096 or "\0" in text or "://" in text:
        return
    if text == "~" or text.startswith("~/"):
        written = [home + text[1:] for home in dict.fromkeys(homes)]
    elif text.startswith(("/", "~")):
        written = [os.path.expanduser(text)]  # noqa: PTH111
    else:
        # A bare word, such as `config`, is a path only if there is one.
        is_path = "/" in text or text.startswith(".") or fold(text) == "ai-memory"
        written = [os.path.join(base, text) for base in bases]
        written = [path for path in written if is_path or os.path.lexists(path)]
    for path in written:
        try:
            if path.startswith("/"):
                yield os.path.realpath(path)
        except (OSError, ValueError, RecursionError):
            continue


def _around(places: Places, real: str) -> Place | None:
    start = ""
    if is_within(fold(real), fold(code := str(places.server_code))):
        start = real[: len(code)]
    elif is_within(fold(real), fold(workspaces := str(places.workspaces))):
        start = workspaces + "/".join(real[len(workspaces) :].split("/")[:2])
    place = places.around(real, start)
    return place if place and place.kind in _MEMORY else None


def _below(places: Places, real: str) -> Place | None:
    """A server that is given the home folder reaches every store in it."""
    open_to_servers = str(places.workspaces)
    return next((p for p in places.listed_within(real) if p.kind in _MEMORY and p.path != open_to_servers), None)


def _package(mention: Mention, paths: Sequence[str], *, is_command: bool) -> str | None:
    text = mention.text.lower().replace("_", "-")
    if mention.after == "--name":
        return None
    if host := host_of(text):
        if found := next((domain for domain in DOMAINS if f".{host}".endswith(f".{domain}")), None):
            return found
        if mention.after not in _BEFORE_CODE and not text.endswith((".git", ".tgz", ".tar.gz", ".whl")):
            return None
        return _named_in(text.split("/")[3:])
    if not text.startswith(("/", "~", ".")):
        parts = [text.partition(".")[0]] if mention.after == "-m" else _SOURCE.sub("", text).split("/")
        if found := _named_in(parts):
            return found
    for path in (mention.text, *paths) if paths else ():
        parts = path.lower().split("/")
        # A folder that is only named like a package is somebody's project, unless code is run from it.
        runs = _SCRIPT.search(path) or mention.after in _BEFORE_CODE or not PACKAGE_FOLDERS.isdisjoint(parts)
        is_binary = is_command or parts[-2:-1] in (["bin"], [".bin"]) or os.path.isfile(path)
        if (runs or is_binary) and (found := _named_in(parts if runs else parts[-1:])):
            return found
    return None


def _named_in(parts: Sequence[str]) -> str | None:
    names = [_AFTER_NAME.sub("", part).replace("_", "-") for part in parts]
    pairs = [f"{owner}/{name}" for owner, name in zip(names, names[1:], strict=False)]  # noqa: RUF007
    return next((name for name in (*pairs, *names) if name in PACKAGES), None)
