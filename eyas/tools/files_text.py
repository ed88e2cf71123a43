"""A text file as a model sees it, with plain newlines and no mark, and the way back to the file's own bytes."""

import io
import re
from typing import BinaryIO

from eyas.folders.encodings import HEAD_BYTES, encoding_of, is_binary
from eyas.privacy.clipping import CONTEXT, head_within
from eyas.tools.diffs import Matcher, common_ends
from eyas.tools.tool import MAX_OUTPUT_BYTES, ToolError

MAX_EDIT_BYTES = 8 * 2**20
MAX_EDIT_LINES = 250_000
MAX_REPLACEMENTS = 50_000
# How far into a file `offset` can go.
MAX_SKIPPED = 256 * 2**20
# Room is left for the notes that follow the text.
PAGE_BYTES = MAX_OUTPUT_BYTES - 512

_UNDECODED = re.compile("[\udc80-\udcff]")


def require_text(head: bytes, name: str) -> None:
    if is_binary(head):
        raise ToolError(f"{name} is a binary file, not text. Use a command that understands its format.")


def read_page(file: BinaryIO, name: str, first: int, limit: int) -> str:
    head = file.read(HEAD_BYTES)
    if not head:
        return "[The file is empty.]"
    require_text(head, name)
    mark, codec = encoding_of(head)
    file.seek(len(mark))
    with io.TextIOWrapper(file, codec, "replace", newline="") as reader:
        text = reader.read(PAGE_BYTES + 1)
        end = _line_end(text)
        text = _skip(reader, text, end, first - 1, name)
        text += reader.read(max(0, PAGE_BYTES + CONTEXT - len(text)))

    page = text[:PAGE_BYTES].encode()[:PAGE_BYTES].decode(errors="ignore")
    *lines, rest = page.split(end, limit)
    notes = []
    if len(page) < len(text) and not lines:
        page = head_within(text, PAGE_BYTES)
        notes.append(f"[Line {first} is too long, and is cut here. The next line is at offset {first + 1}.]")
    elif len(page) < len(text) or (rest and len(lines) == limit):
        page = page[: len(page) - len(rest)]
        notes.append(f"[Lines {first} to {first + len(lines) - 1}. More follow at offset {first + len(lines)}.]")
    if "\ufffd" in page:
        notes.append("[\ufffd may stand for bytes that are not UTF-8. Leave those parts out of edits.]")
    page = _plain(page, end)
    return "\n".join([page.removesuffix("\n"), *notes]) if notes else page


def _skip(reader: io.TextIOBase, text: str, end: str, lines: int, name: str) -> str:
    passed = skipped = 0
    while text:
        if passed + (count := text.count(end)) >= lines:
            if rest := text.split(end, lines - passed)[-1] or reader.read(1):
                return rest
            passed = lines
            break
        passed += count
        skipped += len(text)
        if skipped > MAX_SKIPPED:
            raise ToolError(f"Line {lines + 1} is too far into {name}. Use grep, or a command such as tail.")
        unfinished = not text.endswith(end)
        if not (text := reader.read(2**18)):
            passed += unfinished
    if lines:
        raise ToolError(f"{name} ends at line {passed}. Use a smaller offset.")
    return "[The file is empty.]"


def _line_end(text: str) -> str:
    """A lone carriage return ends lines only where nothing else does."""
    return "\r" if "\r" in text and "\n" not in text else "\n"


def _plain(text: str, end: str = "\n") -> str:
    return text.replace("\r\n", "\n").replace(end, "\n")


def require_editable_size(name: str, size: int, lines: int) -> None:
    if size > MAX_EDIT_BYTES or lines > MAX_EDIT_LINES:
        raise ToolError(
            f"{name} is, or would be, over {MAX_EDIT_BYTES // 2**20} MiB or {MAX_EDIT_LINES:,} lines, "
            "which is too large for this tool. Use a command."
        )


