"""Text is UTF-8, unless it begins with the mark of another encoding."""

import codecs

_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
HEAD_BYTES = 8192


def encoding_of(head: bytes) -> tuple[bytes, str]:
    """The mark, and the codec for what follows it."""
    return next((known for known in _MARKS if head.startswith(known[0])), (b"", "utf-8"))


def is_binary(head: bytes) -> bool:
    return head.startswith(b"%PDF-") or "\0" in head[:HEAD_BYTES].decode(encoding_of(head)[1], "ignore")


def decode(content: bytes, errors: str = "strict") -> str:
    """Without its mark."""
    mark, codec = encoding_of(content)
    return content[len(mark) :].decode(codec, errors)
