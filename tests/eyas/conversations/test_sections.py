"""Sections are cut only where they must be, and a model is told the time without its history changing."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from eyas.conversations import clock
from eyas.conversations.compaction import text_tokens
from eyas.conversations.composition import SentSection, Swap, as_sent, within
from eyas.conversations.records import Message
from eyas.conversations.sections import SYSTEM_SHARE, Section, fitted


def test_short_sections_and_eyas_own_stay_whole_while_long_ones_share_the_rest():
    own, short = Section("rules", "rule " * 700, generated=True), Section("agent", "Be brief.")
    long, longer = Section("project", "word " * 4000), Section("skills", "wört " * 9000)
    assert fitted([own, Section("voice", ""), short, long, longer], 200_000) == [own, short, long, longer]

    *whole, project, skills = fitted([own, short, long, longer], 9000)
    assert whole == [own, short]
    assert (project.cut_from, skills.cut_from) == (5714, 18_000)
    assert project.text.endswith("word […]") and skills.text.endswith(" […]")
    assert 950 < text_tokens(project.text) < 1010 and 950 < text_tokens(skills.text) < 1010


@given(st.lists(st.integers(0, 4000), max_size=6), st.integers(4000, 30_000))
def test_the_sections_keep_within_their_share(lengths, window):
    sections = fitted([Section(str(place), "word " * length) for place, length in enumerate(lengths)], window)
    assert sum(text_tokens(section.text) for section in sections) <= window * SYSTEM_SHARE


def test_a_value_across_two_sections_is_hidden_in_both():
    swaps = [Swap(2, 8, "code", "[CODE_1]")]
    first, second = (("a bc", within(swaps, 0, 4)), ("de f", within(swaps, 6, 10)))
    assert [as_sent(SentSection("", "system", 0, text, swaps=own)) for text, own in (first, second)] == [
        "a [CODE_1]",
        "[CODE_1] f",
    ]


def test_the_time_is_told_again_once_five_minutes_have_passed():
    began = datetime(2027, 3, 1, 9, tzinfo=UTC)
    times = [began + timedelta(minutes=minutes) for minutes in (1, 4, 6, 9, 1500)]
    thread = [
        Message(id="", conversation_id="", parent_id=None, seq=seq, role="user", created_at=time.isoformat())
        for seq, time in enumerate(times)
    ]
    marks = clock.marks(began.isoformat(), thread)
    assert list(marks) == [2, 4] and f"{times[4].astimezone():%Y-%m-%d %H:%M}" in marks[4]
    assert clock.marks(began.isoformat(), thread[:4]) == {2: marks[2]}
