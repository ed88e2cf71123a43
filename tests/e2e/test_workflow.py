"""A piece of work, from its card on the board to a stopped answer."""

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import answers, button, choose, composer, tool_rows
from tests.fakes.agent import calling, read
from tests.fakes.plans import PLANNED, skill_text
from tests.fakes.provider import Gate, usage


def test_a_card_is_set_up_enhanced_planned_run_and_stopped(visit, api, provider, daemon, project):
    (project / "deploy.md").write_text("Tag, then push.")
    (daemon.home / "skills").mkdir()
    (daemon.home / "skills" / "deploy.md").write_text(skill_text())
    api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"contextWindow": 40_000})
    api.ok("POST", "/agents", {"name": "Ada", "systemPrompt": "You ship releases."})
    shop = api.ok("POST", "/projects", {"name": "Shop", "prompt": "It sells tea.", "workingDirectories": ["~/project"]})
    api.ok("POST", "/search-sources", {"path": str(project), "label": "Handbook"})
    api.ok("POST", "/designs", {"name": "Checkout", "markup": "<h1>Pay</h1>"})
    conversation = api.new_conversation(title="Release")

    page = visit("/board", viewport={"width": 1440, "height": 900})
    page.get_by_role("main").get_by_role("link", name="Release").click()
    choose(page, "Project", "Shop")
    expect(button(page, "Folders: project")).to_be_visible()
    choose(page, "Stage", "In progress")
    expect(page.get_by_role("tabpanel", name="History")).to_contain_text("Inbox → In progress")
    choose(page, "Agent", "Ada")
    expect(button(page, "Agent: Ada")).to_be_visible()
    page.get_by_role("tab", name="Sources").click()
    page.get_by_role("checkbox", name="Handbook").check()
    button(page, "Designs: 0 attached").click()
    page.get_by_role("menuitemcheckbox", name="Checkout").click()
    page.keyboard.press("Escape")

    composer(page).fill("ship it")
    button(page, "Prompt enhancer").click()
    enhancer = page.get_by_role("dialog", name="Prompt enhancer")
    provider.say("<prompt>Deploy version 2.</prompt>")
    button(enhancer, "Send").click()
    expect(enhancer.get_by_label("Suggested final prompt")).to_have_value("Deploy version 2.")
    button(enhancer, "Apply").click()
    page.locator(".composer input[type=file]").set_input_files(
        {"name": "changes.txt", "mimeType": "text/plain", "buffer": b"Faster checkout"}
    )
    button(page, "Plan first").click()
    provider.say(PLANNED)
    provider.script(calling(read("deploy.md")))
    provider.say("Tagging now.", usage(prompt=22_000), gate := Gate())
    button(page, "Send").click()

    button(page, "Use").click()
    expect(page.get_by_role("group", name="Fields")).to_contain_text("Managed")
    button(page.get_by_role("region", name="Plan for this turn"), "Approve").click()
    expect(tool_rows(page, "read_file")).to_contain_text("deploy.md")
    expect(answers(page).last).to_contain_text("Tagging now.")
    expect(page.get_by_role("group", name="Progress")).to_contain_text("Tool calls: 1")
    assert_accessible(page)
    button(page, "Stop").click()
    gate.wait_for_hang_up()
    expect(answers(page).last).to_contain_text("Stopped")
    expect(answers(page).last).to_contain_text("vLLM · fake-small")

    sent = str(provider.calls[-1]["messages"])
    for told in (
        "You ship releases.",
        "It sells tea.",
        "Always tag first.",
        "Checkout",
        "Faster checkout",
        "then push",
    ):
        assert told in sent
    assert len(api.conversation(conversation)["sourceIds"]) == 1
    button(page, "Agent: Ada").click()
    expect(page.get_by_role("menuitemradio", name="Assistant")).to_be_disabled()
    page.keyboard.press("Escape")
    button(page, "Context: 55% full, 22,000 of 40,000 tokens (measured)").click()
    expect(page.locator(".part strong")).to_contain_text(["Colleague", "Skills", "Project", "Designs", "Messages"])
    page.keyboard.press("Escape")
    button(page, "Back").click()
    expect(page).to_have_url("/board")
    page.goto(f"/board/{shop['id']}")
    expect(page.get_by_role("region", name="In progress")).to_contain_text("55%")
