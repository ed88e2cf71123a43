from playwright.sync_api import expect

from tests.e2e.browser import OVERFLOWING, button, log_in, pick
from tests.fakes.provider import json_response
from tests.harness import FAKE_KEY, OWNER, eventually


def test_an_endpoint_is_added_searched_corrected_and_removed(visit, api, provider):
    provider.models = [f"lab-{number}" for number in range(12)]
    page = visit("/providers")
    button(page, "Add an endpoint").click()
    form = page.get_by_role("dialog", name="Add an endpoint")
    form.get_by_label("Name").fill("Groq")
    form.get_by_label("Base URL").fill(f" {provider.url}/ ")
    button(form, "Add").click()
    expect(form.get_by_role("alert")).to_contain_text("Choose another name.")
    form.get_by_label("Name").fill("Lab")
    button(form, "Add").click()

    panel = page.get_by_role("dialog", name="Lab", exact=True)
    rows = panel.get_by_role("listitem")
    expect(rows).to_have_count(12)
    provider.models.remove("lab-7")
    button(panel, "Refresh").click()
    panel.get_by_label("Search models").fill("lab 7")
    expect(rows).to_contain_text(["Not offered by the last refresh"])

    panel.get_by_label("Search models").fill("lab-3")
    corrections = page.get_by_role("dialog", name="Correct lab-3")
    button(panel, "Correct lab-3").click()
    corrections.get_by_role("radiogroup", name="Tools").get_by_label("Yes").check()
    corrections.get_by_role("radiogroup", name="Vision").get_by_label("No").check()
    corrections.get_by_label("Context window").fill("12")
    button(corrections, "Save").click()
    expect(corrections.get_by_role("alert")).to_contain_text("from 256 to 100 million")
    corrections.get_by_label("Context window").fill("32000")
    button(corrections, "Save").click()
    expect(rows.locator(".facts")).to_have_text("Tools32K contextPrice unknown")

    chat = page.context.new_page()
    chat.goto("/")
    pick(chat, "Model", "lab-3")
    chat.locator("[type=file]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"\x89PNG"})
    expect(chat.get_by_text("lab-3 cannot see images.")).to_be_visible()
    button(panel, "Correct lab-3").click()
    button(corrections, "Remove my corrections").click()
    expect(chat.get_by_text("lab-3 cannot see images.")).to_be_hidden()

    button(panel, "Remove the endpoint").click()
    button(panel, "Remove").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("link", name="Lab", exact=False)).to_have_count(0)
    eventually(lambda: api.get("/model/providers/custom-lab").status_code == 404)


def test_a_refused_key_shows_on_the_card_and_is_replaced_under_secrets(visit, api, provider, reasoners):
    provider.script(json_response({"error": "Invalid API key"}, 401))
    page = visit("/providers/kimi")
    k3 = page.get_by_role("listitem").filter(has_text="Kimi K3")
    expect(k3).to_contain_text("$3.00 in · $15.00 out per 1M tokens")
    expect(k3).to_contain_text("Reasoning: Low, High, Max · default Max (EYAS catalog, verified ")
    expect(page.get_by_text("Reasoning: no effort control")).to_be_visible()
    api.turn(api.new_conversation())
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Budget").click()
    page.go_back()
    card = page.get_by_role("link", name="Kimi").filter(has_not_text="CLI")
    expect(card).to_contain_text("Auth error")
    page.get_by_role("switch", name="Use vLLM").click()
    expect(page.get_by_role("switch", name="Use vLLM")).not_to_be_checked()

    page.goto("/settings/secrets")
    button(page, "Replace the key of Kimi").click()
    page.keyboard.type("another-made-up-key\n")
    expect(page.get_by_text("The key is replaced.")).to_be_visible()
    api.turn(api.new_conversation())
    assert provider.requests[-1].headers["authorization"] == "Bearer another-made-up-key"
    assert FAKE_KEY not in page.content()
    button(page, "Remove the key of vLLM").click()
    button(page, "Remove").click()
    expect(page.get_by_role("main").get_by_role("listitem")).to_contain_text(["Kimi"])
    expect(page.get_by_role("link", name="vLLM")).to_be_hidden()
    eventually(lambda: not api.ok("GET", "/model/providers/vllm")["hasApiKey"])


def test_a_user_sees_the_tiers_and_none_of_the_admins_tabs(daemon, api, new_page):
    daemon.add_user("ada", "user").close()
    page = new_page(base_url=daemon.url)
    page.goto("/providers/routing")
    log_in(page, "ada", OWNER["password"])
    expect(page.get_by_role("switch", name="Allow Auto routing")).to_be_disabled()
    expect(page.get_by_role("group", name="Providers").get_by_role("link")).to_have_text(["Providers", "Routing tiers"])
    page.goto("/settings/privacy")
    expect(page.get_by_role("region", name="Appearance")).to_be_visible()
    expect(page.get_by_role("link", name="Privacy")).to_be_hidden()


def test_the_admins_tabs_fit_380_pixels_in_german(visit, api, reasoners):
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "kimi", "modelId": "kimi-k2.7-code"}})
    api.ok("PUT", "/privacy/policy", {"custom": [{"name": "Akte", "pattern": "A-[0-9]+"}]})
    api.turn(api.new_conversation())
    page = visit(locale="de-DE", viewport={"width": 380, "height": 700})
    for path, content in (
        ("providers/routing", "Über die Stufe Heartbeat"),
        ("providers/budget", "Tageslimit"),
        ("providers/analysis", "Nach Modell"),
        ("providers/kimi", "EYAS-Katalog"),
        ("settings/privacy", "Eigene Muster"),
        ("settings/secrets", "Geändert am"),
    ):
        page.goto(path)
        expect(page.get_by_text(content).first).to_be_visible()
        assert page.evaluate(OVERFLOWING) == 0, path
