"""Attachments on disk, and what a model gets in their place. These functions block: call them in a thread."""

import base64
import os
import shutil
from pathlib import Path
from typing import IO

from eyas.conversations.blocks import Block, File, Image, Text
from eyas.conversations.outcome import Notice
from eyas.conversations.records import Attachment
from eyas.errors import too_large
from eyas.providers.request import PromptMessage
from eyas.record import new_id

MAX_ATTACHMENT_BYTES = 50 * 2**20

# By content, since a name or a declared type proves nothing. These four are what providers take.
_IMAGE_SIGNATURES = {
    "image/png": (0, b"\x89PNG\r\n\x1a\n"),
    "image/jpeg": (0, b"\xff\xd8\xff"),
    "image/gif": (0, b"GIF8"),
    "image/webp": (8, b"WEBPVP8"),
}


def save(folder: Path, conversation_id: str, name: str, content: IO[bytes]) -> Attachment:
    size = content.seek(0, os.SEEK_END)
    if size > MAX_ATTACHMENT_BYTES:
        raise too_large("file", MAX_ATTACHMENT_BYTES)
    content.seek(0)
    head = content.read(16)
    media_type = next(
        (kind for kind, (at, mark) in _IMAGE_SIGNATURES.items() if head.startswith(mark, at)),
        "application/octet-stream",
    )
    attachment = Attachment(new_id(), conversation_id, name, media_type, size)
    folder.mkdir(parents=True, exist_ok=True)
    content.seek(0)
    with (folder / attachment.id).open("xb") as file:
        shutil.copyfileobj(content, file)
        file.flush()
        os.fsync(file.fileno())
    return attachment


def as_block(attachment: Attachment) -> Block:
    kind = Image if attachment.media_type in _IMAGE_SIGNATURES else File
    return kind(attachment.media_type, attachment.id, attachment.name)


def has_attachments(prompt: list[PromptMessage]) -> bool:
    return any(type(block) in (Image, File) for message in prompt for block in message.blocks)


def omit_images(prompt: list[PromptMessage]) -> list[Notice]:
    """For a model that cannot see. Returns what the user should know."""
    count = 0
    for message in prompt:
        for index, block in enumerate(message.blocks):
            if isinstance(block, Image):
                count += 1
                message.blocks[index] = Text(f"[image omitted ({block.media_type}): this model cannot see images]")
    return [{"code": "images_omitted", "count": count}] if count else []


def load(folder: Path, prompt: list[PromptMessage], *, sees_images: bool) -> list[Notice]:
    """Put each attachment's content, or a note, in its place."""
    notices = [] if sees_images else omit_images(prompt)
    for message in prompt:
        for index, block in enumerate(message.blocks):
            if isinstance(block, Image | File):
                try:
                    message.blocks[index] = _read(folder / block.attachment_id, block)
                except (OSError, UnicodeDecodeError):
                    notices.append({"code": "attachment_unreadable", "name": block.name})
                    message.blocks[index] = Text(f"[attachment omitted ({block.name}): it cannot be read]")
    return notices


def _read(path: Path, block: Image | File) -> Block:
    if isinstance(block, Image):
        return Image(block.media_type, data=base64.b64encode(path.read_bytes()).decode())
    return Text(f"[attached file: {block.name}]\n{path.read_text('utf-8-sig')}\n[end of {block.name}]")
