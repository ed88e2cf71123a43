"""A conversation of a Claude export. Older ones name no parents, and have a message's text but no blocks."""

from typing import Any

from eyas.imports.chats import Attached, Chat, Node, document, moment, text_in
from eyas.text import one_line


def read(raw: dict[str, Any]) -> Chat:
    nodes: list[Node] = []
    for message in raw["chat_messages"] or []:
        # A first message names a parent that does not exist.
        parent = text_in(message, "parent_message_uuid") or (nodes[-1].id if nodes else None)
        node = Node(text_in(message, "uuid") or str(len(nodes)), parent, moment(message.get("created_at")))
        sender = text_in(message, "sender")
        node.role = "user" if sender in ("human", "user") else "assistant"
        node.model = text_in(raw, "model") or None
        blocks = message.get("content") or [{"type": "text", "text": text_in(message, "text")}]
        node.texts = [_written(block) for block in blocks]
        node.thoughts = [text_in(block, "thinking") for block in blocks]
        node.files = _files(message)
        if sender not in ("human", "user", "assistant") and node.is_shown:
            node.texts.insert(0, f"[unknown sender: {one_line(sender)[:100] or 'none named'}]")
        nodes.append(node)
    return Chat(
        "Claude",
        text_in(raw, "uuid"),
        text_in(raw, "name"),
        moment(raw.get("created_at")),
        moment(raw.get("updated_at")),
        nodes,
        text_in(raw, "current_leaf_message_uuid"),
    )


def _written(block: dict[str, Any]) -> str:
    """Of the tool calls, those that wrote something for the user."""
    if block.get("type") in ("text", "voice_note"):
        return text_in(block, "text")
    if block.get("type") != "tool_use" or block.get("name") not in ("artifacts", "create_file", "str_replace"):
        return ""
    given = block.get("input") or {}
    title = text_in(given, "title") or text_in(given, "path").rpartition("/")[2]
    if content := text_in(given, "content") or text_in(given, "file_text"):
        return document(title, content, text_in(given, "language"))
    old, new = text_in(given, "old_str").splitlines(), text_in(given, "new_str").splitlines()
    return document(title, "\n".join([*(f"-{line}" for line in old), *(f"+{line}" for line in new)]), "diff")


def _files(message: dict[str, Any]) -> list[Attached]:
    """An export has the text of documents, and only the names of other files."""
    texts = [
        Attached(text_in(one, "file_name") or "pasted.txt", text_in(one, "extracted_content"))
        for one in message.get("attachments") or []
    ]
    names = [text_in(one, "file_name") for one in message.get("files") or []]
    return texts + [Attached(name) for name in names if name and all(name != text.name for text in texts)]
