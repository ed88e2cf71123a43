"""A new user's first minutes: from the link that the daemon printed to an answer of the embedded model."""

from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, answers, button, chromium, send
from tests.harness import OWNER

QUESTION = "What is the capital of France?"
# The model may have to be downloaded and converted first.
MODEL_PATIENCE_MS = 600_000


def first_conversation(link: str) -> str:
    """Create the owner, ask the question, and return the answer's text."""
    with chromium() as browser:
        page = browser.new_page(locale="en-US")
        create_owner(page, link)
        send(page, QUESTION)
        return completed_answer(page)


def create_owner(page, link):
    page.goto(link)
    page.get_by_label("Username").fill(OWNER["username"])
    page.get_by_label("Password", exact=True).fill(OWNER["password"])
    page.get_by_label("Repeat the password").fill(OWNER["password"])
    button(page, "Create the account").click()
    page.get_by_role("link", name="Start with the embedded model").click()


def completed_answer(page):
    expect(answers(page)).to_have_attribute("aria-busy", "false", timeout=MODEL_PATIENCE_MS)
    outcome = page.get_by_role("status").filter(has_text="Answer complete")
    expect(outcome, answers(page).text_content()).to_be_attached()
    return answer_texts(page).inner_text()
