"""Agents, projects, folders and the web search."""

from playwright.sync_api import expect

from tests.e2e.browser import OVERFLOWING, answers, approval_card, button, choose, composer, pick, send, sidebar_link
from tests.fakes.agent import allow, calling, run, write
from tests.harness import FAKE_KEY, eventually


def test_an_agent_and_a_project_are_made_and_shape_a_conversation(visit, api, provider, project):
    page = visit("/agents")
    dialog = page.get_by_role("dialog")
    button(page, "New agent").click()
    dialog.get_by_label("Name").fill("Auditor")
    dialog.get_by_label("Prompt").fill("Only read.")
    dialog.get_by_label("Max turns").fill("5")
    pick(dialog, "Model", "fake-large")
    dialog.get_by_role("radio", name="Selected").click()
    dialog.get_by_label("read_file").check()
    expect(dialog.get_by_label("team_memory")).to_have_count(0)
    button(dialog, "Create").click()
    expect(page.get_by_role("main").get_by_role("listitem").filter(has_text="Auditor")).to_contain_text(
        "fake-large · Tools: 3 · Max turns: 5"
    )
    # With nothing ticked, the list must not turn into the empty one that stands for all tools.
    button(page, "Edit Auditor").click()
    expect(dialog.get_by_label("Prompt")).to_have_value("Only read.")
    dialog.get_by_label("read_file").uncheck()
    button(dialog, "Save").click()

    page.get_by_role("link", name="Projects").click()
    button(page, "New project").click()
    dialog.get_by_label("Name", exact=True).fill("Shop")
    dialog.get_by_label("Agent").select_option(label="Auditor")
    dialog.get_by_label("Path").fill("~/project")
    button(dialog, "Create").click()
    button(page, "Actions for Shop").click()
    page.get_by_role("menuitem", name="Edit").click()
    expect(dialog.get_by_label("Agent").locator(":checked")).to_have_text("Auditor")
    page.keyboard.press("Escape")
    button(page, "New conversation in Shop").click()
    expect(page.locator(".context-bar .picker")).to_have_text(["Auditor", "Shop", "project", "God Mode"])
    expect(button(page, "Model: Agent\u2019s default")).to_be_visible()
    send(page, "Look")
    expect(answers(page)).to_contain_text("vLLM · fake-large11 in")
    (call,) = provider.calls
    assert [tool["function"]["name"] for tool in call["tools"]] == ["memory_search", "memory_expand"]
    assert "Only read." in call["messages"][0]["content"] and str(project) in call["messages"][0]["content"]

    button(page, "Agent: Auditor").click()
    expect(page.get_by_role("menuitemradio", name="Assistant")).to_be_disabled()
    page.keyboard.press("Escape")
    pick(page, "Model", "fake-small")
    expect(button(page, "Model: vLLM · fake-small")).to_be_visible()
    pick(page, "Model", "Agent\u2019s default")
    expect(button(page, "Model: Agent\u2019s default")).to_be_visible()
    choose(page, "Project", "No project")
    expect(button(page, "Folders: Own workspace")).to_be_visible()


def test_folders_are_refused_by_name_added_reordered_and_removed(visit, api, project):
    (project.parent / "docs" / "diary" / ".obsidian").mkdir(parents=True)
    (project.parent / "library").mkdir()
    page = visit()
    dialog = page.get_by_role("dialog")
    button(page, "Folders: Own workspace").click()
    dialog.get_by_label("Path").fill("~/docs")
    button(dialog, "Save").click()
    send(page, "Keep this")
    expect(page.get_by_role("alert")).to_contain_text(f"note vault or a memory store ({project.parent}/docs/diary)")
    expect(composer(page)).to_have_value("Keep this")
    eventually(lambda: api.ok("GET", "/conversations")["conversations"] == [])

    conversation = api.new_conversation()
    page.goto(f"/conversations/{conversation}")
    choose(page, "Folders", "Edit folders…")
    tab = page.get_by_role("tabpanel", name="Folders")
    expect(tab).to_contain_text(api.conversation(conversation)["workingDirectories"][0]["path"])
    tab.get_by_label("Path").fill("nowhere")
    page.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("nowhere is not a whole path.")
    expect(tab.get_by_label("Path")).to_have_value("nowhere")
    for name in ("project", "library"):
        tab.get_by_label("Path").fill(f"~/{name}")
        page.keyboard.press("Enter")
        expect(button(tab, f"Remove {name}")).to_be_visible()
    button(tab, "Move library up").click()
    expect(tab.get_by_role("listitem").first).to_contain_text("libraryPrimary")
    expect(button(page, "Folders: library +1")).to_be_visible()
    eventually(
        lambda: [one["name"] for one in api.conversation(conversation)["workingDirectories"]] == ["library", "project"]
    )
    api.ok("PATCH", f"/conversations/{conversation}", {"workingDirectories": [str(project)]})
    expect(button(page, "Folders: project")).to_be_visible()


def test_an_admin_grants_folders_and_sets_the_web_search(visit, api, daemon, provider, project):
    bob = daemon.add_user("bob", "user")
    page = visit("/settings")
    button(page, "Actions for bob").click()
    page.get_by_role("menuitem", name="Granted folders").click()
    page.get_by_label("Path").fill(str(project))
    button(page, "Save").click()
    expect(page.get_by_text("Granted folders: 1")).to_be_visible()
    assert bob.post("/conversations", json={"workingDirectories": [str(project)]}).status_code == 201

    page.get_by_role("link", name="Web search").click()
    page.get_by_role("radio", name="SearXNG").click()
    page.get_by_label("Base URL").fill(provider.origin)
    page.get_by_label("API key").fill(FAKE_KEY)
    button(page, "Save").click()
    expect(page.get_by_text("The web search is saved.")).to_be_visible()
    page.get_by_role("link", name="Secrets").click()
    button(page, "Replace the key of Web search").click()
    page.keyboard.type("another-made-up-key\n")
    expect(page.get_by_text("The key is replaced.")).to_be_visible()
    assert api.ok("GET", "/tools/web-search") == {"kind": "searxng", "url": provider.origin, "hasApiKey": True}
    button(page, "Remove the key of Web search").click()
    button(page, "Remove").click()
    expect(button(page, "Remove the key of Web search")).to_be_hidden()
    eventually(
        lambda: api.ok("GET", "/tools/web-search") == {"kind": "searxng", "url": provider.origin, "hasApiKey": False}
    )


def test_the_pages_of_agents_fit_380_pixels(visit, api, provider, project):
    long = "long" * 24
    agent = api.ok("POST", "/agents", {"name": long})["id"]
    made = api.ok("POST", "/projects", {"name": long, "agentId": agent, "workingDirectories": [str(project)]})
    api.ok("POST", "/memory/notes", {"text": long, "projectId": made["id"]})
    allow(api, "write_file")
    provider.script(calling(write(long, long), run(f"echo {long}")))
    api.turn(conversation := api.new_conversation(projectId=made["id"]), long)
    page = visit(f"/conversations/{conversation}", viewport={"width": 380, "height": 700})
    expect(button(approval_card(page), "Approve")).to_be_in_viewport()
    assert page.evaluate(OVERFLOWING) == 0
    for name in ("Agents", "Projects", "Memory", "Autonomy", "Security events"):
        button(page, "Open the sidebar").click()
        sidebar_link(page, name).click()
        expect(page.locator(".column").get_by_text("longlong").first).to_be_visible()
        assert page.evaluate(OVERFLOWING) == 0, name
