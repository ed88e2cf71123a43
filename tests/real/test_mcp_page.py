"""The protocol's reference servers, added from the page and used in its chat."""

import shlex
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answers, approval_card, button, chromium, send, tool_rows
from tests.e2e.test_mcp import begin_adding, card
from tests.fakes.agent import calling
from tests.harness import OWNER, clean_environment
from tests.real.npm import npm_command
from tests.real.test_mcp_servers import EVERYTHING, FILESYSTEM

pytestmark = pytest.mark.real


@pytest.fixture
def page(daemon, api):
    with chromium() as browser:
        page = browser.new_page(base_url=daemon.url, locale="en-US")
        assert page.request.post("/api/v1/auth/login", data=OWNER).ok
        yield page


@pytest.fixture
def everything_url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command, environment = [*npm_command(EVERYTHING), "streamableHttp"], clean_environment(tmp_path, PORT=str(port))
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        yield f"http://127.0.0.1:{port}/mcp"
        process.kill()


def output_of(page, tool):
    row = tool_rows(page, tool).last
    expect(row).to_contain_text("Succeeded")
    row.locator("summary").click()
    return row.locator("pre").last


def test_the_reference_servers_work_from_the_page(page, daemon, provider, everything_url):
    (folder := daemon.folder / "home" / "my files").mkdir()
    (folder / "note.txt").write_text("Grüße")
    (node, everything), (_, filesystem) = npm_command(EVERYTHING), npm_command(FILESYSTEM)
    page.goto("/mcp-settings")
    for way, fields in (
        ("Local", {"Name": "local", "Command": node, "Arguments": f"{shlex.quote(everything)} stdio"}),
        ("Local", {"Name": "files", "Command": node, "Arguments": f'{shlex.quote(filesystem)} "~/my files"'}),
        ("Remote", {"Name": "remote", "URL": everything_url}),
    ):
        button(begin_adding(page, way, **fields), "Add").click()
        expect(card(page, fields["Name"]).get_by_text("Connected", exact=True)).to_be_visible()
    expect(page.get_by_text("3/3 connected")).to_be_visible()

    provider.script(
        calling(
            ("mcp_local_get-sum", {"a": 40, "b": 2}),
            ("mcp_remote_echo", {"message": "over HTTP"}),
            ("mcp_remote_get-tiny-image", {}),
            ("mcp_files_read_text_file", {"path": str(folder / "note.txt")}),
        )
    )
    page.get_by_role("link", name="New conversation").click()
    send(page, "Go")
    expect(answers(page)).to_contain_text("Hello there.")
    expect(output_of(page, "mcp_local_get-sum")).to_contain_text("42")
    expect(output_of(page, "mcp_remote_echo")).to_contain_text("Echo: over HTTP")
    expect(output_of(page, "mcp_files_read_text_file")).to_have_text("Grüße")
    expect(tool_rows(page, "mcp_remote_get-tiny-image").locator("img")).to_have_js_property("naturalWidth", 20)

    provider.script(calling(("mcp_remote_trigger-elicitation-request", {})))
    send(page, "Ask me")
    expect(button(approval_card(page), "Always allow in this conversation")).to_be_visible()
    button(approval_card(page), "Approve").click()
    form = page.get_by_role("region", name="remote asks")
    form.get_by_role("textbox").first.fill("Ada")
    button(form, "Send the answer").click()
    expect(output_of(page, "mcp_remote_trigger-elicitation-request")).to_contain_text("Ada")
