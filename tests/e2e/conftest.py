from contextlib import ExitStack

import pytest

from tests.e2e.browser import chromium
from tests.harness import OWNER


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. None may throw, or run into the content security policy."""
    faults = []

    def note(message):
        # The diagrams' frame is there to block what a diagram tries.
        if "Content Security Policy" in message.text and "/diagrams-" not in message.location["url"]:
            faults.append(message.text)

    with ExitStack() as profiles:

        def open_page(**options):
            profile = profiles.enter_context(browser.new_context(**{"locale": "en-US", **options}))
            profile.on("weberror", lambda thrown: faults.append(thrown.error))
            profile.on("console", note)
            return profile.new_page()

        yield open_page
    assert not faults


@pytest.fixture
def visit(daemon, api, new_page):
    """Opens a path, as the owner unless a user is named. The default model is the fake provider's."""

    def open_path(path="/", *, origin=daemon.url, prepare=None, username=OWNER["username"], **options):
        page = new_page(base_url=origin, **options)
        assert page.request.post("/api/v1/auth/login", data=OWNER | {"username": username}).ok
        if prepare:
            prepare(page)
        page.goto(path)
        return page

    return open_path


@pytest.fixture
def reasoners(api, provider):
    """Models that the catalog knows: Kimi K3 has Low, High and Max, and K2.6 only a switch."""
    provider.models = ["kimi-k3", "kimi-k2.6", "kimi-k2.7-code"]
    api.use(provider, "kimi")
    api.ok("PUT", "/model/defaults", {"providerId": "kimi", "modelId": "kimi-k3"})
