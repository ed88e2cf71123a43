"""A design from a file, in whatever encoding it was saved."""

from eyas.designs.markup import MAX_BYTES
from eyas.errors import Refusal, too_large
from eyas.folders.encodings import encoding_of, is_binary


def text_of(file: bytes) -> str:
    if len(file) > MAX_BYTES:
        raise too_large("file", MAX_BYTES)
    mark, codec = encoding_of(file)
    if is_binary(file):
        raise Refusal(400, "design_not_markup", "A design is an HTML or SVG file, and this one is no text.")
    try:
        return file[len(mark) :].decode(codec)
    except UnicodeError:
        # As a browser reads a page that is no UTF-8.
        return file.decode("windows-1252", "replace")
