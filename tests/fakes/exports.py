"""Conversations in the shapes that ChatGPT and Claude export, and an import of them through the API."""

import io
import json
import zipfile

from tests.harness import eventually

START = 1_700_000_000
NO_PARENT = "00000000-0000-4000-8000-000000000000"


def node(parent, role, *parts, at=None, recipient="all", metadata=None, **content):
    content = content or {"content_type": "text", "parts": list(parts)}
    message = {"author": {"role": role}, "create_time": at and START + at, "content": content}
    return {"parent": parent, "message": {**message, "recipient": recipient, "metadata": metadata}}


def chatgpt(conversation_id, title, current=None, **nodes):
    mapping = {"root": {"parent": None, "message": None}, **nodes}
    times = {"create_time": START + 0.5, "update_time": START + 60 * len(nodes)}
    return {"conversation_id": conversation_id, "title": title, "mapping": mapping, "current_node": current, **times}


def said(uuid, sender, *blocks, **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"uuid": uuid, "sender": sender, "text": "", "content": content, **fields}


def claude(uuid, name, *messages):
    return {"uuid": uuid, "name": name, "created_at": "2024-05-01T10:00:00+02:00", "chat_messages": list(messages)}


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def upload(api, files, piece=16 * 2**20, **fields):
    route = f"/imports/{api.ok('POST', '/imports', fields)['id']}"
    for name, content in files.items():
        for offset in range(0, len(data := as_bytes(content)) or 1, piece):
            sent = {"file": data[offset : offset + piece]}
            api.post(f"{route}/files", params={"name": name, "offset": offset}, files=sent).raise_for_status()
    return route


def ended(api):
    def current():
        found = api.ok("GET", "/imports")["current"]
        return found["state"] not in ("previewing", "running") and found

    return eventually(current)


def fates(api, route, step="run", **body):
    """By name, each entry's reason or else its fate."""
    api.ok("POST", f"{route}/{step}", body)
    assert (view := ended(api))["state"] == ("done" if step == "run" else "previewed"), view
    entries = api.ok("GET", f"{route}/entries?limit=1000")["entries"]
    return {entry["name"]: entry["reason"] or entry["fate"] for entry in entries}
