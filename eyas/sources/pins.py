"""Which sources a conversation searches."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from eyas.sources.records import Source
from eyas.tools.tool import ToolError

_NUMBERING = re.compile(r"(?:\bv)?\d\S*|[\W_]")


class Scope(Struct, frozen=True):
    origin: Literal["conversation", "project", "auto"]
    searched: list[Source]
    # Versions of one thing. None of them is searched until a person pins one.
    needs_pin: list[Source]

    def named(self, name: str) -> list[Source]:
        """By its whole name, or else by its label. No name stands for all."""
        wanted = name.strip("[] ").casefold()
        found = [one for one in self.searched if wanted in ("", one.name.casefold())]
        if found := found or [one for one in self.searched if wanted == one.label.casefold()]:
            return found
        raise ToolError(f"That cannot be searched in this conversation. {self.told()}")

    def told(self) -> str:
        """For a model."""
        names = ", ".join(source.name for source in self.searched)
        return f"Sources: {names or 'none'}. {self.pin_needed()}".strip()

    def pin_needed(self) -> str:
        names = ", ".join(source.name for source in self.needs_pin)
        return names and (
            f"needsPin: {names} are versions of the same thing, and are not searched. "
            "If you need one, ask the user to pin it in the Sources tab."
        )


def scope_of(sources: Mapping[str, Source], own: Sequence[str], of_project: Sequence[str]) -> Scope:
    """A pin on a source that has been removed counts for nothing."""
    if pinned := [sources[one] for one in own if one in sources]:
        return Scope("conversation", pinned, [])
    if pinned := [sources[one] for one in of_project if one in sources]:
        return Scope("project", pinned, [])
    versions: defaultdict[str, set[str]] = defaultdict(set)
    for source in sources.values():
        versions[_family(source)].add(source.version.casefold() or source.label.casefold())
    ambiguous = [source for source in sources.values() if len(versions[_family(source)]) > 1]
    return Scope("auto", [source for source in sources.values() if source not in ambiguous], ambiguous)


def _family(source: Source) -> str:
    """`Django`, `Django 5.2` and `django-v4` are one."""
    return _NUMBERING.sub("", source.label.casefold()) or source.label
