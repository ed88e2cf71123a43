from pathlib import Path

import pytest

from eyas.skills.document import Document
from eyas.skills.library import Skill
from eyas.skills.matching import best


def skill(name, description, *patterns):
    return Skill(name, Path(f"{name}.md"), Document(name, description, patterns, "Do it."), True)


SKILLS = [
    skill("pdf", "Extract text and tables from PDF files, merge or split them, and fill forms. Use for any PDF task."),
    skill("spreadsheets", "Create, edit and analyse Excel workbooks (.xlsx) with formulas, charts and pivot tables."),
    skill("code-review", "Review a pull request or a diff for bugs, security problems and missing tests."),
    skill("release-notes", "Turn a list of commits into release notes or a changelog entry for users."),
    skill("brand-guidelines", "Apply the company's colours and typography to slides, documents and web pages."),
    skill("Angebot", "Erstellt ein Angebot für Kunden mit Preisen, Lieferzeit und Zahlungsbedingungen."),
    skill("deploy", "Ships the shop to production.", "PR", r"roll(ing)? ?(out|back)"),
]


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("Can you extract the tables from this PDF?", "pdf"),
        ("merge these two pdfs", "pdf"),
        ("Build an Excel workbook with a pivot table of sales by region", "spreadsheets"),
        ("Please review this pull request", "code-review"),
        ("review my code", "code-review"),
        ("Write the release notes for 2.4", "release-notes"),
        ("Schreib ein Angebot für den Kunden Meier", "Angebot"),
        ("Open a PR", "deploy"),
        ("We are ROLLING BACK", "deploy"),
        ("hi", None),
        ("thanks, that works", None),
        ("What is a PDF?", None),
        ("Print the price", None),
        ("ship the shop to production", None),
        ("Create a new text file and add it to the project", None),
        ("Fix the bug in the login form", None),
        ("Take notes while I list the people for the party", None),
        ("Why are my tests slow?", None),
        ("Split the bill and book a table for four", None),
        ("Which colours go well with a green kitchen?", None),
        ("Wie wird das Wetter morgen?", None),
        ("I read a review of a film about a bank's security guard who is missing, and wonder who plays him", None),
    ],
)
def test_only_a_message_that_is_about_a_skill_gets_a_proposal(message, wanted):
    card = best(message, SKILLS)
    assert (card and card.skill_id) == wanted


def test_a_card_says_what_matched():
    by_words, by_pattern = best("Extract the tables from this PDF", SKILLS), best("rollout, and merge the PDF", SKILLS)
    assert (by_words.pattern, by_words.words) == (None, ("extract", "tables", "pdf"))
    assert (by_pattern.pattern, by_pattern.words) == (r"roll(ing)? ?(out|back)", ())
    assert 0.5 <= by_words.score < by_pattern.score <= 1


def test_a_settled_skill_is_not_proposed_again():
    assert best("Open a PR", SKILLS, {"deploy"}) is None
    assert best("merge these two pdfs", SKILLS, {"pdf"}) is None


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert best("a" * 1_000_000 + "!", [skill("slow", "Slow", "(a+)+$")]) is None
