import os
from pathlib import Path

import pytest

from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.sources import finding, indexer
from eyas.sources.pins import scope_of
from eyas.sources.reading import MAX_FILE_BYTES
from eyas.sources.records import Source
from eyas.store import source_index
from eyas.tools.tool import ToolError

FILES = {
    "app/uses.py": "fetch_user_name()\n" * 30,
    "app/users.py": "\n" * 95 + "def fetch_user_name(user):\n    return user.name\n",
    "web/client.ts": "export function parseHTTPResponse(raw) {}\n// Hosted on GitHub\n",
    "docs/billing.md": "# Billing\n\nInvoices are cancelled by their owners.\n"
    "Die Größe der Überweisung.\n請求書を送信する\n",
    "docs/windows.txt": "first\r\nsecond zebra\r\n".encode("utf-16"),
    ".gitignore": "build/\n",
    "build/out.js": "hidden",
    ".env": "hidden",
    ".ssh/id_rsa": "hidden",
    "blob.bin": b"hidden\0",
    "huge.txt": "hidden " * (MAX_FILE_BYTES // 6),
}


class Tree:
    def __init__(self, folder):
        self.root = folder / "tree"
        for name, content in FILES.items():
            (file := self.root / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        environment = {"HOME": str(folder / "home"), "EYAS_HOME": str(folder / "home" / ".eyas")}
        reach = Reach(Places(Home(environment), environment, []), (self.root,))
        self.shelf = finding.Shelf("Shop 2", reach, folder / "index.db")

    def update(self):
        source_index.create(self.shelf.index)
        with source_index.opened(self.shelf.index) as db:
            indexer.update(db, self.shelf.reach)
            return db.execute("SELECT count(*) FROM words_docsize").fetchone()[0]

    def search(self, query, path=""):
        return finding.search([self.shelf], query, path)


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path.resolve())


def test_identifiers_and_prose_are_found_however_they_are_written(tree):
    tree.update()
    definition = "[Shop 2] app/users.py\n96: def fetch_user_name(user):"
    for query, first in {
        "fetch_user_name": definition,
        "fetchUserName": definition,
        "http response": "[Shop 2] web/client.ts\n1: export function parseHTTPResponse",
        "parse_http_response": "[Shop 2] web/client.ts\n1: ",
        "github": "[Shop 2] web/client.ts\n2: // Hosted on GitHub",
        "how is an invoice cancelled?": "[Shop 2] docs/billing.md\n3: Invoices are cancelled",
        "Größe uberweisung": "[Shop 2] docs/billing.md\n4: ",
        "請求書": "[Shop 2] docs/billing.md\n5: ",
        '"zebra" * (': "[Shop 2] docs/windows.txt\n2: second zebra",
        "zebra unicorn": "No passage has all the words. These have some:\n\n[Shop 2] docs/windows.txt",
    }.items():
        assert tree.search(query).startswith(first), query
    assert "users.py" not in tree.search("fetch_user_name", "uses")
    with pytest.raises(ToolError):
        tree.search("()")
    read = finding.read([tree.shelf], "app/users.py", 96, 50)
    assert read == "[Shop 2] app/users.py, lines 96-97 of 97\n96: def fetch_user_name(user):\n97:     return user.name"


def test_what_the_folder_rules_withhold_is_neither_found_nor_read(tree, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("hidden zebra")
    (tree.root / "link.txt").symlink_to(outside)
    os.link(outside, tree.root / "hard.txt")
    tree.update()
    assert tree.search("hidden").startswith("Nothing in Shop 2 matches")
    # Swapped since it was indexed.
    (tree.root / "docs/windows.txt").unlink()
    (tree.root / "docs/windows.txt").symlink_to(outside)
    assert tree.search("zebra").startswith("Nothing")
    withheld = ("build/out.js", ".env", ".ssh/id_rsa", "blob.bin", "huge.txt", "link.txt", "hard.txt")
    for path in (*withheld, "../outside.txt", str(outside), "docs/windows.txt"):
        with pytest.raises(ToolError, match="not in the index"):
            finding.read([tree.shelf], path, 1, 10)


def test_a_folder_that_is_ignored_from_above_is_indexed_once_it_is_chosen(tree, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".gitignore").write_text("*.txt\n")
    tree.update()
    assert tree.search("zebra").startswith("Nothing")
    (tmp_path / ".gitignore").write_text("*\n")
    tree.update()
    assert "second zebra" in tree.search("zebra") and tree.search("hidden").startswith("Nothing")


def test_an_index_sheds_forgotten_words_and_survives_damage(tree):
    small = tree.update()
    (tree.root / "log.txt").write_text("entry\n" * 50_000)
    assert tree.update() > small + 1000
    (tree.root / "log.txt").unlink()
    assert tree.update() == small
    Path(tree.shelf.index).write_bytes(b"no database" * 1000)
    assert tree.search("zebra").startswith("Nothing")
    assert tree.update() == small and "second zebra" in tree.search("zebra")


def test_versions_of_one_thing_are_searched_only_when_pinned():
    named = [("Django", "4.2"), ("django 5", "5.1"), ("React", "19"), ("Notes", ""), ("vue-v2", ""), ("Vue3", "")]
    sources = {str(at): Source(str(at), *name, "/srv") for at, name in enumerate(named)}

    def scope(own, of_project):
        found = scope_of(sources, own, of_project)
        return found.origin, "".join(one.id for one in found.searched), "".join(one.id for one in found.needs_pin)

    assert scope([], []) == scope(["removed"], ["removed"]) == ("auto", "23", "0145")
    assert scope([], ["1"]) == ("project", "1", "")
    assert scope(["0", "1"], ["2"]) == ("conversation", "01", "")
