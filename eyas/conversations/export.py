"""A conversation as a file to take away."""

import re
from collections.abc import Iterator
from urllib.parse import quote

import msgspec

from eyas.conversations.views import ConversationSummary, MessageView, ToolRow
from eyas.record import Record
from eyas.text import fenced, one_line

_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.MULTILINE)
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


class Export(Record, frozen=True, kw_only=True):
    format: str = "eyas.conversation"
    version: int = 1
    exported_at: str
    conversation: ConversationSummary
    # Following `parentId` from here gives the branch that was shown.
    head_id: str | None
    # Of all branches, the oldest first.
    messages: list[MessageView]


def as_json(export: Export) -> bytes:
    return msgspec.json.format(msgspec.json.encode(export)) + b"\n"


def as_markdown(title: str, thread: list[MessageView]) -> bytes:
    from eyas.conversations.inert import inert

    parts = [f"# {_literal(title) or 'Conversation'}", *(part for message in thread for part in _parts(message))]
    return inert("\n\n".join(filter(None, parts)) + "\n").encode()


def disposition(title: str, suffix: str) -> str:
    """The header of a download. The name holds only letters, digits and hyphens, which every system takes."""
    name = "-".join(re.findall(r"[^\W_]+", title))[:60].rstrip("-")
    if not name or _RESERVED_ON_WINDOWS.fullmatch(name):
        name = "conversation"
    plain = name if name.isascii() else "conversation"
    return f"attachment; filename=\"{plain}.{suffix}\"; filename*=UTF-8''{quote(name)}.{suffix}"


def _parts(message: MessageView) -> Iterator[str]:
    meta, written = message.turn_meta, 0
    who = "User" if message.role == "user" else f"Assistant ({meta.model})" if meta and meta.model else "Assistant"
    yield f"## {_literal(who)} · {message.created_at[:16].replace('T', ' ')} UTC"
    for row in message.tool_calls:
        yield _closed(message.content[written : row.text_offset])
        yield from _call(row)
        written = row.text_offset
    yield _closed(message.content[written:])
    yield "\n".join(f"- Attachment: {_literal(attachment.name)}" for attachment in message.attachments)
    if message.role == "assistant" and (outcome := meta.outcome if meta else "running") != "completed":
        yield f"*({outcome.replace('_', ' ')})*"


def _call(row: ToolRow) -> Iterator[str]:
    yield f"**{_literal(row.name)}**: {row.status.replace('_', ' ')}"
    yield fenced(msgspec.json.format(msgspec.json.encode(row.input)).decode(), "json")
    if result := row.diff or row.output:
        yield fenced(result.rstrip(), "diff" if row.diff else "text")


def _literal(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&#~|$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))


def _closed(text: str) -> str:
    """An answer that was stopped inside a code block would swallow all that follows."""
    opened = ""
    for fence, rest in _FENCE.findall(text):
        if not opened:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return "\n".join(filter(None, [text.strip("\n"), opened]))
