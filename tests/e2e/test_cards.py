from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.browser import answers, button, composer, send
from tests.fakes.plans import PLANNED, skill_text
from tests.harness import eventually


def test_a_skill_is_written_proposed_and_planned_with(visit, provider, daemon):
    (daemon.home / "skills").mkdir()
    (daemon.home / "skills" / "old.md").write_text(skill_text("Old", pattern="(old"))
    page = visit("/skills")
    main, dialog = page.get_by_role("main"), page.get_by_role("dialog")
    expect(main).to_contain_text("old.mdLine 4: this pattern cannot be used.")
    button(page, "Edit old.md").click()
    dialog.get_by_role("textbox").fill(skill_text("Old", pattern="old"))
    button(dialog, "Save").click()
    button(page, "Delete Old").click()
    button(dialog, "Delete").click()
    expect(main).to_contain_text("No skills yet.")
    upload = {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": skill_text().encode("utf-8-sig")}
    page.locator("input[type=file]").set_input_files(upload)
    button(page, "New skill").click()
    button(dialog, "Create").click()
    page.get_by_role("switch", name="Offer Release notes").click()
    expect(main.get_by_role("listitem")).to_contain_text(["Deploy", "Release notesswitched off"])
    main.get_by_role("link", name="Deploy").click()
    expect(dialog).to_contain_text("Always tag first.")
    assert_accessible(page)

    page.goto("/")
    provider.say(PLANNED)
    button(page, "Plan first").click()
    send(page, "Deploy it")
    expect(page.get_by_role("region", name="A skill matches. Use it?")).to_contain_text("Pattern: deploy")
    expect(button(page, "Plan first")).to_have_attribute("aria-pressed", "false")
    button(page, "Use").click()
    other = page.context.new_page()
    other.goto(page.url)
    plans = [tab.get_by_role("region", name="Plan for this turn") for tab in (page, other)]
    expect(plans[0]).to_contain_text("Rename <b>the</b> table")
    expect(plans[0]).to_contain_text("Done when: It applies cleanlyRun the testsRollback: Revert the commit")
    assert_accessible(page)
    button(other, "Approve").click()
    for plan in plans:
        expect(plan).to_contain_text("Approved")
        expect(plan.get_by_role("button")).to_have_count(0)
    expect(answers(page).last).to_contain_text("Hello there.")
    button(page, "Stop using Deploy").click()
    expect(other.get_by_role("list", name="Skills in use")).to_have_count(0)


def test_the_enhancer_refines_a_draft_and_an_agents_prompt(visit, provider, api):
    page = visit()
    dialog = page.get_by_role("dialog", name="Prompt enhancer")
    composer(page).fill("fix it")
    button(page, "Prompt enhancer").click()
    button(dialog, "Coding").click()
    expect(dialog).to_contain_text("Quality 2/10Gaps: language and files, limits")
    dialog.locator("input[type=file]").set_input_files({"name": "log.txt", "mimeType": "text/plain", "buffer": b"Boom"})
    provider.say("Which file? <prompt>Fix the crash.</prompt>")
    provider.say('<prompt variant="concise">Fix app.py.</prompt><prompt variant="thorough">Read, then fix.</prompt>')
    button(dialog, "Send").click()
    final = dialog.get_by_label("Suggested final prompt")
    expect(final).to_have_value("Fix the crash.")
    button(dialog, "Two alternatives").click()
    button(dialog, "Thorough").click()
    expect(final).to_have_value("Read, then fix.")
    assert "Boom" in str(provider.calls[1]) and "Which file?" in str(provider.calls[1])
    assert_accessible(page)
    button(dialog, "Apply").click()
    expect(composer(page)).to_have_value("Read, then fix.")
    expect(page.get_by_role("list", name="Attachments")).to_contain_text("log.txt")

    api.ok("POST", "/agents", {"name": "Ada", "systemPrompt": "review"})
    page.goto("/agents")
    button(page, "Edit Ada").click()
    button(page, "Prompt coach").click()
    provider.say("<prompt>You are a reviewer.</prompt>")
    button(page, "Send").click()
    button(page, "Apply").click()
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    eventually(lambda: "You are a reviewer." in [agent["systemPrompt"] for agent in api.ok("GET", "/agents")["agents"]])
