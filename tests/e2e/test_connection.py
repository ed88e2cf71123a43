import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, answers, button, composer, questions, send
from tests.e2e.proxy import Proxy
from tests.fakes.provider import Gate
from tests.harness import eventually


@pytest.fixture
def proxy(daemon):
    with Proxy(daemon.url) as running:
        yield running


def banner(page):
    return page.locator(".banner").get_by_role("status")


def test_a_cut_connection_is_named_and_heals_without_losing_or_doubling_text(visit, provider, proxy):
    first, second = Gate(), Gate()
    provider.say("One.", first, " Two.", second, " Three.")
    page = visit(origin=proxy.url)
    send(page, "Count")
    expect(answer_texts(page)).to_have_text(["One."])

    proxy.fails_under = "/"
    proxy.cut()
    expect(banner(page)).to_contain_text("A proxy answered instead of EYAS (HTTP 502)")
    first.open()
    second.wait_until_reached()
    proxy.fails_under = None
    expect(answer_texts(page)).to_have_text(["One. Two."])
    expect(banner(page)).to_be_hidden()
    second.open()
    expect(answer_texts(page)).to_have_text(["One. Two. Three."])
    expect(questions(page)).to_have_count(1)


def test_a_proxy_that_drops_upgrade_is_named_and_nothing_typed_is_lost(visit, proxy):
    proxy.drops_upgrade = True
    page = visit(origin=proxy.url)
    expect(banner(page)).to_contain_text("pass the Upgrade and Connection headers")
    send(page, "Anyone there?")
    expect(page.get_by_role("alert")).to_contain_text("Not sent")
    expect(composer(page)).to_have_value("Anyone there?")

    proxy.drops_upgrade = False
    button(page, "Send").click()
    expect(answer_texts(page)).to_have_text(["Hello there."])


def test_an_html_error_page_in_place_of_the_api_is_named(visit, proxy):
    def fail(_):
        proxy.fails_under = "/api"

    page = visit(origin=proxy.url, prepare=fail)
    expect(page.get_by_role("alert")).to_contain_text("A proxy answered instead of EYAS (HTTP 502)")
    proxy.fails_under = None
    button(page, "Try again").click()
    expect(composer(page)).to_be_visible()


def test_a_silent_connection_is_given_up_for_a_new_one(visit):
    page = visit(prepare=lambda page: page.clock.install())
    send(page, "hi")
    expect(answers(page)).to_have_attribute("aria-busy", "false")
    with page.expect_websocket():
        page.clock.run_for(27_000)
    send(page, "again")
    expect(answer_texts(page)).to_have_text(["Hello there."] * 2)


def test_an_open_page_shows_the_saved_text_as_interrupted_after_a_crash(visit, daemon, provider):
    provider.say("Saved so far.", Gate())
    page = visit()
    send(page, "Tell me")
    expect(answer_texts(page)).to_have_text(["Saved so far."])
    eventually(lambda: "Saved so far." in str(daemon.query("select * from messages")))
    daemon.kill()
    expect(banner(page)).to_contain_text("EYAS cannot be reached")

    daemon.start()
    expect(answers(page)).to_contain_text("Interrupted")
    button(page, "Resume").click()
    expect(answer_texts(page)).to_have_text(["Saved so far.", "Hello there."])
