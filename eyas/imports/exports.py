"""Streams the conversations out of an export's JSON files, and finds the files that they name."""

import io
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import ijson

from eyas.conversations.attachments import MAX_ATTACHMENT_BYTES, file_name
from eyas.conversations.documents import media_type
from eyas.conversations.records import Attachment
from eyas.folders.encodings import encoding_of
from eyas.imports import chatgpt, claude
from eyas.imports.chats import Attached, as_thread, text_in
from eyas.imports.files import FILE_ID, SourceFile
from eyas.imports.items import FoundThread, ImportEntry, Order, Skip
from eyas.json_text import half_pairs_dropped

_PAIR_LENGTH = 12


class _Utf8:
    """JSON as the parser takes it."""

    def __init__(self, stream: IO[bytes]) -> None:
        mark, encoding = encoding_of(stream.read(4))
        stream.seek(len(mark))
        self._text = io.TextIOWrapper(stream, encoding, newline="")
        self._pending = self._text.read(4096).lstrip()
        self.is_list = self._pending.startswith("[")

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        pieces, self._pending = [self._pending + self._text.read(size)], ""
        while "\\" in pieces[-1][-_PAIR_LENGTH:] and (more := self._text.read(4 * _PAIR_LENGTH)):
            pieces.append(more)
        return half_pairs_dropped("".join(pieces)).encode()


class Exports:
    def __init__(self, order: Order, files: list[SourceFile]) -> None:
        self._order = order
        self._by_id = {match[0]: file for file in files if (match := FILE_ID.match(file.path.name))}
        # The files that a conversation names, with why one could not be taken.
        self.named: dict[PurePosixPath, Skip | None] = {}

    def read(self, file: SourceFile) -> Iterator[tuple[FoundThread | ImportEntry, int]]:
        """Each with how far into the file it lies. What precedes damage is kept."""
        count = 0
        with file.opened() as stream:
            try:
                source = _Utf8(stream)
                for count, raw in enumerate(ijson.items(source, "item" if source.is_list else ""), 1):
                    if count == 1 and not (isinstance(raw, dict) and raw.keys() & {"mapping", "chat_messages"}):
                        raise Skip("not_an_export")
                    yield self._converted(raw, f"{file.path} #{count}"), stream.tell()
            except UnicodeError:
                raise Skip("encoding") from None
            except (ijson.JSONError, ArithmeticError):
                raise Skip("damaged" if file.size else "empty") from None
            except MemoryError:
                raise Skip("too_large") from None
        if not count:
            raise Skip("empty")

    def _converted(self, raw: Any, place: str) -> FoundThread | ImportEntry:
        try:
            place = f"{place} {text_in(raw, 'title') or text_in(raw, 'name')}"[:400].strip()
            chat = claude.read(raw) if "chat_messages" in raw else chatgpt.read(raw)
            return as_thread(self._order.user_id, chat, self._unpack)
        except Skip as skip:
            return skip.entry(place)
        except (AttributeError, KeyError, TypeError):
            return Skip("damaged").entry(place)

    def _unpack(self, conversation_id: str, attachment_id: str, attached: Attached) -> Attachment | None:
        content, name = attached.text.encode(), file_name(attached.name)
        if file := self._by_id.get(attached.file_id):
            self.named[file.path] = None
            try:
                if self._order.stage or file.size > MAX_ATTACHMENT_BYTES:
                    content = file.read(MAX_ATTACHMENT_BYTES)
            except Skip as skip:
                self.named[file.path] = skip
            name += file.path.suffix if name == "image" else ""
        if not self._order.stage or not 0 < len(content) <= MAX_ATTACHMENT_BYTES:
            return None
        try:
            with Path(self._order.stage, attachment_id).open("wb") as copy:
                copy.write(content)
                copy.flush()
                os.fsync(copy.fileno())
        except OSError as error:
            # A full disk is no fault of the export, so nothing is skipped for it.
            raise SystemExit(error.strerror) from None
        if attached.text and name.lower().endswith((".pdf", ".docx", ".doc", ".xlsx", ".pptx")):
            name += ".txt"
        return Attachment(attachment_id, conversation_id, name, media_type(content[:4096], name), len(content))
