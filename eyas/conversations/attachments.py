"""Attachments on disk, and what a model gets in their place. These functions block: call them in a thread."""

import base64
import os
import shutil
from pathlib import Path
from typing import IO

from eyas.conversations.blocks import Block, File, Image, Text
from eyas.conversations.documents import media_type
from eyas.conversations.outcome import Notice
from eyas.conversations.records import Attachment
from eyas.errors import too_large
from eyas.providers.request import PromptMessage
from eyas.record import new_id
from eyas.text import one_line
from eyas.whole_files import whole_file

MAX_ATTACHMENT_BYTES = 50 * 2**20
# Of all of one message's attachments, and of all that a request repeats from earlier messages.
MAX_BYTES_PER_MESSAGE = 100 * 2**20
MAX_REPEATED_BYTES = 20 * 2**20

# What providers take as images.
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def save(folder: Path, conversation_id: str, name: str, content: IO[bytes]) -> Attachment:
    size = content.seek(0, os.SEEK_END)
    if size > MAX_ATTACHMENT_BYTES:
        raise too_large("file", MAX_ATTACHMENT_BYTES)
    content.seek(0)
    attachment = Attachment(new_id(), conversation_id, name, media_type(content.read(4096), name), size)
    folder.mkdir(parents=True, exist_ok=True)
    content.seek(0)
    with whole_file(folder / attachment.id) as file:
        shutil.copyfileobj(content, file)
    return attachment


def as_block(attachment: Attachment) -> Block:
    kind = Image if attachment.media_type in IMAGE_TYPES else File
    return kind(attachment.media_type, attachment.id, attachment.name)


def text_of(file: Path) -> Path:
    return file.with_suffix(".txt")


def problem_of(file: Path) -> Path:
    """Holds the code of why a file has no text."""
    return file.with_suffix(".problem")


def has_attachments(prompt: list[PromptMessage]) -> bool:
    return any(type(block) in (Image, File) for message in prompt for block in message.blocks)


def omit_images(prompt: list[PromptMessage], why: str = "this model cannot see images") -> list[Notice]:
    """Returns what the user should know."""
    count = 0
    for message in prompt:
        for index, block in enumerate(message.blocks):
            if isinstance(block, Image):
                count += 1
                message.blocks[index] = Text(f"[image omitted ({block.media_type}): {why}]")
    return [{"code": "images_omitted", "count": count}] if count else []


def load(folder: Path, prompt: list[PromptMessage], *, sees_images: bool) -> list[Notice]:
    """Put each attachment's content, or a note, in its place."""
    notices = [] if sees_images else omit_images(prompt)
    newest = max(message.question_seq for message in prompt)
    room, left_out = MAX_REPEATED_BYTES, 0
    for message in reversed(prompt):
        for index, block in enumerate(message.blocks):
            if isinstance(block, Image | File):
                path = folder / block.attachment_id
                try:
                    if message.question_seq != newest:
                        room -= (path if isinstance(block, Image) else text_of(path)).stat().st_size
                    left_out += room < 0
                    too_old = Text(f"[attachment omitted ({block.name}): too much has been attached since]")
                    message.blocks[index] = too_old if room < 0 else _read(path, block)
                except OSError:
                    problem = problem_of(folder / block.attachment_id)
                    reason = (problem.read_text().strip() if problem.exists() else "") or "damaged"
                    notices.append({"code": "attachment_unreadable", "name": block.name, "reason": reason})
                    message.blocks[index] = Text(f"[attachment omitted ({block.name}): it cannot be read]")
    return notices + ([{"code": "attachments_left_out", "count": left_out}] if left_out else [])


def _read(path: Path, block: Image | File) -> Block:
    if isinstance(block, Image):
        return Image(block.media_type, data=base64.b64encode(path.read_bytes()).decode())
    return Text(
        f"[attached file: {block.name}]\n{text_of(path).read_bytes().decode()}\n[end of {block.name}]", from_file=True
    )


def file_name(sent: str | None) -> str:
    """Only ever shown: on disk, a file goes by its id."""
    return one_line((sent or "").replace("\\", "/").rpartition("/")[2])[-200:] or "file"
