"""axe-core on every page. Those in the sidebar, their tabs and the rail's tabs are found by themselves."""

from playwright.sync_api import expect

from tests.e2e.axe import violations
from tests.e2e.browser import ADDRESSES, COUNT_REQUESTS, GO, UNTIL_QUIET, approval_card, button, sidebar_link
from tests.fakes.agent import calling, read, write

# So that no list is empty.
CONTENT = {
    "/projects": {"name": "Shop"},
    "/routines": {"name": "Report", "agentId": "writer", "prompt": "Report.", "schedule": "0 0 29 2 *"},
    "/memory/notes": {"title": "Deploys", "text": "Never on Fridays."},
    "/designs": {"name": "Logo", "markup": "<svg xmlns='http://www.w3.org/2000/svg'/>"},
}
# What no link in the sidebar leads to: an address, and the buttons to press there.
BEYOND = [
    ("/providers/vllm", []),
    ("/nowhere", []),
]
ANSWER = "## Plan\n\n- [x] a [link](https://example.invalid)\n\n| a |\n|-|\n| $x^2$ |\n\n```py\ndef f(): pass  # c\n```"


def test_no_page_has_a_serious_violation(visit, new_page, daemon, api, provider):
    made = {path: api.ok("POST", path, body) for path, body in CONTENT.items()}
    provider.script(calling(read("missing"), write(".envrc", "x"), says=[ANSWER]))
    api.turn(conversation := api.new_conversation(projectId=made["/projects"]["id"]))
    found = {}

    def check(page, name, within="main"):
        page.evaluate(UNTIL_QUIET)
        found[name] = violations(page, within)

    login = new_page()
    login.add_init_script(COUNT_REQUESTS)
    login.goto(daemon.url)
    expect(button(login, "Log in")).to_be_visible()
    check(login, "login", "html")

    page = visit(f"/conversations/{conversation}", prepare=lambda page: page.add_init_script(COUNT_REQUESTS))
    expect(approval_card(page)).to_be_visible()
    expect(sidebar_link(page, "Actors")).to_be_visible()
    expect(page.get_by_role("tab").first).to_be_visible()
    check(page, "conversation", "html")
    for tab in page.get_by_role("tab").all():
        tab.click()
        check(page, f"rail: {tab.text_content()}", "[role=tabpanel]")

    addresses = page.locator("nav a:not([href^='/conversations/'])").evaluate_all(ADDRESSES)
    addresses.append(f"/design/{made['/designs']['id']}")
    for address in addresses:
        page.evaluate(GO, address)
        check(page, address)
        addresses += [tab for tab in page.locator(".tabs a").evaluate_all(ADDRESSES) if tab not in addresses]
    for address, presses in BEYOND:
        page.evaluate(GO, address)
        for name in presses:
            button(page, name).click()
        check(page, " > ".join([address, *presses]))

    assert {"/", "/board", "/providers/budget", "/mcp-settings/catalog"} <= found.keys()
    assert not any(found.values()), "\n".join(f"{name}: {one}" for name, some in found.items() for one in some)
