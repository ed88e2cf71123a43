"""The text of an attachment. The parsers meet hostile files, so they run in a process of their own.

    python -m eyas.conversations.documents FILE

prints the text and exits 0, or prints `binary`, `encrypted`, `no_text` or `damaged` and exits 1.
"""

import codecs
import io
import logging
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any, BinaryIO, Literal

from eyas.folders.encodings import HEAD_BYTES, encoding_of, is_binary

MAX_TEXT_BYTES = 2_000_000
MAX_MEMORY = 2**30
MAX_SECONDS = 30
CUT = "\n[the rest of the document is left out]\n"

PDF = "application/pdf"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
UNKNOWN = "application/octet-stream"

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SIGNATURES: dict[str, tuple[int, bytes | tuple[bytes, ...]]] = {
    "image/png": (0, b"\x89PNG\r\n\x1a\n"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/gif": (0, (b"GIF87a", b"GIF89a")),
    "image/webp": (8, b"WEBPVP8"),
    PDF: (0, b"%PDF-"),
}
_TEXT_TYPES = {
    ".csv": "text/csv",
    ".htm": "text/html",
    ".html": "text/html",
    ".json": "application/json",
    ".md": "text/markdown",
    ".svg": "image/svg+xml",
}
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Properties, tracked removals, and the second copy that Word keeps of each text box.
_UNSEEN = {"pPr", "rPr", "del", "moveFrom", "Fallback"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BESIDE_THE_BODY = ("header", "footer", "footnotes", "endnotes")


class Unreadable(Exception):
    def __init__(self, code: Literal["binary", "encrypted", "no_text", "damaged"]) -> None:
        super().__init__(code)
        self.code = code


class _OutOfTime(BaseException):
    """Not an Exception, which the parsers catch in order to carry on."""


def media_type(head: bytes, name: str) -> str:
    """By the file's first bytes. The name only tells kinds of text, and of ZIP file, apart."""
    suffix = PurePath(name).suffix.lower()
    if known := next((kind for kind, (at, mark) in _SIGNATURES.items() if head.startswith(mark, at)), None):
        return known
    if head.startswith(_ZIP):
        return WORD if suffix == ".docx" or b"word/" in head else "application/zip"
    try:
        codecs.getincrementaldecoder(encoding_of(head)[1])().decode(head)
    except UnicodeDecodeError:
        return UNKNOWN
    return UNKNOWN if is_binary(head) else _TEXT_TYPES.get(suffix, "text/plain")


def text_of(file: BinaryIO) -> str:
    """At most MAX_TEXT_BYTES, and a mark. When time or memory runs out, what was read until then."""
    text, complete = bytearray(), False
    try:
        with suppress(_OutOfTime, MemoryError):
            for piece in _pieces(file):
                text += piece[: MAX_TEXT_BYTES + 1].replace("\0", "").encode(errors="replace")
                if len(text) > MAX_TEXT_BYTES:
                    break
            else:
                complete = True
    except Unreadable:
        raise
    except Exception as error:
        # A parser can fail in any way on a file made for the purpose.
        raise Unreadable("damaged") from error
    if not text.strip():
        raise Unreadable("no_text" if complete else "damaged")
    if complete:
        return text.decode()
    # Only here, since the privacy scan is slow to import.
    from eyas.privacy.clipping import broken_off

    return broken_off(text[:MAX_TEXT_BYTES].decode(errors="ignore")) + CUT


def _pieces(file: BinaryIO) -> Iterator[str]:
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if head.lstrip().startswith(b"%PDF-"):
        return _pdf(file)
    if head.startswith(_ZIP):
        return _word(file)
    # Word wraps a document with a password in its older format.
    if head.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in file.read(2**26):
        raise Unreadable("encrypted")
    if is_binary(head):
        raise Unreadable("binary")
    return _plain(file, *encoding_of(head))


def _plain(file: BinaryIO, mark: bytes, codec: str) -> Iterator[str]:
    file.seek(len(mark))
    try:
        with io.TextIOWrapper(file, codec) as reader:
            yield reader.read(MAX_TEXT_BYTES + 1)
    except UnicodeDecodeError:
        raise Unreadable("binary") from None


def _pdf(file: BinaryIO) -> Iterator[str]:
    from pypdf import PdfReader

    reader = PdfReader(file)
    # Many have a password only against printing or editing, and open with an empty one.
    if reader.is_encrypted and not reader.decrypt(""):
        raise Unreadable("encrypted")
    for page in reader.pages:
        yield page.extract_text().strip() + "\n\n"


def _word(file: BinaryIO) -> Iterator[str]:
    from zipfile import ZipFile

    import docx
    from docx.oxml.parser import parse_xml

    with ZipFile(file) as archive:
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise Unreadable("binary")
    document = docx.Document(file)
    yield from _word_text(document.element.body)
    for relation in document.part.rels.values():
        if relation.reltype.rpartition("/")[2] in _BESIDE_THE_BODY and not relation.is_external:
            text = "".join(_word_text(parse_xml(relation.target_part.blob))).strip()
            yield f"\n{text}\n" if text else ""


def _word_text(parent: Any) -> Iterator[str]:
    """From the XML, since python-docx's own `text` leaves out tracked insertions, form fields and text boxes."""
    for element in parent.iterchildren("{*}*"):
        name = element.tag.rpartition("}")[2]
        if name == "t":
            yield element.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "tc":
            # A merged cell fills its columns, so that those after it stay under their headings.
            span = element.find(f"{_W}tcPr/{_W}gridSpan")
            columns = 1 if span is None else min(int(span.get(f"{_W}val")), 64)
            yield f"| {' '.join(''.join(_word_text(element)).split())} " + "| " * (columns - 1)
        elif name not in _UNSEEN:
            yield from _word_text(element)
            if name in ("p", "tr"):
                yield "\n" if name == "p" else "|\n"


def _limit_this_process() -> None:
    def stop(*_: object) -> None:
        raise _OutOfTime

    # The limit on processor time is for a parser stuck in C, which the alarm cannot interrupt.
    limits = {resource.RLIMIT_AS: MAX_MEMORY, resource.RLIMIT_CPU: MAX_SECONDS + 5, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        # A lower limit may be in force already, and macOS takes none on memory.
        with suppress(ValueError):
            resource.setrlimit(kind, (limit, limit))
    signal.signal(signal.SIGALRM, stop)
    signal.alarm(MAX_SECONDS)


def main(path: str) -> int:
    _limit_this_process()
    logging.disable()
    try:
        with Path(path).open("rb") as file:
            output, status = text_of(file), 0
    except Unreadable as error:
        output, status = error.code + "\n", 1
    except OSError:
        output, status = "damaged\n", 1
    signal.alarm(0)
    sys.stdout.buffer.write(output.encode())
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
