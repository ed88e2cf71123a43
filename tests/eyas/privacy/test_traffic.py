import pytest

from eyas.conversations.blocks import Text, Thinking, ToolCall, ToolResult
from eyas.privacy.clipping import clipped
from eyas.privacy.outbound import Masking
from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan
from eyas.privacy.scanner import Scanner
from eyas.providers.request import ModelRequest, PromptMessage


def masked(scanner, *blocks):
    request = ModelRequest(model="m", messages=[PromptMessage("user", [block]) for block in blocks])
    return [message.blocks[0] for message in Masking(scanner, {}).apply(request).messages]


def test_every_block_is_masked_but_signed_reasoning():
    def blocks(value):
        return [
            Thinking(value),
            ToolCall("c", "mail", {"to": [value], "n": 1}),
            ToolResult("c", "mail", "succeeded", value),
        ]

    signed = Thinking("anna@firma.de", "signature")
    assert masked(Scanner(Policy()), *blocks("anna@firma.de"), signed) == [*blocks("[EMAIL_1]"), signed]


def test_unchanged_history_is_not_scanned_again(monkeypatch):
    scanned = []
    monkeypatch.setattr("eyas.privacy.scanner.scan", lambda text, policy: scanned.append(text) or scan(text, policy))
    scanner = Scanner(Policy())
    for count in range(1, 5):
        assert masked(scanner, *[Text(f"user{index}@firma.de") for index in range(count)])[-1] == Text(
            f"[EMAIL_{count}]"
        )
    assert len(scanned) == len(set(scanned))


@pytest.mark.parametrize(
    "value", ["anna.meier@firma.de", "DE89 3704 0044 0532 0130 00", "4111\u00a01111\u00a01111\u00a01111"]
)
@pytest.mark.parametrize("filler", ["some words ", "中文", "id 4711, "])
def test_clipping_never_leaves_half_a_value(value, filler):
    text = f"{filler * 60}{value}{filler[::-1] * 60}"
    for length in range(len(text)):
        kept = clipped(text, length)
        assert value in kept or value[:3] not in kept, kept
