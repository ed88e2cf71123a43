import json
import shlex

from playwright.sync_api import expect

from tests.e2e.browser import OVERFLOWING, answers, button, send, sidebar_link, tool_rows
from tests.e2e.notifications import LOCKS, RECORD_NOTIFICATIONS
from tests.fakes.agent import calling
from tests.fakes.mcp_admin import add, called
from tests.fakes.mcp_server import Remote, stdio, tool
from tests.harness import eventually


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def begin_adding(page, way, **fields):
    button(page, "Add server").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("radio", name=way).check()
    for label, text in fields.items():
        dialog.get_by_label(label, exact=True).fill(text)
    return dialog


def test_a_local_server_is_added_looked_into_changed_and_deleted(visit, api, provider, project):
    markup = "<img src=/leak> [a](javascript:alert(1))"
    body = stdio("kit", "two words", tools=[tool("environment", description=markup), tool("spare")])
    page = visit()
    sidebar_link(page, "MCP servers").click()
    dialog = begin_adding(page, "Local", Name="kit", Command=body["command"], Arguments="'open")
    button(dialog, "Add a variable").click()
    dialog.get_by_placeholder("Name", exact=True).fill("REGION")
    dialog.get_by_label("Value").fill("north")
    button(dialog, "Add").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Close every quotation mark")
    dialog.get_by_label("Arguments").fill(shlex.join(body["args"]))
    button(dialog, "Add").click()

    kit = card(page, "kit")
    button(kit, "Tools 2 · Resources 1 · Prompts 1").click()
    dialog.get_by_text("mcp_kit_environment").click()
    expect(dialog.get_by_text(markup)).to_be_visible()
    dialog.get_by_text("explain", exact=True).click()
    dialog.get_by_label("topic").fill("kilns")
    button(dialog, "Show the prompt").click()
    expect(dialog).to_contain_text("Explain kilns.")
    button(dialog, "Close").click()
    button(kit, "Test").click()
    expect(kit).to_contain_text("Connection OK")

    button(kit, "Edit kit").click()
    dialog.get_by_label("Name", exact=True).first.fill("box")
    dialog.get_by_label("Working folder").fill(str(project))
    dialog.get_by_label("Tools that are switched off").fill("spare, other")
    button(dialog, "Save").click()
    box = card(page, "box")
    expect(box).to_contain_text("Tools 1 ·")
    eventually(lambda: api.ok("GET", "/mcp/servers")["servers"][0]["cwd"] == str(project))
    seen = json.loads(called(api, provider, "mcp_box_environment")["output"])
    assert (seen["argv"], seen["env"]["REGION"]) == (["two words"], "north")

    box.get_by_role("switch").click()
    expect(button(box, "Test")).to_be_disabled()
    expect(page.get_by_text("0/1 connected")).to_be_visible()
    button(box, "Delete box").click()
    button(dialog, "Delete").click()
    expect(page.get_by_text("No MCP servers are set up.")).to_be_visible()


def test_a_block_is_pasted_and_the_catalog_installs_on_a_phone(visit, api, project):
    page = visit("/mcp-settings", viewport={"width": 390, "height": 800})
    dialog = begin_adding(page, "Paste JSON")
    store = {"command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"]}
    for text, refusal in (("{", "Paste the whole block"), (json.dumps({"mcpServers": {"a": store}}), "memory of its")):
        dialog.get_by_role("textbox").fill(text)
        button(dialog, "Add").click()
        expect(dialog.get_by_role("alert")).to_contain_text(refusal)
    dialog.get_by_role("textbox").fill(json.dumps({"mcpServers": {"gone": {"command": "no-such-program"}}}))
    button(dialog, "Add").click()
    expect(card(page, "gone")).to_contain_text("could not be started")
    assert page.evaluate(OVERFLOWING) == 0

    page.get_by_role("link", name="Catalog", exact=True).click()
    expect(button(card(page, "Qdrant"), "Install")).to_be_disabled()
    assert page.evaluate(OVERFLOWING) == 0
    button(page, "Browser").click()
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_role("button", name="All (").click()
    page.get_by_label("Search the catalog").fill("filesystem")
    button(page, "Set-up guide").click()
    expect(page.get_by_role("article")).to_contain_text("Licensed under MIT.")
    button(page, "Install").click()
    dialog.get_by_label("Folder").fill(str(project))
    button(dialog, "Install and connect").click()
    expect(card(page, "filesystem")).to_contain_text(str(project))
    page.go_back()
    expect(button(card(page, "Filesystem"), "Installed")).to_be_disabled()


