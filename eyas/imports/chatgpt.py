"""A conversation of a ChatGPT export. The format has no specification, and any field may be null or missing."""

import json
import re
from contextlib import suppress
from typing import Any

from eyas.imports.chats import Attached, Chat, Node, document, moment, text_in
from eyas.json_text import half_pairs_dropped

# Citations and widgets, which ChatGPT's own page draws, in their newer and older spelling.
_MARKER = re.compile("\ue200[^\ue200\ue201]*\ue201|【[^【】]*†[^【】]*】|[\ue203-\ue206]")
_ENTITY = re.compile('entity\ue202\\["[^"]*", ?"([^"]*)"')


def read(raw: dict[str, Any]) -> Chat:
    return Chat(
        "ChatGPT",
        text_in(raw, "conversation_id") or text_in(raw, "id"),
        text_in(raw, "title"),
        moment(raw.get("create_time")),
        moment(raw.get("update_time")),
        [_node(key, entry or {}) for key, entry in (raw["mapping"] or {}).items()],
        text_in(raw, "current_node"),
        bool(raw.get("is_archived")),
    )


def _node(key: str, entry: dict[str, Any]) -> Node:
    message = entry.get("message") or {}
    content, metadata = message.get("content") or {}, message.get("metadata") or {}
    role, recipient = (message.get("author") or {}).get("role"), text_in(message, "recipient") or "all"
    node = Node(key, entry.get("parent"), moment(message.get("create_time")), "user" if role == "user" else "assistant")
    if role not in ("user", "assistant", "tool") or metadata.get("is_visually_hidden_from_conversation"):
        return node
    parts = content.get("parts") or []
    pieces = [part if isinstance(part, str) else text_in(part or {}, "text") for part in parts]
    text = "\n\n".join(filter(None, pieces)) or text_in(content, "text")
    if role == "user":
        node.texts, node.files = [text], _files(parts, metadata.get("attachments") or [])
    elif role == "tool":
        # Of what tools return, only the pictures that were made were ever shown.
        made = [part for part in parts if isinstance(part, dict) and _is_made(part.get("metadata") or {})]
        node.files = _files(made, [])
    elif recipient == "all":
        node.model = text_in(metadata, "model_slug") or None
        is_code = content.get("content_type") == "code"
        node.texts = [document("", text) if is_code else _with_links(text, metadata.get("content_references") or [])]
        node.thoughts = [text_in(one, "content") or text_in(one, "summary") for one in content.get("thoughts") or []]
        node.files = _files(parts, [])
    elif recipient == "python":
        node.texts = [document("", text, "python")]
    elif recipient.startswith("canmore."):
        with suppress(ValueError, AttributeError, RecursionError):
            canvas = json.loads(half_pairs_dropped(text))
            language = text_in(canvas, "type").partition("/")[2]
            changes = [text_in(update, "replacement") for update in canvas.get("updates") or []]
            written = [text_in(canvas, "content"), *changes]
            node.texts = [document(text_in(canvas, "name"), one, language) for one in written]
    return node


def _is_made(metadata: dict[str, Any]) -> bool:
    return bool(metadata.get("dalle") or metadata.get("generation"))


def _files(parts: list[Any], attachments: list[dict[str, Any]]) -> list[Attached]:
    """A picture is listed both as a part and as an attachment, which has its name."""
    pictures = [part for part in parts if isinstance(part, dict) and part.get("content_type") == "image_asset_pointer"]
    names = {text_in(picture, "asset_pointer").rpartition("/")[2]: "image" for picture in pictures}
    names |= {text_in(one, "id"): text_in(one, "name") or "file" for one in attachments}
    return [Attached(name, file_id=file_id) for file_id, name in names.items()]


def _with_links(text: str, references: list[dict[str, Any]]) -> str:
    """A reference's `alt` is its marker as Markdown."""
    written = {text_in(one, "matched_text"): text_in(one, "alt") for one in references}

    def plain(marker: re.Match[str]) -> str:
        return written.get(marker[0]) or (entity[1] if (entity := _ENTITY.search(marker[0])) else "")

    return _MARKER.sub(plain, text)
