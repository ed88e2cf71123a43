import re

from playwright.sync_api import expect

from tests.e2e.axe import violations
from tests.e2e.browser import button, sidebar_link
from tests.fakes.exports import claude, said, zipped
from tests.harness import eventually


def test_an_export_is_previewed_imported_and_opened(visit, daemon, tmp_path):
    export = [claude("c", "Bread", said("q", "human", "How long?"), said("a", "assistant", "An hour."))]
    (file := tmp_path / "export.zip").write_bytes(zipped({"conversations.json": export, "users.json": []}))
    skipped = {".env": "credentials", "a.png": "Not Markdown", "node_modules": "installed"}
    for name in (".env", "a.png", "node_modules/x/README.md", "Bees.md"):
        (tmp_path / "vault" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "vault" / name).write_text(f"The text of {name}")
    page = visit("/import")
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a folder").click()
    chooser.value.set_files(tmp_path / "vault")
    rows = page.get_by_role("list", name="Skipped").get_by_role("listitem")
    expect(rows).to_have_text([re.compile(f"vault/{name}.*{why}") for name, why in skipped.items()])
    eventually(
        lambda: [file.read_text() for file in daemon.home.glob("data/cache/imports/*/*")] == ["The text of Bees.md"]
    )
    button(page, "Discard").click()

    with page.expect_file_chooser() as chooser:
        button(page, "Choose files").click()
    chooser.value.set_files(file)
    expect(page.get_by_role("list", name="New")).to_contain_text("Messages: 2")
    expect(page.get_by_role("list", name="Skipped")).to_contain_text("export.zip/users.json")
    assert not violations(page, "main")
    page.reload()
    button(page.get_by_role("main"), "Import").click()
    expect(button(page, "Import more")).to_be_visible()
    sidebar_link(page, "Bread").click()
    expect(page.get_by_role("main")).to_contain_text("An hour.")
