import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.conversations.wording import MOST_WORDS, folded, phrases, snippet, snippet_of_markdown


def marked(text, query):
    return "".join(f"[{one.text}]" if one.is_match else one.text for one in snippet(text, phrases(query)))


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("Die Straße\n\nnach Köln", "STRASSE kol", "Die [Straße] nach [Köl]n"),
        ("Cafe\u0301 und ﬁn", "café fin", "[Café] und [ﬁn]"),
        ("東京都に行きます", "京都", "東[京都]に行きます"),
        ("call user_id, not userid", "user_id", "call [user_id], not userid"),
        ("C++ or C#", "c++", "[C++] or C#"),
        ("a rerun runs", "run", "a rerun [run]s"),
        ("no match here", "?!", "no match here"),
    ],
)
def test_a_match_is_marked_in_the_text_as_it_was_written(text, query, expected):
    assert marked(text, query) == expected


def test_a_snippet_begins_shortly_before_a_match_deep_in_the_text():
    shown = marked("Größe 東京 " * 3000 + "the needle is here " + "more " * 100, "needle")
    assert shown.startswith("…") and shown.endswith("…")
    assert 20 < shown.index("[needle]") < 50 and len(shown) < 180


def test_a_query_is_cut_to_a_bounded_number_of_words():
    assert len(phrases(" ".join(f"w{number}" for number in range(100)))) == MOST_WORDS


@given(st.text(max_size=60), st.text(max_size=8))
def test_no_text_holds_query_syntax_and_a_short_one_is_its_own_snippet(text, query):
    assert all(one == " " or one.isalnum() for one in folded(text) if one.isascii())
    assert folded("".join(one.text for one in snippet(text, phrases(query)))).split() == folded(text).split()


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("## The **nut**\n\n- is `a_b` &amp; [tasty](https://x.example)", "The nut is a_b & tasty"),
        ("| Name | Kind |\n|---|:-:|\n| *nut* | food |", "Name · Kind nut · food"),
        ("```py\n" + "pass\n" * 100 + "x" * 60 + " nut = a * b * c\n```\n**Done**", "nut = a * b * c Done"),
        ("2 * 3 <b> nut_case_name", "2 * 3 <b> nut_case_name"),
        ("[see](https://nut.example)", "[see](https://nut.example)"),
    ],
)
def test_an_answers_snippet_reads_as_the_answer_did(markdown, expected):
    assert "".join(one.text for one in snippet_of_markdown(markdown, phrases("nut"))).endswith(expected)
