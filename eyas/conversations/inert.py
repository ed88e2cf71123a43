"""Markdown that loads nothing when it is viewed. An image's address would tell its host whatever a model put in it."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark").enable("table")
# Most of the work is within the blocks, and few of those have a mark.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_LOADING = ("image", "html_inline", "html_block")
_MARK = re.compile(r"!\[|<(?=[A-Za-z/!?])(?!https?://[^\s<>]*>)")
_MARK_OUTSIDE_CODE = re.compile(rf"\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(?P<mark>{_MARK.pattern})")
_ENTITIES = {"![": "&#33;[", "<": "&lt;"}


@contextmanager
def _uncollected() -> Iterator[None]:
    """A long thread has 100,000 tokens. They form no cycles, and a pass over them would hold up the daemon."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_uncollected()
def inert(markdown: str) -> str:
    """An image becomes a link, and a tag text. Fences and backticks keep what they hold, unless that would load."""
    if not _MARK.search(markdown):
        return markdown
    fences = [block.map for block in _blocks(markdown, {}) if block.type == "fence" and block.map]
    fenced = {number for first, end in fences for number in range(first, end)}
    lines = enumerate(markdown.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    escaped = "\n".join(
        _MARK_OUTSIDE_CODE.sub(_entity, line) if number not in fenced and _MARK.search(line) else line
        for number, line in lines
    )
    return _MARK.sub(lambda found: _ENTITIES[found[0]], markdown) if _loads(escaped) else escaped


def _loads(markdown: str) -> bool:
    references: dict[str, object] = {}
    for block in _blocks(markdown, references) if _MARK.search(markdown) else ():
        is_marked = block.type == "inline" and _MARK.search(block.content)
        within = _PARSER.parseInline(block.content, references)[0].children if is_marked else None
        if any(token.type in _LOADING for token in (block, *(within or ()))):
            return True
    return False


def _blocks(markdown: str, references: dict[str, object]) -> Iterator[Token]:
    """In any order. They are let go of one by one, as freeing them all at once would hold up the daemon."""
    blocks = _BLOCKS.parse(markdown, references)
    while blocks:
        yield blocks.pop()


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found["mark"], found[0])
