"""Takes down a turn's composition while its calls are made. It is stored with the reply's ending."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from eyas.conversations.blocks import Block
from eyas.conversations.compaction import text_tokens
from eyas.conversations.composition import MEMORY_TOOLS, Composition, Screening, SentSection, Swap, drill_downs, within
from eyas.conversations.records import Conversation
from eyas.conversations.sections import SEPARATOR, Section, joined
from eyas.memory.block import Recalled, budget_for
from eyas.privacy.outbound import Masking
from eyas.providers.entry import Entry
from eyas.providers.request import ModelRequest
from eyas.record import timestamp


class Assembly:
    """For one model. Each of its calls replaces the one before."""

    def __init__(self, conversation: Conversation, turn_id: str, entry: Entry, model_id: str) -> None:
        provider, window = entry.provider, entry.facts(model_id).context_window
        # Ollama leaves out what it reuses from its cache, and the other CLIs report the sum of their steps.
        self._can_measure = provider.id == "claude-code" or (provider.kind != "cli" and provider.protocol != "ollama")
        self._sections: Sequence[Section] = ()
        self._swaps: list[tuple[Swap, ...]] | None = None
        self._masked_results: dict[str, tuple[str, int]] = {}
        self._counted = 0
        self._awaits_count = False
        self._so_far = Composition(
            turn_id=turn_id,
            conversation_id=conversation.id,
            user_id=conversation.user_id,
            at=timestamp(),
            provider=provider.id,
            model=model_id,
            sized_for=window,
            estimated_tokens=0,
            sections=(),
            tools=(),
            tool_tokens=0,
            messages=0,
            message_tokens=0,
            masked_results={},
            recall="none",
            recall_budget=budget_for(window),
            can_drill=False,
            through_cli=provider.kind == "cli",
        )

    def update(self, **fields: Any) -> None:
        self._so_far = replace(self._so_far, **fields)

    def recalled(self, block: Recalled) -> None:
        self.update(
            recall="delivered", recalled_notes=block.notes, recalled_whole=block.full, recall_tokens=block.tokens
        )

    def calling(self, request: ModelRequest, sections: Sequence[Section], tools: Mapping[str, int], size: int) -> None:
        """`tools` has each one's tokens, and `size` is that of the messages."""
        self._sections, self._swaps = sections, None
        attached = sum(round(text_tokens(section.text)) for section in sections if section.zone == "turn")
        tool_tokens = sum(tools.values())
        self.update(
            estimated_tokens=round(text_tokens(request.system)) + tool_tokens + size,
            measured_tokens=None,
            screening=None,
            tools=tuple(tools),
            tool_tokens=tool_tokens,
            messages=len(request.messages),
            message_tokens=max(0, size - attached),
            can_drill=MEMORY_TOOLS[0] in tools,
        )

    def screened(self, how: Screening, masking: Masking | None) -> None:
        """After the prompt, a CLI's tool results pass the masking one by one."""
        if masking:
            self._masked_results |= masking.in_results
        if self._so_far.screening is None:
            self._swaps = self._swaps_by_section(masking) if masking else None
            self.update(screening=how, policy_version=masking.policy_version if masking else None)

    def _swaps_by_section(self, masking: Masking) -> list[tuple[Swap, ...]]:
        system = joined([section for section in self._sections if section.zone == "system"])
        in_system, start, found = masking.swaps(system), 0, []
        for section in self._sections:
            if section.zone == "turn":
                found.append(masking.swaps(section.text))
            else:
                found.append(within(in_system, start, start + len(section.text)) if in_system else ())
                start += len(section.text) + len(SEPARATOR)
        return found

    def round_trip(self, prompt_tokens: int) -> None:
        """One begins. Usage comes as the turn's running total, which stands at that."""
        self._counted, self._awaits_count = prompt_tokens, self._can_measure

    def counted(self, prompt_tokens: int) -> None:
        if self._awaits_count and prompt_tokens > self._counted:
            self._awaits_count = False
            self.update(measured_tokens=prompt_tokens - self._counted)

    def composition(self, reply: Iterable[Block]) -> Composition | None:
        """None before the first call."""
        if not self._sections:
            return None
        sections = tuple(
            SentSection(one.name, one.zone, round(text_tokens(one.text)), one.text, one.generated, one.cut_from, swaps)
            for one, swaps in zip(self._sections, self._swaps or [()] * len(self._sections), strict=True)
        )
        masked: Counter[str] = Counter()
        for tool, count in self._masked_results.values():
            masked[tool] += count
        calls, notes = drill_downs(reply)
        return replace(
            self._so_far, sections=sections, masked_results=dict(masked), drill_calls=calls, drilled_notes=notes
        )