def test_remote_servers_take_a_key_or_a_sign_in(visit):
    page = visit("/mcp-settings?signInError=mcp_sign_in_unknown")
    expect(page.get_by_role("alert")).to_contain_text("This sign-in is over")
    with Remote(key="made-up-key") as keyed, Remote(oauth=True) as guarded:
        dialog = begin_adding(page, "Remote", Name="keyed", URL=keyed.url)
        dialog.get_by_label("API key").fill("wrong")
        button(dialog, "Add").click()
        expect(card(page, "keyed")).to_contain_text("refused the key")
        button(page, "Edit keyed").click()
        dialog.get_by_label("API key").fill("made-up-key")
        button(dialog, "Save").click()
        expect(page.get_by_text("1/1 connected")).to_be_visible()

        button(begin_adding(page, "Remote", Name="guarded", URL=guarded.url), "Add").click()
        button(page, "Connect with OAuth").click()
        expect(page.get_by_text("Signed in to guarded.")).to_be_visible()
        expect(page).to_have_url("/mcp-settings")
        button(page, "Sign out").click()
        expect(card(page, "guarded")).to_contain_text("Sign-in needed")


def test_an_agent_gets_a_servers_tools_and_the_chat_shows_their_work(visit, api, provider):
    add(api, stdio())
    page = visit("/agents")
    button(page, "New agent").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("Clerk")
    dialog.get_by_label("Selected").check()
    dialog.get_by_label("All its tools").check()
    expect(dialog.get_by_label("echo", exact=True)).to_be_checked()
    dialog.locator("[type=submit]").click()
    expect(dialog).to_be_hidden()
    (agent,) = [one for one in api.ok("GET", "/agents")["agents"] if one["name"] == "Clerk"]
    assert "mcp_fake_*" in agent["tools"]

    provider.script(*(calling((f"mcp_fake_{name}", {})) for name in ("picture", "fail", "ask", "hang")))
    page.add_init_script(RECORD_NOTIFICATIONS + "localStorage['eyas.notify'] = 'on'")
    page.goto(f"/conversations/{api.new_conversation(title='MCP', agentId=agent['id'])}")
    eventually(lambda: page.evaluate(LOCKS))
    send(page, "Go")
    form = page.get_by_role("region", name="fake asks")
    expect(form).to_contain_text("Where?")
    eventually(lambda: page.evaluate("shown[0]?.text") == "MCP: It is waiting for your answer.")
    page.reload()
    expect(form.get_by_label("nights")).to_have_value("2")
    form.get_by_label("City").fill("Pécs")
    form.get_by_label("Double").check()
    button(form, "Send the answer").click()
    expect(form).to_be_hidden()
    expect(tool_rows(page, "mcp_fake_hang")).to_contain_text("Working25%")
    expect(tool_rows(page, "mcp_fake_picture").get_by_role("link", name="mcp_fake_picture.png")).to_have_count(1)
    tool_rows(page, "mcp_fake_fail").locator("summary").click()
    expect(tool_rows(page, "mcp_fake_fail")).to_contain_text("The tool reported an error.")
    tool_rows(page, "mcp_fake_ask").locator("summary").click()
    answer = json.loads(tool_rows(page, "mcp_fake_ask").locator("pre").inner_text())
    assert answer == {"action": "accept", "content": {"city": "Pécs", "nights": 2, "room": "d"}}
    button(page.get_by_role("group", name="Progress", exact=True), "Cancel the run").click()
    expect(answers(page)).to_contain_text("Stopped")
    expect(answers(page).get_by_role("progressbar")).to_have_count(0)


def test_the_ladder_and_api_keys_know_mcp(visit, api):
    page = visit("/settings")
    button(page, "New key").click()
    page.get_by_label("Use EYAS as an MCP server").check()
    page.get_by_role("dialog").get_by_label("Name").fill("editor")
    button(page, "Create").click()
    expect(page.get_by_text("Copy the key now.")).to_be_visible()
    assert [set(key["scopes"]) for key in api.ok("GET", "/api-keys")["keys"] if key["name"] == "editor"] == [
        {"chat", "mcp"}
    ]
    page.get_by_role("link", name="Autonomy").click()
    page.get_by_role("radiogroup", name="MCP").get_by_label("Notice").click()
    eventually(lambda: api.ok("GET", "/autonomy/ladder")["mcp"] == "notice")
