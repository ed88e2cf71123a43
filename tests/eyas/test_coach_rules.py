import pytest

from eyas.coach.advice import family_of, read
from eyas.coach.quality import assess
from eyas.providers.models import ModelRef


@pytest.mark.parametrize(
    "prompt",
    [
        "Write an announcement of the new office for our customers. Keep the tone friendly, in two paragraphs of "
        "at most eighty words, and end with the date of the move.",
        "Schreibe unseren Kunden eine Ankündigung des neuen Büros. Der Ton ist freundlich, in zwei Absätzen mit "
        "höchstens achtzig Wörtern, und am Ende steht das Datum des Umzugs.",
        "Rédige pour nos clients une annonce du nouveau bureau. Le ton est amical, en deux paragraphes, sans "
        "jargon, et la date du déménagement vient à la fin.",
    ],
)
def test_a_full_prompt_covers_the_checklist_of_its_own_task(prompt):
    assert (assess(prompt, "writing").score, assess(prompt, "writing").gaps) == (10, [])
    assert assess(prompt, "coding").gaps == ["stack", "success"]


def test_a_thin_prompt_scores_low():
    assert assess("fix it", "coding").gaps == ["stack", "constraints", "success", "format"]
    assert [assess(text, "coding").score for text in ("", "fix it", "fix python only test json")] == [0, 2, 3]


@pytest.mark.parametrize(
    ("provider", "model", "family"),
    [
        ("openrouter", "anthropic/claude-sonnet-4.5", "claude"),
        ("claude-code", "opus", "claude"),
        ("openai", "o3", "openai"),
        ("xai", "grok-4", "grok"),
        ("groq", "moonshotai/kimi-k2", "kimi"),
        ("ollama", "llama3.2", "other"),
    ],
)
def test_the_family_follows_the_model(provider, model, family):
    assert family_of(ModelRef(provider, model)) == family


def test_versions_are_read_with_the_recommended_one_first():
    answer = 'Shorter.\n<prompt variant="concise">A</prompt><prompt variant="recommended">\n<task>B</task>\n'
    remarks, found = read(answer, "general")
    assert (remarks, [(one.variant, one.text) for one in found]) == (
        "Shorter.",
        [("recommended", "<task>B</task>"), ("concise", "A")],
    )
    assert read("Who is it for?", "general") == ("Who is it for?", [])
