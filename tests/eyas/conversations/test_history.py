from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from eyas.conversations.blocks import Text, Thinking, ToolCall, ToolResult
from eyas.conversations.history import alternating, mend, speaking_last
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import Message

ids = st.sampled_from("xyz")
reply_blocks = st.lists(
    st.one_of(
        st.builds(Text, st.sampled_from(["", " \n", "said"])),
        st.builds(Thinking, st.just("thought")),
        st.builds(ToolCall, ids, st.just("grep"), st.just({}), st.just("signature")),
        st.builds(ToolResult, ids, st.just("grep"), st.just("succeeded"), st.just("found")),
    ),
    max_size=6,
)


def message(role, blocks, provider=None):
    meta = TurnMeta(provider=provider)
    return Message(
        id="", conversation_id="", parent_id=None, seq=0, role=role, blocks=tuple(blocks), meta=meta, created_at=""
    )


@given(st.lists(st.tuples(st.booleans(), reply_blocks), max_size=5), st.sampled_from(["same", "other"]))
def test_any_history_becomes_a_request_that_providers_accept(turns, author):
    thread = [message("user", [Text("first")])]
    for index, (asks_again, blocks) in enumerate(turns):
        thread += [message("assistant", blocks, author)] + [message("user", [Text(f"q{index}")])] * asks_again
    prompt = alternating(speaking_last(mend(thread, "same")))

    assert [part.role for part in prompt] == ["user", "assistant"] * (len(prompt) // 2) + ["user"]
    blocks = [block for part in prompt for block in part.blocks]
    assert all(any(not isinstance(block, Thinking) for block in part.blocks) for part in prompt)
    texts = [block.text for block in blocks if isinstance(block, Text)]
    assert all(text.strip() for text in texts)
    stored = [block.text for m in thread for block in m.blocks if isinstance(block, Text) and block.text.strip()]
    assert texts[: len(stored)] == stored
    for before, after in pairwise(prompt):
        calls = [block.id for block in before.blocks if isinstance(block, ToolCall)]
        assert [block.call_id for block in after.blocks if isinstance(block, ToolResult)] == calls
        assert all(isinstance(block, ToolResult) for block in after.blocks[: len(calls)])
    if author == "other":
        assert not any(isinstance(block, Thinking) or getattr(block, "replay", None) for block in blocks)


def test_reasoning_returns_to_the_provider_that_wrote_it():
    thread = [
        message("user", [Text("q")]),
        message("assistant", [Thinking("t", "sig"), ToolCall("c", "grep", {})], "same"),
    ]
    prompt = mend(thread, "same")
    assert prompt[1].blocks[0] == Thinking("t", "sig") and prompt[2].blocks[0].status == "unknown"
