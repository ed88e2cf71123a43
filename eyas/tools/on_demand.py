"""Where there are more tools than fit well, a model searches for them, and only those found are defined to it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from eyas.privacy.clipping import clipped
from eyas.tools.tool import Intent, Output, Tool, ToolContext, ToolError, tool

# OpenAI refuses more.
MOST_SENT = 128
# Up to here, all are sent as they are.
FEW_TOOLS = 48
FEW_TOKENS = 12_000
SHARE_OF_ROOM = 0.2
FOUND_AT_ONCE = 6
NAME, CALL = "tool_search", "tool_call"
# A CLI puts up to 11 characters before a name, and providers take 64.
LONGEST_BRIDGED_NAME = 53


class Search(Struct, frozen=True):
    query: Annotated[str, Meta(min_length=1, description="English keywords for what you want to do, or tools' names.")]


class ByName(Struct, frozen=True):
    name: str
    arguments: dict[str, Any] = {}


@tool("mcp", lambda _: Intent())
async def tool_call(_: ToolContext, call: ByName) -> Output:
    """Call a tool that tool_search has found."""
    raise ToolError(f"Name a tool that {NAME} has found.")


def unwrapped(name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A CLI lists its tools once, so it calls those that it finds later through `tool_call`."""
    if name == CALL:
        with suppress(msgspec.ValidationError):
            call = msgspec.convert(arguments, ByName)
            return call.name, call.arguments
    return name, arguments


def fit_well(tools: Mapping[str, Tool[Any]], tokens: float) -> bool:
    return len(tools) <= FEW_TOOLS and sum(one.tokens for one in tools.values()) <= min(FEW_TOKENS, tokens)


class Shelf:
    def __init__(self, tools: Mapping[str, Tool[Any]]) -> None:
        self._tools = tools
        # The one wanted most recently comes last.
        self._wanted: dict[str, None] = {}

    def want(self, names: Iterable[str]) -> None:
        for name in filter(self._tools.__contains__, names):
            self._wanted.pop(name, None)
            self._wanted[name] = None

    def loaded(self, count: int, tokens: float) -> dict[str, Tool[Any]]:
        """As many of the latest as fit. Their order is fixed, so that the same ones make the same prompt."""
        kept: set[str] = set()
        for name in reversed(self._wanted):
            if len(kept) < count and self._tools[name].tokens <= tokens:
                kept.add(name)
                tokens -= self._tools[name].tokens
        return {name: self._tools[name] for name in sorted(kept)}

    def search_tool(self, *, for_cli: bool) -> Tool[Search]:
        @tool("mcp", lambda _: Intent())
        async def tool_search(_: ToolContext, call: Search) -> Output:
            """Find more tools. You can call those found from your next step on. They come from:"""
            if not (found := self.find(call.query)):
                return Output("No tool matches. Try other words, or a server's name.")
            self.want(reversed(found))
            if for_cli:
                defined = [msgspec.json.encode(self._tools[name].definition).decode() for name in found]
                return Output("\n".join([f"Call these through {CALL}:", *defined]))
            lines = [f"{name}: {clipped(self._tools[name].definition.description, 200)}" for name in found]
            return Output("\n".join(["You can now call:", *lines]))

        counts = Counter(one.server for one in self._tools.values() if one.server)
        sources = clipped(", ".join(f"{server} ({count} tools)" for server, count in counts.items()), 2000)
        definition = tool_search.definition
        definition = msgspec.structs.replace(definition, description=f"{definition.description} {sources}.")
        return replace(tool_search, definition=definition, tokens=tool_search.tokens + len(sources) // 4)

    def find(self, query: str) -> list[str]:
        """A rare word counts for more than a common one, and a word in the name for more than one in the text."""
        wanted, spelt = _words(query), set(re.findall(r"[\w-]+", query))
        hits = {
            name: (wanted & _words(name), wanted & _words(one.definition.description))
            for name, one in self._tools.items()
        }
        spread = Counter(word for in_name, in_text in hits.values() for word in in_name | in_text)
        scores = {
            name: sum(
                (3 if word in in_name else 1) * math.log(1 + len(hits) / spread[word]) for word in in_name | in_text
            )
            for name, (in_name, in_text) in hits.items()
        }
        best = sorted((name for name in scores if scores[name]), key=lambda name: (name not in spelt, -scores[name]))
        return best[:FOUND_AT_ONCE]


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return {word.removesuffix("s") if len(word) > 3 else word for word in words}
