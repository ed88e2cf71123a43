from hypothesis import given
from hypothesis import strategies as st

from eyas.conversations.blocks import Text, Thinking, ToolCall, ToolResult
from eyas.conversations.draft import Draft
from eyas.conversations.frames import Cursor, DoneFrame, ResetFrame, StartFrame, TextFrame, ThinkingFrame, ToolFrame
from eyas.conversations.outcome import Ending
from eyas.conversations.records import Message

words = st.text("ab\r\né🙂", min_size=1, max_size=4)
steps = st.one_of(
    st.builds(Text, words),
    st.builds(Thinking, words, st.sampled_from([None, "signature"])),
    st.sampled_from(["notice", "tool", "read", "reconnect"]),
)


def started_draft():
    reply = Message(
        id="t", conversation_id="c", parent_id=None, seq=1, role="assistant", state="running", created_at=""
    )
    draft = Draft(reply)
    draft.started = True
    return draft


def end(draft):
    draft.end(Ending("completed"))
    draft.settled = True
    return Draft(draft.message())


def joined(frames, kind):
    return "".join(frame.text for _, frame in frames if isinstance(frame, kind))


@given(st.lists(steps, max_size=30))
def test_a_watcher_sees_everything_once_however_often_it_reconnects(script):
    draft = started_draft()
    cursor, seen = Cursor(draft), []
    for index, step in enumerate(script):
        if step == "read":
            seen += cursor.read()
        elif step == "reconnect":
            cursor = Cursor(draft, seen[-1][0] if seen else None)
        elif step == "notice":
            draft.note({"code": str(index)})
        elif step == "tool":
            draft.add([ToolCall(str(index), "grep", {}), ToolResult(str(index), "grep", "succeeded", "")])
        else:
            draft.add([step])
    seen += Cursor(end(draft), seen[-1][0] if seen else None).read()

    assert joined(seen, TextFrame) == "".join(step.text for step in script if isinstance(step, Text))
    assert joined(seen, ThinkingFrame) == "".join(step.text for step in script if isinstance(step, Thinking))
    kinds = [type(frame) for _, frame in seen]
    assert (kinds.count(dict), kinds.count(ToolFrame)) == (script.count("notice"), 2 * script.count("tool"))
    assert (kinds[0], kinds[-1], kinds.count(StartFrame), kinds.count(ResetFrame)) == (StartFrame, DoneFrame, 1, 0)


def test_a_watcher_that_saw_more_than_was_saved_starts_over():
    draft = started_draft()
    draft.add([Text("saved")])
    survivor = Draft(draft.message())
    draft.add([Text(" and lost")])
    frames = Cursor(end(survivor), Cursor(draft).read()[-1][0]).read()
    assert isinstance(frames[0][1], ResetFrame) and joined(frames, TextFrame) == "saved"


def test_nothing_is_taken_in_after_the_ending():
    draft = started_draft()
    draft.end(Ending("stopped"))
    draft.add([Text("late")])
    draft.end(Ending("completed"))
    assert (draft.message().blocks, draft.meta.outcome) == ((), "stopped")
