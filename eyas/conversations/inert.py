"""Markdown that loads nothing when it is viewed. An image's address would tell its host whatever a model put in it."""

import re

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark").enable("table")
_LOADING = ("image", "html_inline", "html_block")
_MARK = re.compile(r"!\[|<(?=[A-Za-z/!?])(?!https?://[^\s<>]*>)")
_MARK_OUTSIDE_CODE = re.compile(rf"\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(?P<mark>{_MARK.pattern})")
_ENTITIES = {"![": "&#33;[", "<": "&lt;"}


def inert(markdown: str) -> str:
    """An image becomes a link, and a tag text. Fences and backticks keep what they hold, unless that would load."""
    if not _MARK.search(markdown):
        return markdown
    fences = [block.map for block in _PARSER.parse(markdown) if block.type == "fence" and block.map]
    fenced = {number for first, end in fences for number in range(first, end)}
    lines = enumerate(re.split(r"\r\n|\r|\n", markdown))
    escaped = "\n".join(line if number in fenced else _MARK_OUTSIDE_CODE.sub(_entity, line) for number, line in lines)
    if any(token.type in _LOADING for block in _PARSER.parse(escaped) for token in (block, *(block.children or ()))):
        return _MARK.sub(lambda found: _ENTITIES[found[0]], markdown)
    return escaped


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found["mark"], found[0])
