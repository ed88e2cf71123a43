"""Chromium, and the steps that every browser test takes."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.harness import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

OVERFLOWING = """[document.documentElement, ...document.querySelectorAll("main, .scroller, .dialog-body")]
    .filter((element) => element.scrollWidth > element.clientWidth).length"""
COUNT_REQUESTS = """
    window.requests = 0;
    const plainFetch = fetch;
    window.fetch = (...given) => (requests++, plainFetch(...given).finally(() => requests--));
"""
# What an answer shows may ask for more, so the quiet has to last some frames.
UNTIL_QUIET = """async () => {
    for (let quiet = 0; quiet < 4; quiet = requests || document.querySelector(".loading") ? 0 : quiet + 1) {
        await new Promise(requestAnimationFrame);
    }
}"""
GO = "(address) => { history.pushState(null, '', address); dispatchEvent(new Event('popstate')); }"
ADDRESSES = "(links) => links.map((link) => link.getAttribute('href'))"


@contextmanager
def chromium():
    """Playwright runs an event loop in this thread until the block ends, so no trio test may run inside it."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    system = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=system) as browser:
        yield browser


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def composer(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def questions(page):
    return page.get_by_role("article", name="You", exact=True)


def answers(page):
    return page.get_by_role("article", name="Answer", exact=True)


def answer_texts(page):
    return answers(page).locator("> .markdown")


def send(page, text):
    composer(page).fill(text)
    composer(page).press("Enter")


def log_in(page, username, password):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    button(page, "Log in").click()


def pick(scope, control, option):
    """In a model picker."""
    scope.get_by_role("button", name=f"{control}:").click()
    scope.get_by_role("option", name=option).click()


def set_effort(scope, level):
    scope.get_by_role("button", name="Effort:").click()
    scope.get_by_role("menuitemradio", name=level, exact=True).click()


def choose(scope, control, option):
    """In a menu of which one entry is chosen."""
    scope.get_by_role("button", name=f"{control}:").click()
    scope.get_by_role("menuitemradio", name=option, exact=True).click()


def tool_rows(page, tool):
    return answers(page).get_by_role("group", name=tool, exact=True)


def approval_card(page):
    return page.get_by_role("region", name="Approval needed")


def sidebar_link(page, name):
    """With the group that holds it unfolded."""
    sidebar = page.get_by_role("navigation")
    sidebar.get_by_role("link", name="Settings").wait_for()
    for fold in sidebar.locator(".nav-fold").all():
        if fold.get_attribute("aria-expanded") == "false":
            fold.click()
    return sidebar.get_by_role("link", name=name)
