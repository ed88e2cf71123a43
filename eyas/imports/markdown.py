"""A Markdown file as notes. A long one is parted along its structure, so that each note is recalled by itself."""

import re
import unicodedata
from bisect import bisect_right
from pathlib import PurePosixPath

from semantic_text_splitter import MarkdownSplitter

from eyas.folders.encodings import decode
from eyas.imports.items import Order, Part, Reason, Skip, id_from
from eyas.memory.notes import title_for
from eyas.text import one_line, with_plain_line_ends

SUFFIXES = (".md", ".markdown", ".mdx")
MAX_BYTES = 8 * 2**20
# About 600 tokens, so that several fit into one recall.
PART_LENGTH = 2400

# Every folder has its own, so only the folder tells them apart.
_COMMON_NAMES = {"claude", "claude.local", "agents", "gemini", "memory", "readme", "index"}
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)
_TITLE = re.compile(r"^title: +([^|>\s].*)", re.MULTILINE)
_FENCE_OR_HEADING = re.compile(r"^ {0,3}(?:(```+|~~~+)|#{1,6}[ \t]+(.+))", re.MULTILINE)


def why_no_note(path: PurePosixPath) -> Reason | None:
    name = path.name.lower()
    if name.endswith(SUFFIXES) and not name.endswith(".excalidraw.md"):
        return None
    return "nested_archive" if name.endswith(".zip") else "other_type"


def parts(order: Order, path: PurePosixPath, content: bytes) -> list[Part]:
    text = _decoded(content).strip()
    if not one_line(text):
        raise Skip("empty")
    pieces = [(0, text)] if len(text) <= PART_LENGTH else MarkdownSplitter(PART_LENGTH).chunk_indices(text)
    title, headings = _title(path, text), _headings(text)
    found: dict[str, Part] = {}
    carried = ""
    for number, (at, piece) in enumerate(pieces, 1):
        # A heading belongs to what follows it.
        if number < len(pieces) and len(carried) < PART_LENGTH and piece.startswith("#") and "\n" not in piece:
            carried += f"{piece}\n\n"
            continue
        piece, carried = carried + piece, ""
        heading = headings[bisect_right(headings, at, key=lambda one: one[0]) - 1][1]
        named = f"{title}: {heading}" if at and heading and heading != title else title
        part_id = id_from(order.user_id, order.project_id, path.stem, piece)
        found[part_id] = Part(part_id, title_for(named, piece), piece)
    return list(found.values())


def _decoded(content: bytes) -> str:
    try:
        text = decode(content)
    except UnicodeDecodeError:
        raise Skip("encoding") from None
    if "\0" in text:
        raise Skip("encoding")
    return unicodedata.normalize("NFC", with_plain_line_ends(text))


def _title(path: PurePosixPath, text: str) -> str:
    if (front := _FRONT_MATTER.match(text)) and (given := _TITLE.search(front[1])):
        return given[1].strip().strip("\"'")
    return "/".join(path.parts[-2:]) if path.stem.lower() in _COMMON_NAMES else path.stem


def _headings(text: str) -> list[tuple[int, str]]:
    """With where each begins. A comment in a code block is none."""
    headings, fence = [(0, "")], None
    for match in _FENCE_OR_HEADING.finditer(text):
        if fence:
            fence = None if match[1] and match[1].startswith(fence) else fence
        elif not (fence := match[1]):
            headings.append((match.start(), match[2].strip()))
    return headings
