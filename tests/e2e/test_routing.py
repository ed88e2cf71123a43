from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, answers, button, pick, send, set_effort
from tests.fakes.provider import DONE, Response, delta, json_response, usage
from tests.harness import eventually


def tier(api, name):
    return next(one for one in api.ok("GET", "/routing")["tiers"] if one["name"] == name)


def costing(usd):
    return Response([delta(content="Paid."), delta("stop"), usage(cost=usd), DONE])


def test_the_effort_select_follows_the_model_from_before_the_first_message(visit, provider, reasoners):
    page = visit()
    levels = page.get_by_role("menuitemradio")
    button(page, "Effort: Auto").click()
    expect(levels).to_have_text(["Auto · model default (Max)", "Low", "High", "Max"])
    expect(levels.first).to_be_focused()
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    send(page, "one")
    expect(answers(page).get_by_title("Set by: conversation.")).to_have_text("Effort: Max")
    assert provider.calls[0]["reasoning_effort"] == "max"

    pick(page, "Model", "Kimi K2.6")
    button(page, "Effort: Max → On").click()
    expect(levels).to_have_text(["Auto · model default", "Off", "On"])
    page.keyboard.press("Escape")
    send(page, "two")
    expect(answers(page).get_by_title("does not offer Max")).to_have_text("Effort: Max → On")

    pick(page, "Model", "fake-small")
    button(page, "Effort: Max → Auto").click()
    expect(page.get_by_text("EYAS does not know this model")).to_be_visible()
    levels.click()
    expect(button(page, "Effort: Auto")).to_be_visible()


def test_tiers_are_filled_and_route_a_conversation_while_that_is_allowed(visit, api, reasoners):
    page = visit("/providers/routing")
    quick, heartbeat = (page.get_by_role("group", name=name) for name in ("Quick", "Heartbeat"))
    pick(quick, "Model", "Kimi K3")
    set_effort(quick, "Low")
    expect(button(quick, "Effort: Low")).to_be_visible()
    pick(quick, "Model", "Kimi K2.6")
    expect(quick.get_by_role("status")).to_have_text("The new model does not offer Low, so the effort is now On.")
    expect(button(quick, "Effort: On")).to_be_visible()
    pick(quick, "Fallback", "fake-large")
    expect(button(quick, "Fallback: vLLM · fake-large")).to_be_visible()
    stored = eventually(lambda: (now := tier(api, "quick"))["fallback"] and now)
    assert (stored["model"]["modelId"], stored["fallback"]["modelId"]) == ("kimi-k2.6", "fake-large")

    titles = page.get_by_role("listitem").filter(has_text="Titles")
    pick(heartbeat, "Model", "fake-small")
    expect(titles).to_contain_text("vLLM · fake-smallLocal")
    pick(heartbeat, "Model", "Not set")
    expect(titles).to_contain_text("No call")
    expect(page.get_by_role("listitem").filter(has_text="Tool checks")).to_contain_text("You are asked")
    pick(page.get_by_role("group", name="Prompt enhancer"), "Model", "fake-large")
    eventually(lambda: tier(api, "prompt_enhancer")["model"])

    page.get_by_role("link", name="New conversation").click()
    pick(page, "Model", "Auto routing")
    send(page, "Hi!")
    expect(page.get_by_title("Tier: Quick.")).to_have_text("Kimi · Kimi K2.6")
    expect(page.get_by_title("Set by: routing tier.")).to_have_text("Effort: On")

    settings = page.context.new_page()
    settings.goto("/providers/routing")
    settings.get_by_role("switch", name="Allow Auto routing").click()
    expect(page.get_by_text("Automatic routing is not available")).to_be_visible()
    button(page, "Model: Auto routing").click()
    expect(page.get_by_role("option", name="Auto routing")).to_be_disabled()
    page.get_by_role("option", name="fake-large").click()
    expect(page.get_by_text("Automatic routing is not available")).to_be_hidden()


def test_a_spent_budget_leads_to_its_tab_and_the_analysis_shows_where_it_went(visit, api, provider):
    api.ok("PUT", "/routing/budget", {"daily": 1})
    provider.script(json_response({"error": "no"}, 400), costing(1.5))
    api.turn(api.new_conversation(), provider="vllm", model="fake-large")
    api.turn(api.new_conversation())
    api.use(provider, "groq")
    requested = []
    page = visit(prepare=lambda page: page.on("request", lambda request: requested.append(request.url)))
    send(page, "more")
    page.get_by_role("link", name="Open the budget").click()
    today = page.get_by_role("listitem").filter(has=page.locator(".amount"), has_text="Today")
    expect(today).to_have_text("TodayStop$1.50150% of $1.00")
    page.get_by_label("Daily limit").fill("1.8")
    page.get_by_label("Monthly limit").fill("50")
    button(page, "Save").click()
    expect(today).to_have_text("TodayWarning$1.5083% of $1.80")
    eventually(lambda: [one["limit"] for one in api.ok("GET", "/routing/budget")["periods"]] == [1.8, None, 50])

    page.get_by_role("link", name="AI analysis").click()
    expect(page.get_by_role("img", name="Cost. Highest: vLLM · fake-small, with $1.50.")).to_be_visible()
    expect(page.get_by_role("img", name="Failure rate. Highest: vLLM · fake-large, with 100%.")).to_be_visible()
    failed = page.get_by_role("row", name="vLLM · fake-large").get_by_role("cell")
    eventually(lambda: failed.all_inner_texts()[:3] == ["\N{EN DASH}", "1", "1"])
    page.get_by_role("link", name="Open usage").click()
    page.get_by_text("Show as a table").click()
    expect(page.get_by_role("table", name="Day").get_by_role("cell").first).to_have_text("$1.50")
    assert all(url.startswith("http://127.") for url in requested)


def test_a_conversation_is_compacted_and_that_is_undone(visit, api, provider):
    conversation = api.new_conversation(title="Long")
    for index in range(3):
        api.turn(conversation, f"Question {index}. " + "word " * 100)
    page = visit(f"/conversations/{conversation}")
    dialog = page.get_by_role("dialog")

    def open_dialog():
        button(page.get_by_role("main"), "Actions for Long").click()
        page.get_by_role("menuitem", name="Compact").click()

    provider.say("The gist.")
    open_dialog()
    button(dialog, "Compact").click()
    expect(dialog.get_by_role("status")).to_contain_text("A digest now stands for 4 messages.")
    expect(dialog.get_by_role("region", name="Summary")).to_have_text("The gist.")
    button(dialog, "Done").click()
    send(page, "next")
    expect(answers(page).last).to_contain_text("Earlier messages were shortened")
    expect(answer_texts(page).last).to_have_text("Hello there.")

    open_dialog()
    button(dialog, "Use the whole history").click()
    expect(page.get_by_text("The model gets the whole history")).to_be_visible()
    api.turn(conversation)
    assert ["Question 1" in str(call) for call in provider.calls[-2:]] == [False, True]
