"""Mends a stored thread into one that every provider accepts, whatever happened to its turns."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from eyas.conversations.blocks import Block, File, Image, Text, Thinking, ToolCall, ToolResult
from eyas.conversations.records import Message
from eyas.providers.request import PromptMessage

UNFINISHED_CALL = "This call was interrupted. Whether it took effect is not known."
REJECTED = "This call did not run: the user rejected it. Do not try to do the same in another way."
GO_ON = "Continue your answer from where it stopped."


def mend(thread: Iterable[Message], provider_id: str) -> list[PromptMessage]:
    """No message is empty, and calls and results are paired."""
    prompt: list[PromptMessage] = []
    for message in thread:
        blocks = [block for block in message.blocks if type(block) is not Text or block.text.strip()]
        if message.role == "user":
            prompt.append(PromptMessage("user", blocks, message.seq))
            continue
        # Most replies are one text, and a long thread has thousands.
        card = message.meta.card if message.meta else None
        if len(blocks) == 1 and type(blocks[0]) is Text and card is None:
            prompt.append(PromptMessage("assistant", blocks))
            continue
        # Files that a turn made are for the user: the model knows them from its own calls.
        blocks = [block for block in blocks if type(block) not in (Image, File)]
        if message.meta is None or message.meta.provider != provider_id:
            blocks = list(_without_reasoning(blocks))
        for said, results in _steps(blocks):
            if any(type(block) is not Thinking for block in said):
                prompt.append(PromptMessage("assistant", said))
            if results:
                images = [image for result in results if type(result) is ToolResult for image in result.images]
                prompt.append(PromptMessage("user", [*results, *images]))
        if card is not None:
            offered, replied = card.exchange()
            prompt += [PromptMessage("assistant", [Text(offered)])] if offered else []
            prompt += [PromptMessage("user", [Text(replied)])] if replied else []
    return prompt


def with_rejections(thread: list[Message], approval_ids: set[str]) -> list[Message]:
    """The stored result only says that the user was asked."""

    def told(block: Block) -> Block:
        return (
            replace(block, output=REJECTED)
            if type(block) is ToolResult and block.approval_id in approval_ids
            else block
        )

    return [replace(message, blocks=tuple(map(told, message.blocks))) for message in thread] if approval_ids else thread


def speaking_last(prompt: list[PromptMessage]) -> list[PromptMessage]:
    """A resumed answer is followed by a word from the user, as many providers take nothing else."""
    return [*prompt, PromptMessage("user", [Text(GO_ON)])] if prompt and prompt[-1].role == "assistant" else prompt


def alternating(messages: list[PromptMessage]) -> list[PromptMessage]:
    """Neighbours with the same role become one message."""
    merged: list[PromptMessage] = []
    for message in messages:
        if merged and merged[-1].role == message.role:
            merged[-1] = PromptMessage(message.role, merged[-1].blocks + message.blocks)
        else:
            merged.append(message)
    return merged


def _without_reasoning(blocks: list[Block]) -> Iterator[Block]:
    """Reasoning returns only to the provider that wrote it."""
    for block in blocks:
        if isinstance(block, ToolCall):
            yield ToolCall(block.id, block.name, block.input)
        elif not isinstance(block, Thinking):
            yield block


def _steps(blocks: list[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    """A reply holds all its round trips. Each is what the model said, then one result for each call."""
    said: list[Block] = []
    results: dict[str, ToolResult] = {}
    for block in blocks:
        if isinstance(block, ToolResult):
            results[block.call_id] = block
            continue
        if results:
            yield said, _answers(said, results)
            said, results = [], {}
        said.append(block)
    yield said, _answers(said, results)


def _answers(said: list[Block], results: dict[str, ToolResult]) -> list[Block]:
    return [
        results.get(call.id) or ToolResult(call.id, call.name, "unknown", UNFINISHED_CALL)
        for call in said
        if isinstance(call, ToolCall)
    ]
