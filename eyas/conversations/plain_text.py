"""A passage of an answer as its reader saw it, without Markdown's marks."""

import re

from markdown_it import MarkdownIt

# Enough for a snippet, and little enough that a page of results is parsed in a moment.
_BEFORE, _AFTER = 300, 500
_FENCE = re.compile(r"^[ \t>]*(?:```|~~~)", re.MULTILINE)
# A passage may begin below a table's header, where no parser would know it for a table.
_TABLE_ROW = re.compile(r"^[ \t]*\|.*", re.MULTILINE)
_TABLE_RULE = re.compile(r"[\s|:-]+")

_parser = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")


def plain_around(markdown: str, at: int) -> str:
    """From the start of a line shortly before that place."""
    earliest = max(0, at - _BEFORE)
    start = earliest and (markdown.find("\n", earliest, at) + 1 or earliest)
    is_in_code = len(_FENCE.findall(markdown, 0, start)) % 2 == 1
    passage = "```\n" * is_in_code + markdown[start : at + _AFTER]
    return "…" * (start > 0) + _plain(passage).strip() + "…" * (at + _AFTER < len(markdown))


def _plain(markdown: str) -> str:
    lines = []
    for block in _parser.parse(markdown):
        if block.children is None:
            lines.append(block.content)
        else:
            text = "".join("\n" if one.type.endswith("break") else one.content for one in block.children)
            lines.append(_TABLE_ROW.sub(_cells, text))
    return "\n".join(filter(None, lines))


def _cells(row: re.Match[str]) -> str:
    return "" if _TABLE_RULE.fullmatch(row[0]) else " · ".join(map(str.strip, row[0].strip(" \t|").split("|")))
