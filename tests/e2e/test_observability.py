import re

from playwright.sync_api import expect

from tests.e2e.browser import button, sidebar_link
from tests.fakes.provider import DONE, Response, delta, json_response, usage


def test_usage_leads_to_a_trace_and_its_export(visit, api, provider):
    provider.script(Response([delta("stop", content="a"), usage(cost=1.5), DONE]), json_response({}, 400))
    for _ in range(2):
        api.turn(api.new_conversation(title="t"))
    page = visit("/observability")
    expect(sidebar_link(page, "Observability")).to_be_visible()
    expect(page.locator(".totals")).to_contain_text(re.compile(r"\$1\.50.*18.*2.*50%"))
    page.get_by_role("radiogroup", name="Breakdown").get_by_text("User").click()
    expect(page.get_by_role("row", name="owner")).to_contain_text("$1.50")

    page.get_by_role("link", name="Traces").click()
    rows = page.locator("tbody tr")
    expect(rows).to_have_count(2)
    page.get_by_text("Failures").click()
    expect(rows).to_have_text([re.compile("Refused")])
    with page.expect_download() as started:
        page.get_by_role("link", name="Export CSV").click()
    assert len(started.value.path().read_text().splitlines()) == 2
    rows.get_by_role("button").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Cost.?Unknown"))
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Context").click()
    expect(page.get_by_role("row", name="vLLM")).to_contain_text("2")


def test_a_crowded_tree_is_folded_sorted_and_searched(visit, api):
    tree = api.ok("GET", "/admin/actors")
    leaf, crowd = (next(one for one in tree["root"]["children"] if one["name"] == name) for name in ("hub", "jobs"))
    crowd["children"] = [leaf | {"path": f"root/jobs/{n}", "name": str(n), "mailbox": n} for n in range(2000)]
    crowd["children"][1500] |= {"status": "stuck", "handling": "Write", "handlingMs": 7000, "waitingFor": "root/store"}
    page = visit("/actors", prepare=lambda page: page.route("**/admin/actors", lambda route: route.fulfill(json=tree)))
    rows = page.locator("tbody tr")
    expect(button(page, "Children of root/jobs")).to_have_text("2,000")
    button(page, "Show").click()
    expect(rows.first).to_contain_text(re.compile("jobs/1500.*Write · 7 sec · waits for root/store.*Stuck"))
    expect(rows).to_have_count(150)
    button(page, "Mailbox").click()
    expect(rows.first).to_contain_text("jobs/1999")

    page.unroute_all(behavior="ignoreErrors")
    page.get_by_label("Find by path").fill("janitor")
    button(page, "timers/janitor").click()
    detail = page.get_by_role("dialog", name="janitor")
    for action, exit in (("Restart", "restarted"), ("Kill", "killed")):
        button(detail, action).click()
        button(page.get_by_role("dialog", name=f"{action} this actor?"), action).click()
        expect(detail).to_contain_text(re.compile(f"Last exit.?{exit}"))
    detail.locator("summary").click()
    expect(detail).to_contain_text(re.compile("Killed by.?owner"))
