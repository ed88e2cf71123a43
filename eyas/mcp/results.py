"""A server's content, as text and images for a model."""

import base64
import binascii
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct

MOST_IMAGES = 8


class Content(Struct, frozen=True):
    text: str
    images: tuple[bytes, ...] = ()
    failed: bool = False


def of_call(result: dict[str, Any]) -> Content:
    parts = list(result.get("content") or ())
    if (data := result.get("structuredContent")) is not None and not any(part["type"] == "text" for part in parts):
        parts.insert(0, {"type": "text", "text": msgspec.json.encode(data).decode()})
    return of_parts(parts, failed=bool(result.get("isError")))


def of_parts(parts: Iterable[dict[str, Any]], *, failed: bool = False) -> Content:
    """Content blocks, or the contents of a resource."""
    lines: list[str] = []
    images: list[bytes] = []
    for block in parts:
        part = block.get("resource", block)
        kind, encoded = part.get("mimeType") or "unknown type", part.get("data") or part.get("blob")
        if "text" in part:
            lines.append(part["text"] if part is block else f"[resource {part['uri']}]\n{part['text']}")
        elif part.get("type") == "resource_link":
            lines.append(f"[resource {part['uri']}: {part.get('description') or part['name']}]")
        elif encoded and kind.startswith("image/") and len(images) < MOST_IMAGES and (image := _decoded(encoded)):
            images.append(image)
        else:
            lines.append(f"[content omitted ({kind}): it cannot be shown]")
    return Content("\n".join(lines), tuple(images), failed)


def _decoded(encoded: str) -> bytes | None:
    try:
        return base64.b64decode(encoded.rpartition(",")[2] + "==")
    except (binascii.Error, ValueError):
        return None
