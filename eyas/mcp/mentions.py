"""Takes a server's settings apart into everything in them that might name a path or a package."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

# A flag in a shell string in a shell string is as deep as people go.
_MAX_DEPTH = 8
_VARIABLE = re.compile(r"\$(\w+)|\$\{(?:env:)?(\w+)(?::?-([^{}]{0,4096}))?\}|%([A-Z_]{4,})%")
_ASSIGNMENT = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)
_LOCAL_URL = re.compile(r"(?:file|sqlite\w*(?:\+\w+)?|duckdb):(?://(?:localhost)?)?(.*)", re.DOTALL | re.IGNORECASE)
_URL = re.compile(r"[\w+.-]+://\S*")
# The closing quote is optional, or an open one would be tried again from every later quote.
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"?')
_SHELL = re.compile(r"""[\s;&|<>()`'"\\]""")
# What follows these is not a folder of this machine for the server to work in.
_NOT_HANDED_OVER = frozenset({"cd", "dst", "target", "destination", "-w", "--workdir"})


class Mention(NamedTuple):
    text: str
    # The word or the flag before it.
    after: str = ""
    is_handed_over: bool = True


def mentions(words: Sequence[str], variables: Mapping[str, str]) -> Iterator[Mention]:
    def value(found: re.Match[str]) -> str:
        return variables.get(found[1] or found[2] or found[4], found[3] or found[0])[:4096]

    seen: set[Mention] = set()

    def walk(mention: Mention, depth: int) -> Iterator[Mention]:
        if mention.text and mention not in seen:
            seen.add(mention)
            yield mention
            # `~/Notes old` is not `~/Notes`.
            if depth and not _exists(mention.text, variables["HOME"]):
                for part in _parts(mention):
                    yield from walk(part, depth - 1)

    for mention in _in_sequence([_VARIABLE.sub(value, word, count=100).strip() for word in words], True):
        yield from walk(mention, _MAX_DEPTH)


def host_of(text: str) -> str | None:
    try:
        return urlsplit(text).hostname if text.startswith(("http://", "https://")) else None
    except ValueError:
        return None


def _exists(text: str, home: str) -> bool:
    return text.startswith(("/", "~/")) and os.path.lexists(home + text[1:] if text[0] == "~" else text)


def _in_sequence(words: Sequence[str], is_handed_over: bool) -> Iterator[Mention]:
    for before, word in zip(("", *words), words, strict=False):
        yield Mention(word, before, is_handed_over and before not in _NOT_HANDED_OVER)


def _parts(whole: Mention) -> Iterator[Mention]:
    text, after, handed = whole
    if (plain := unquote(text)) != text:
        yield Mention(plain, after, handed)
    if text[0] in "{[":
        yield from (Mention(found.replace("\\/", "/"), "", handed) for found in _QUOTED.findall(text))
        return
    if local := _LOCAL_URL.fullmatch(text):
        path = re.split("[?#]", local[1])[0]
        # In `sqlite:///data/x.db` and `file:///~/x`, the third slash is no part of the path.
        yield from (Mention(form, after, handed) for form in (path, path.removeprefix("/")))
    if _URL.fullmatch(text):
        yield from (Mention(value, name, False) for name, value in parse_qsl(text.partition("?")[2]))
        if "," not in text:
            return
    if assigned := _ASSIGNMENT.fullmatch(text):
        name = assigned[1]
        handed = handed and not name.isupper() and name not in _NOT_HANDED_OVER
        yield Mention(assigned[2], name, handed)
    elif re.match(r"-\w[/~]", text):
        yield Mention(text[2:], text[:2], handed)
    if _SHELL.search(text):
        yield from _in_sequence(_shell_words(text), whole.is_handed_over)
    if "," in text:
        yield from (Mention(item.strip(), after, whole.is_handed_over) for item in text.split(","))
    elif ":" in text and not local:
        # A search path, or a mount, of which only the first part lies on this machine.
        items = re.split(":(?!//)", text)
        yield from (Mention(item, after, handed and not index) for index, item in enumerate(items))


def _shell_words(text: str) -> list[str]:
    reader = shlex.shlex(text, posix=True, punctuation_chars=";&|<>()`")
    reader.whitespace_split, reader.commenters = True, ""
    try:
        return list(reader)
    except ValueError:
        return [word for word in _SHELL.split(text) if word]
