"""Masks one request on its way to a remote model."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from eyas.conversations.blocks import Block, Text, Thinking, ToolCall, ToolResult
from eyas.conversations.composition import MEMORY_TOOLS, Swap
from eyas.json_text import map_strings
from eyas.privacy.mask import Placeholders, placeholders_in
from eyas.privacy.scan import Finding
from eyas.privacy.scanner import Scanner
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.text import spliced


class Masking:
    """Afterwards it can say which types it met, though never which values."""

    def __init__(self, scanner: Scanner, known: Mapping[str, str], *, quotes_tools: bool = False) -> None:
        self._scanner = scanner
        self.placeholders = Placeholders(known)
        self._met: list[Finding] = []
        # EYAS's own calls quote tool calls and notes as plain text.
        self._quotes_tools = quotes_tools
        self.saw_tools = quotes_tools
        self.masked: Counter[str] = Counter()
        self.warned: Counter[str] = Counter()
        # In the newest message alone, which is what the user has not been told of yet.
        self.newly_masked: list[str] = []
        self.newly_warned: list[str] = []
        # By call, the memory tool in whose result values were masked, and how many.
        self.in_results: dict[str, tuple[str, int]] = {}
        self.policy_version = scanner.version

    def apply(self, request: ModelRequest) -> ModelRequest:
        system = self._text(request.system)
        messages = [self._message(message) for message in request.messages[:-1]]
        before_newest = len(self._met)
        messages += [self._message(message) for message in request.messages[-1:]]
        # A value counts once, however often and in however many spellings it stands there.
        for finding in {(finding.type, finding.value): finding for finding in self._met}.values():
            (self.warned if finding.action == "warn" else self.masked)[finding.type] += 1
        newest = self._met[before_newest:]
        self.newly_masked = sorted({finding.type for finding in newest if finding.action != "warn"})
        self.newly_warned = sorted({finding.type for finding in newest if finding.action == "warn"})
        return replace(request, system=system, messages=messages)

    def swaps(self, text: str) -> tuple[Swap, ...]:
        """What `apply` has put in place of the values in a text."""

        def swap(found: Finding) -> Swap:
            value = text[found.start : found.end]
            placeholder = self.placeholders.apply(value, [replace(found, start=0, end=len(value))])
            return Swap(found.start, found.end, found.type, placeholder)

        return tuple(swap(found) for found in self._scanner.findings(text) if found.action != "warn")

    def _message(self, message: PromptMessage) -> PromptMessage:
        role, blocks = message.role, message.blocks
        if len(blocks) != 1:
            return PromptMessage(role, [self._block(block, role) for block in blocks])
        # Most of a long history is single texts with nothing to hide.
        return message if (block := self._block(blocks[0], role)) is blocks[0] else PromptMessage(role, [block])

    def _block(self, block: Block, role: str) -> Block:
        if type(block) is ToolResult:
            met, output = len(self._met), self._output(block.output)
            if block.name in MEMORY_TOOLS and (count := sum(found.action != "warn" for found in self._met[met:])):
                self.in_results[block.call_id] = block.name, count
            return replace(block, output=output)
        if type(block) is ToolCall:
            self.saw_tools = True
            return replace(block, input=map_strings(block.input, self._input, keys_too=True))
        # Signed reasoning came from this very provider, which would refuse it changed.
        if not (type(block) is Text or (type(block) is Thinking and block.replay is None)):
            return block
        if type(block) is Text and block.from_file:
            text = self._output(block.text)
        elif self._quotes_tools:
            text = self.placeholders.hide_known(self._text(block.text), look_alikes=False)
        else:
            # A user who types one that is in use means its value.
            for match in placeholders_in(block.text, self._scanner.policy) if role == "user" else ():
                self.placeholders.reserve(match[0])
            text = self._text(block.text)
        return block if text is block.text else replace(block, text=text)

    def _protected(self, text: str) -> str:
        matches = placeholders_in(text, self._scanner.policy)
        return spliced(text, ((*match.span(), self.placeholders.protect(match[0])) for match in matches))

    def _output(self, text: str) -> str:
        self.saw_tools = True
        return self.placeholders.hide_known(self._text(self._protected(text)), look_alikes=False)

    def _input(self, text: str) -> str:
        return self._text(self.placeholders.hide_known(text, look_alikes=True))

    def _text(self, text: str) -> str:
        if not (findings := self._scanner.findings(text)):
            return text
        self._met += findings
        return self.placeholders.apply(text, findings)
