"""The user goes on working while an answer of the daemon's is still on its way."""

from playwright.sync_api import expect

from tests.e2e.browser import GO, button, choose, log_in, pick
from tests.harness import OWNER, eventually


def hold(page, method, path):
    """Keeps the next such request back. The function returned waits for it, and gives its route."""
    held = []

    def handle(route):
        if route.request.method == method and not held:
            held.append(route)
        else:
            route.fallback()

    page.route(f"**/api/v1{path}", handle)
    # Playwright runs handlers only during a call.
    return lambda: eventually(lambda: page.evaluate("null") or held)[0]


def test_a_slow_save_undoes_nothing_that_came_after_it(visit, api):
    conversation = api.new_conversation(title="Old")
    page = visit(f"/conversations/{conversation}")
    first = hold(page, "PATCH", "/conversations/*")
    choose(page, "Priority", "High")
    answer = first().fetch()
    api.ok("PATCH", f"/conversations/{conversation}", {"title": "New"})
    expect(page.get_by_role("heading", level=1)).to_have_text("New")
    second = hold(page, "PATCH", "/conversations/*")
    choose(page, "Priority", "Low")
    first().fulfill(response=answer)
    second()
    expect(page.get_by_role("heading", level=1)).to_have_text("New")
    second().continue_()
    expect(button(page, "Priority: Low")).to_be_visible()

    page.evaluate(GO, "/providers/routing")
    quick, saving = page.get_by_role("group", name="Quick"), hold(page, "PUT", "/routing/tiers/quick")
    pick(quick, "Model", "fake-small")
    pick(quick, "Fallback", "fake-large")
    saving().continue_()
    expect(quick.locator(".picker")).to_contain_text(["fake-small", "fake-large"])

    page.get_by_role("link", name="Budget").click()
    saving = hold(page, "PUT", "/routing/budget")
    page.get_by_label("Daily limit").fill("1")
    button(page, "Save").click()
    page.get_by_label("Weekly limit").fill("5")
    saving().continue_()
    expect(page.get_by_text("The limits are saved.")).to_be_visible()
    expect(page.get_by_label("Weekly limit")).to_have_value("5")


def test_an_answer_to_a_closed_dialog_is_told_and_leaves_the_next_one_open(visit):
    page = visit("/agents")
    name = page.get_by_role("dialog").get_by_label("Name")
    button(page, "New agent").click()

    def create_and_begin_another(text):
        creating = hold(page, "POST", "/agents")
        name.fill(text)
        name.press("Enter")
        route = creating()
        button(page, "Cancel").click()
        button(page, "New agent").click()
        return route

    route = create_and_begin_another("Ada")
    name.fill("Half")
    route.continue_()
    expect(page.locator("main strong", has_text="Ada")).to_be_visible()
    expect(name).to_have_value("Half")

    create_and_begin_another("Bob").abort()
    expect(page.get_by_text("EYAS cannot be reached")).to_be_visible()
    # What lies behind a dialog takes no click.
    button(page, "Dismiss").click()
    expect(page.get_by_text("EYAS cannot be reached")).to_be_hidden()


def test_the_next_user_of_a_tab_sees_nothing_of_the_last(visit, daemon, api):
    daemon.add_user("ada", "user").close()
    api.ok("POST", "/projects", {"name": "Merger"})
    page = visit("/projects")
    expect(page.get_by_text("Merger")).to_be_visible()
    assert page.request.post("/api/v1/auth/logout").ok
    page.route("**/api/v1/projects", lambda route: route.abort())
    log_in(page, "ada", OWNER["password"])
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("EYAS cannot be reached")
    expect(page.get_by_text("Merger")).to_be_hidden()
