"""The real OpenCode's terminal interface, in the page, against a scripted model."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import button, chromium
from tests.fakes.agent import results_in
from tests.harness import FAKE_KEY, OWNER
from tests.real.acp_kit import rig_for

pytestmark = pytest.mark.real


def test_it_asks_before_a_command_which_gets_neither_the_key_nor_the_secrets_of_the_folder(tmp_path):
    with rig_for("opencode", tmp_path) as rig, chromium() as browser:
        (folder := tmp_path / "home" / "project").mkdir()
        (folder / ".env").write_text("TOKEN=of-the-project")
        conversation = rig.conversation(folder)
        command = "head -99 .env ~/.config/opencode/opencode.json; env; echo made > made.txt"
        rig.model.script(
            rig.dialect.calls(("bash", {"command": command, "description": "Looks around"})),
            rig.dialect.says("All finished."),
        )
        page = browser.new_page(base_url=rig.daemon.url, locale="en-US", viewport={"width": 1440, "height": 900})
        assert page.request.post("/api/v1/auth/login", data=OWNER).ok
        page.goto(f"/conversations/{conversation}")
        button(page, "OpenCode terminal").click()
        panel = page.get_by_role("region", name="OpenCode terminal")
        expect(panel).to_contain_text("Ask anything")
        page.keyboard.type("Look around")
        expect(panel).to_contain_text("Look around")
        page.keyboard.press("Enter")
        expect(panel).to_contain_text("Permission required")
        assert not (folder / "made.txt").exists()

        page.reload()
        expect(panel).to_contain_text("Permission required")
        panel.get_by_role("textbox").press("Enter")
        expect(panel).to_contain_text("All finished.")
        assert (folder / "made.txt").read_text() == "made\n"
        _, second = rig.model.calls
        (result,) = results_in(second)
        assert "terminal-models" in result and FAKE_KEY not in result and "of-the-project" not in result
        assert rig.model.requests[-1].headers["authorization"] == f"Bearer {FAKE_KEY}"

        page.keyboard.press("Control+c")
        expect(panel).to_contain_text("OpenCode has ended.")
        assert not rig.left_behind