class TextFile:
    def __init__(self, name: str, content: bytes) -> None:
        require_text(content, name)
        self.name = name
        self._mark, self._codec = encoding_of(content)
        # Bytes that are not text go back as they came.
        self._errors = "surrogateescape" if self._codec == "utf-8" else "surrogatepass"
        try:
            raw = content[len(self._mark) :].decode(self._codec, self._errors)
        except UnicodeDecodeError:
            raise ToolError(f"{name} is damaged: it ends in the middle of a character.") from None
        end = _line_end(raw)
        require_editable_size(name, len(content), raw.count(end))
        self.text = _plain(raw, end)
        self._ends: list[str] = re.findall("\r?\n" if end == "\n" else end, raw)

    def rewritten(self, content: str) -> tuple[str, bytes]:
        """The new text, and the bytes to store."""
        content = content.removeprefix("\ufeff") if self._mark else content
        return self._joined(["", ""], self.text, content)

    def edited(self, old: str, new: str, *, everywhere: bool) -> tuple[str, bytes]:
        old = _plain(old)
        count = self.text.count(old)
        if not count:
            raise ToolError(f"old_string is not in {self.name}. {self._hint(old)}")
        # `count` misses a second occurrence that overlaps the first.
        first = self.text.find(old)
        if not everywhere and (second := self.text.find(old, first + 1)) >= 0:
            raise ToolError(
                f"old_string occurs {max(count, 2)} times in {self.name}, first at lines {self._line_at(first)} and "
                f"{self._line_at(second)}. Add surrounding lines to make it unique, or set replace_all."
            )
        if count > MAX_REPLACEMENTS:
            raise ToolError(
                f"old_string occurs {count:,} times in {self.name}, too often for this tool. Use a command."
            )
        require_editable_size(self.name, len(self.text) + count * (len(new) - len(old)), 0)
        return self._joined(self.text.split(old), old, new)

    def _joined(self, kept: list[str], old: str, new: str) -> tuple[str, bytes]:
        """Put `new` between the kept pieces, where `old` was."""
        if not new.isascii() and _UNDECODED.search(self.text):
            raise ToolError(f"{self.name} is not UTF-8, so only ASCII can be added. Convert it first, as with iconv.")
        plain = _plain(new)
        text = plain.join(kept)
        require_editable_size(self.name, len(text), text.count("\n"))
        if not self._ends:
            raw = new.join(kept)
        elif len(set(self._ends)) == 1:
            raw = text.replace("\n", self._ends[0])
        else:
            ends = [*self._mixed_ends(kept, old, plain), ""]
            raw = "".join(line + end for line, end in zip(text.split("\n"), ends, strict=True))
        try:
            return text, self._mark + raw.encode(self._codec, self._errors)
        except UnicodeEncodeError:
            raise ToolError("The new text holds half of a surrogate pair. Write the whole character.") from None

    def _mixed_ends(self, kept: list[str], old: str, new: str) -> list[str]:
        """A line that stays keeps its end, and a new one takes that of the line whose place it takes."""
        origins, removed, last = _origins(old.split("\n"), new.split("\n"))[:-1], old.count("\n"), len(self._ends) - 1
        position = kept[0].count("\n")
        ends = self._ends[:position]
        for piece in kept[1:]:
            ends += [self._ends[min(position + origin, last)] for origin in origins]
            start, position = position + removed, position + removed + piece.count("\n")
            ends += self._ends[start:position]
        return ends

    def _line_at(self, index: int) -> int:
        return self.text.count("\n", 0, index) + 1

    def _hint(self, old: str) -> str:
        squeezed, wanted = _squeezed(self.text), _squeezed(old).strip()
        if wanted and (index := squeezed.find(wanted)) >= 0:
            line = squeezed.count(b"\n", 0, index) + 1
            return f"The text at line {line} differs only in spaces or tabs. Read it, and copy it exactly."
        return "Read the file again, and copy the text exactly."


def _squeezed(text: str) -> bytes:
    return text.replace("\u00a0", "").encode(errors="replace").translate(None, b" \t\r")


def _origins(old: list[str], new: list[str]) -> list[int]:
    """For each new line, the index of the old line that it is, or replaces, or comes before."""
    head, tail = common_ends(old, new)
    origins = list(range(head))
    for _, i, i_end, j, j_end in Matcher(old[head : len(old) - tail], new[head : len(new) - tail]).get_opcodes():
        origins += [head + max(i, min(i + step, i_end - 1)) for step in range(j_end - j)]
    return [*origins, *range(len(old) - tail, len(old))]
