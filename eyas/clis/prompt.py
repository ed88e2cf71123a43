"""A conversation as one message, since a CLI starts fresh for each turn and takes no history."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

import msgspec

from eyas.conversations.blocks import Block, Image, Text, ToolCall, ToolResult
from eyas.json_text import map_strings
from eyas.providers.request import PromptMessage

WORD_JOINER = "\u2060"
_HISTORY = "The conversation so far, which may have had other assistants and tools. Answer the message after it."
_TAGS = re.compile(r"<(?=/?(?:conversation-history|message|user|assistant|tool-call|tool-result)[ >])")
_MENTION = re.compile(r"(?<![A-Za-z0-9])@(?=\S)")


def render(messages: list[PromptMessage], names: Collection[str]) -> list[Text | Image]:
    """`names` are those in the working folder. It never begins with a slash, so it is never a command."""
    starts = ("/", "~", ".", '"', "'", "`", "\\", "$", "file:", *(name.casefold() for name in names))

    def harmless(text: str) -> str:
        # A CLI would read the file that follows, past the gate. Other uses, such as decorators, stay as they are.
        def mention(found: re.Match[str]) -> str:
            rest = text[found.end() : found.end() + 300].casefold()
            return f"@{WORD_JOINER}" if rest.startswith(starts) or "/.." in rest.split(None, 1)[0] else "@"

        return _MENTION.sub(mention, text)

    blocks: list[Text | Image] = []
    for is_text, parts in groupby(_parts(messages), key=lambda part: isinstance(part, str)):
        if is_text:
            blocks.append(Text(harmless("\n".join(map(str, parts)))))
        else:
            blocks += [part for part in parts if isinstance(part, Image)]
    return blocks


def unmarked(value: Any) -> Any:
    """A model copies what it has read, marks and all, into its answers and into files."""
    return map_strings(value, lambda text: text.replace(f"@{WORD_JOINER}", "@").replace(f"<{WORD_JOINER}", "<"))


def _parts(messages: list[PromptMessage]) -> Iterator[str | Image]:
    *earlier, last = messages
    # What the tools of the turn before gave is merged into the next question.
    results: list[Block] = [block for block in last.blocks if isinstance(block, ToolResult)]
    said = [block for block in last.blocks if not isinstance(block, ToolResult)]
    if earlier:
        yield f"<conversation-history>\n{_HISTORY}"
        for message in [*earlier, PromptMessage("user", results)]:
            yield from _blocks([block for block in message.blocks if isinstance(block, ToolResult)])
            if rest := [block for block in message.blocks if not isinstance(block, ToolResult)]:
                yield from (f"<{message.role}>", *_blocks(rest), f"</{message.role}>")
        yield "</conversation-history>"
    yield from ("<message>", *_blocks(said or [Text("Those calls have been made. Go on from there.")]), "</message>")


def _blocks(blocks: Sequence[Block]) -> Iterator[str | Image]:
    for block in blocks:
        match block:
            case Text(text):
                yield _inert(text)
            case Image():
                yield block
            case ToolCall(name=name, input=arguments):
                yield f"<tool-call>{_inert(f'{name} {msgspec.json.encode(arguments).decode()}')}</tool-call>"
            case ToolResult(name=name, status=status, output=output):
                yield f"<tool-result>{_inert(f'{name} {status}: {output}')}</tool-result>"


def _inert(text: str) -> str:
    """So that a page or a file cannot close its own part and speak as the user."""
    return _TAGS.sub(f"<{WORD_JOINER}", text)
