"""What a model is shown of a design. Markup may be megabytes long: call these in a thread."""

import re
from html.parser import HTMLParser

from eyas.designs.records import DesignKind
from eyas.privacy.clipping import clipped, head
from eyas.tools.tool import ToolError

MAX_BYTES = 2 * 2**20
WHOLE_UP_TO = 6000
PAGE = 24_000
MAX_LANDMARKS = 80

_EMBEDDED = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=\r\n]{100,}")
_SVG = re.compile(r"(?:\s|<\?[^>]*>|<!--.*?-->|<!doctype svg[^>\[]*(?:\[.*?\]\s*)?>)*+<svg[\s>]", re.I | re.S)
_LANDMARKS = frozenset(("style", "header", "nav", "main", "aside", "footer", "section", "form", "table", "dialog"))
_HEADINGS = frozenset(("title", "h1", "h2", "h3"))


def kind_of(markup: str) -> DesignKind:
    return "svg" if _SVG.match(markup) else "html"


def brief(markup: str) -> str:
    if len(text := _legible(markup)) <= WHOLE_UP_TO:
        return text
    marks = _Outline(text).landmarks
    # The outermost first, if there is no room for all.
    kept = sorted(sorted(marks, key=lambda mark: mark[1])[:MAX_LANDMARKS])
    listed = "".join(f"\n{offset}: {' '.join(label.split())}" for offset, _, label in kept)
    return f"Only an outline of its {len(text)} characters, each part with its offset:{listed}"


def part(markup: str, element_id: str, offset: int) -> str:
    """A page of the whole, or of one element."""
    text = _legible(markup)
    start, end = 0, len(text)
    if element_id:
        if (span := _Outline(text).spans.get(element_id.removeprefix("#"))) is None:
            raise ToolError(f"No element has the id {element_id}. Read by offset instead.")
        start, end = span
    if (start := max(start, offset)) >= end:
        raise ToolError(f"It ends at offset {end}.")
    shown = head(text[start:end], PAGE)
    return shown if start + len(shown) == end else f"{shown}\n[It goes on at offset {start + len(shown)}.]"


def _legible(markup: str) -> str:
    """An embedded image or font says nothing to a model."""
    return _EMBEDDED.sub("…", markup)


class _Outline(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open: list[tuple[str, str | None]] = []
        # Each one's offset, depth and label.
        self.landmarks: list[tuple[int, int, str]] = []
        self.spans: dict[str, tuple[int, int]] = {}
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        at, name = self._at(), dict(attrs).get("id")
        if name or tag in _LANDMARKS or tag in _HEADINGS:
            self.landmarks.append((at, len(self._open), f"{tag}#{clipped(name, 80)}" if name else tag))
        if name := None if name in self.spans else name:
            # As it stays for an element that has no end tag.
            self.spans[name] = (at, at + len(self.get_starttag_text() or ""))
        self._open.append((tag, name))

    def handle_endtag(self, tag: str) -> None:
        # Only so far back, or stray end tags would take quadratic time.
        for depth in reversed(range(max(0, len(self._open) - 200), len(self._open))):
            if self._open[depth][0] == tag:
                if name := self._open[depth][1]:
                    self.spans[name] = (self.spans[name][0], self._text.find(">", self._at()) + 1)
                del self._open[depth:]
                return

    def handle_data(self, data: str) -> None:
        if self._open and self._open[-1][0] in _HEADINGS and len((last := self.landmarks[-1])[2]) < 100:
            self.landmarks[-1] = (last[0], last[1], f"{last[2]} {clipped(data, 80)}")

    def parse_marked_section(self, i: int, report: object = True) -> int:
        """Python's own raises for a keyword that it does not know, where a browser sees a comment."""
        return self.parse_bogus_comment(i)

    def _at(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
