"""The whole of an agent's work, with nothing scripted but the model."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browser import answer_texts, answers, approval_card, button, send, tool_rows
from tests.fakes.agent import allow, calling, read, results_in, run
from tests.fakes.provider import chat_answer
from tests.harness import Daemon

PACKAGES = Path(pytest.__file__).parents[1]
PYTEST = ".venv/bin/python -m pytest -q"
SUMMARY = r"\d+ (passed|failed) in [\d.]+s"
BROKEN, MENDED = "return subtotal - percent", "return subtotal * (100 - percent) / 100"
CART = f"def total(prices, percent=0):\n    subtotal = sum(prices)\n    {BROKEN}\n"
FILES = {
    "cart.py": CART,
    "test_cart.py": "from cart import total\n\n\ndef test_discount():\n    assert total([150, 50], 10) == 180\n",
    "pytest.ini": "[pytest]\naddopts = --disable-plugin-autoload\n",
    ".gitignore": ".venv\n__pycache__\n",
}


@pytest.fixture
def daemon(tmp_path):
    """The sandbox shows what is on the daemon's PATH, which is how the project's venv borrows pytest."""
    with Daemon(tmp_path, "security.cliSandbox: required", PATH=str(PACKAGES)) as running:
        yield running


@pytest.fixture
def git(daemon, project):
    """Runs git in the project, which is a repository with a failing test and a venv."""
    python = Path(sys.executable).resolve()
    venv = {
        ".venv/pyvenv.cfg": f"home = {python.parent}\n",
        f".venv/lib/python3.{sys.version_info.minor}/site-packages/borrowed.pth": str(PACKAGES),
    }
    for name, text in (FILES | venv).items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    (project / ".venv/bin").mkdir()
    (project / ".venv/bin/python").symlink_to(python)

    def run_git(*arguments):
        command = [shutil.which("git"), "-c", "user.name=Ada", "-c", "user.email=ada@example.org", *arguments]
        return subprocess.check_output(command, cwd=project, env=daemon.environment, text=True)

    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the cart"]):
        run_git(*arguments)
    return run_git


def test_a_scripted_model_fixes_a_failing_test(visit, api, provider, project, git):
    provider.models = ["scripted-model"]
    api.use(provider)
    allow(api, "edit_file")
    edit = "edit_file", {"path": "cart.py", "old_string": BROKEN, "new_string": MENDED}
    provider.script(
        calling(run(PYTEST)),
        calling(("grep", {"pattern": "def total"}), read("cart.py"), says=["It gets 190 where it expects 180."]),
        calling(edit, says=["`total` subtracts the percentage as if it were an amount."]),
        calling(run(PYTEST)),
    )
    provider.answer = lambda request: chat_answer(
        f"Fixed. pytest now reports **{re.search(SUMMARY, results_in(request.body)[-1])[0]}**."
    )

    page = visit()
    page.get_by_role("button", name="Folders:").click()
    page.get_by_label("Path").fill("~/project")
    page.get_by_label("Folder name").fill("shop")
    button(page, "Save").click()
    send(page, "The discount test fails. Find out why and fix it.")
    card, commands = approval_card(page), tool_rows(page, "run_command")
    expect(card.locator("pre")).to_have_text(PYTEST)
    assert not (project / ".pytest_cache").exists()
    button(card, "Approve").click()

    diff = tool_rows(page, "edit_file").get_by_role("table", name="Changes")
    expect(diff.get_by_role("deletion")).to_have_text(BROKEN)
    expect(diff.get_by_role("insertion")).to_have_text(MENDED)
    expect(diff.get_by_role("row").last.get_by_role("cell")).to_have_text(["", "3", MENDED])
    expect(commands).to_contain_text(["Approved", "Failed", "Needs approval"])
    button(card, "Approve").click()
    expect(answer_texts(page).last).to_contain_text("Fixed. pytest now reports 1 passed in")
    expect(card).to_be_hidden()
    expect(answers(page).filter(has_text="Waiting for approval")).to_have_count(0)

    for row, printed in (
        (commands.nth(1), "assert 190 == 180"),
        (commands.nth(3), "1 passed"),
        (tool_rows(page, "grep"), "cart.py:1:"),
        (tool_rows(page, "read_file"), BROKEN),
    ):
        row.locator("summary").click()
        expect(row.locator("pre").last).to_contain_text(printed)
    assert (project / "cart.py").read_text() == CART.replace(BROKEN, MENDED)
    assert git("status", "--short") == " M cart.py\n"
