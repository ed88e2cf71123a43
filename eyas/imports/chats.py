"""A conversation as an export has it, a tree of nodes, and the messages that it becomes."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct

from eyas.conversations.attachments import as_block
from eyas.conversations.blocks import Block, Text, Thinking
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import Attachment, Message
from eyas.conversations.titles import first_words
from eyas.imports.items import FoundThread, Skip, id_from
from eyas.record import time_as_text, timestamp
from eyas.text import fenced, one_line

MAX_NODES = 50_000
MAX_CHARACTERS = 32_000_000


class Attached(Struct, frozen=True):
    name: str
    # The export holds its text, or a file whose name begins with its id, or neither.
    text: str = ""
    file_id: str = ""


class Node(Struct):
    id: str
    parent: str | None
    at: str | None
    role: Literal["user", "assistant"] = "assistant"
    texts: list[str] = []
    thoughts: list[str] = []
    files: list[Attached] = []
    model: str | None = None

    @property
    def is_shown(self) -> bool:
        return bool(self.files or any(text.strip() for text in (*self.texts, *self.thoughts)))


class Chat(Struct, frozen=True):
    maker: Literal["ChatGPT", "Claude"]
    id: str | None
    title: str
    created_at: str | None
    updated_at: str | None
    nodes: list[Node]
    current: str | None
    archived: bool = False


# Given the conversation's id and the attachment's. None if the export lacks the file.
Unpack = Callable[[str, str, Attached], Attachment | None]


class _Said(Struct, frozen=True):
    """A message to be: a question, or all the nodes of an answer."""

    id: str
    parent_id: str | None
    at: str
    nodes: list[Node]


def moment(value: Any) -> str | None:
    """From seconds, milliseconds or ISO 8601."""
    try:
        if isinstance(value, str):
            at = datetime.fromisoformat(value)
        else:
            at = datetime.fromtimestamp(float(value) / (1000 if value > 1e11 else 1), UTC)
        at = at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return None
    return time_as_text(at) if value else None


def text_in(record: dict[str, Any], key: str) -> str:
    return value if isinstance(value := record.get(key), str) else ""


def document(title: str, content: str, language: str = "") -> str:
    heading = f"**{one_line(title)}**\n\n" if title else ""
    return heading + fenced(content, one_line(language)) if content else ""


def as_thread(user_id: str, chat: Chat, unpack: Unpack) -> FoundThread:
    if len(chat.nodes) > MAX_NODES:
        raise Skip("too_large")
    if not any(node.is_shown for node in chat.nodes):
        raise Skip("empty")
    conversation_id = id_from(user_id, chat.maker, chat.id or f"{chat.created_at} {chat.nodes[0].id} {chat.title}")
    created_at = chat.created_at or min((node.at for node in chat.nodes if node.at), default=timestamp())
    said, head_id = _gathered(conversation_id, _in_order(chat.nodes, created_at), chat.current)
    attachments: list[Attachment] = []
    messages = []
    for seq, one in enumerate(said, 1):
        role, model = one.nodes[0].role, next((node.model for node in reversed(one.nodes) if node.model), None)
        messages.append(
            Message(
                id=one.id,
                conversation_id=conversation_id,
                parent_id=one.parent_id,
                seq=seq,
                role=role,
                author_id=user_id if role == "user" else None,
                blocks=tuple(_blocks(conversation_id, one, unpack, attachments)),
                meta=None if role == "user" else TurnMeta("completed", provider=chat.maker, model=model),
                created_at=one.at,
            )
        )
    title = one_line(chat.title)[:200] or first_words(" ".join(said[0].nodes[0].texts)) or chat.maker
    updated_at = chat.updated_at or max(one.at for one in said)
    return FoundThread(conversation_id, title, chat.archived, created_at, updated_at, head_id, messages, attachments)


def _in_order(nodes: list[Node], start: str) -> Iterator[tuple[Node, str]]:
    """With its time, the oldest first, but never before its parent. Newer exports list no children."""
    numbers = {node.id: number for number, node in enumerate(nodes)}
    children: defaultdict[str | None, list[int]] = defaultdict(list)
    for number in numbers.values():
        children[nodes[number].parent if nodes[number].parent in numbers else None].append(number)
    ready = sorted((nodes[number].at or start, number) for number in children[None])
    while ready:
        at, number = heapq.heappop(ready)
        yield nodes[number], at
        for child in children[nodes[number].id]:
            heapq.heappush(ready, (nodes[child].at or at, child))


def _gathered(conversation_id: str, nodes: Iterator[tuple[Node, str]], current: str | None) -> tuple[list[_Said], str]:
    """With the id of the one that is shown last. An answer that forks half-way becomes two whole versions."""
    said: list[_Said] = []
    # For each node, the message that it is in or follows, and how many nodes that had by then.
    places: dict[str | None, tuple[_Said | None, int]] = {}
    room = MAX_CHARACTERS
    for node, at in nodes:
        last, length = places.get(node.parent, (None, 0))
        if not node.is_shown:
            places[node.id] = last, length
            continue
        # The conversation's id leads, so that its rows lie together in an index.
        message_id = conversation_id[:11] + id_from(conversation_id, node.id)[:14]
        added = [node]
        if last is None or "user" in (node.role, last.nodes[0].role):
            said.append(last := _Said(message_id, last.id if last else None, at, added))
        elif length == len(last.nodes):
            last.nodes.append(node)
        else:
            said.append(last := _Said(message_id, last.parent_id, at, added := [*last.nodes[:length], node]))
        if (room := room - sum(len(text) for one in added for text in (*one.texts, *one.thoughts))) < 0:
            raise Skip("too_large")
        places[node.id] = last, len(last.nodes)
    if not said:
        raise Skip("damaged")
    return said, (places.get(current, (None, 0))[0] or said[-1]).id


def _blocks(conversation_id: str, said: _Said, unpack: Unpack, attachments: list[Attachment]) -> Iterator[Block]:
    texts = [text for node in said.nodes for text in node.texts]
    files = []
    for number, file in enumerate(file for node in said.nodes for file in node.files):
        if attachment := unpack(conversation_id, id_from(said.id, str(number)), file):
            attachments.append(attachment)
            files.append(as_block(attachment))
        else:
            texts.append(f"[attachment not imported: {one_line(file.name)}]")
    if thinking := _joined([thought for node in said.nodes for thought in node.thoughts]):
        yield Thinking(thinking)
    if text := _joined(texts):
        yield Text(text)
    yield from files


def _joined(texts: list[str]) -> str:
    return "\n\n".join(text.strip("\n") for text in texts if text.strip())
