import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eyas.folders import produced
from eyas.folders.opening import open_regular
from eyas.folders.produced import changed_files
from eyas.folders.reach import Reach
from eyas.tools.tool import Intent, ToolDenied
from tests.eyas.folders.kit import MINE, SECRET, THEIRS, World, link, put


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


def verdict(reach, path, kinds=("reads", "writes", "searches")):
    codes = set()
    for kind in kinds:
        try:
            codes.add(reach.check(Intent(**{kind: (str(path),)})))
        except ToolDenied as denial:
            codes.add(denial.code)
    (code,) = codes
    return code


def test_what_may_be_touched(world):
    project = world.project
    link(project / "out", put(world.home / "other/file").parent)
    link(project / "dangling", world.home / "other/new")
    link(project / "in", put(project / "src/a.py").parent)
    link(project / "innocent", put(project / ".env"))
    link(project / "sub/.env", project / "src/a.py")
    link(project / "loop", "loop")
    link(world.home / ".ssh/id", put(project / "dotfiles/key"))
    put(project / "deep/vault/.obsidian/x")
    put(project / "py/.env/pyvenv.cfg")
    expected = {
        None: [".", "new/file", "in/a.py", project / "src", "~/project/x", ".env.example", "py/.env/bin/x", "memory/x"],
        "outside_folders": ["../other/file", "out/file", "out/new/x", "dangling", "/etc/passwd", f"{project}2/x"],
        "protected_place": [
            *(".env", ".ENV.local", "prod.env", "innocent", "sub/.env", "a/.ssh/id", "master.key", "dotfiles/key"),
            *("deep/vault/note.md", ".obsidian/new", "ai-memory/x", ".claude/memory/x", ".s\u200csh/id"),
        ],
        "invalid_path": ["a\0b", "a/" * 3000, "loop/../out/file"],
    }
    reach = world.reach()
    for code, paths in expected.items():
        assert {path: verdict(reach, path) for path in paths} == dict.fromkeys(paths, code)
    assert verdict(Reach(world.places(), ()), "a") == "no_folder"


def test_only_the_workspace_among_the_folders_is_open(world):
    places = world.places()
    reach = Reach(places, (places.workspace(MINE), world.project))
    assert [verdict(reach, path) for path in ("a/b", world.project / "a", ".env")] == [None, None, "protected_place"]
    assert verdict(reach, f"../{THEIRS}/a") == verdict(reach, "../../master.key") == "outside_folders"
    # Even a folder that should never have been accepted opens nothing.
    assert verdict(world.reach(world.home), places.workspace(MINE) / "a") == "protected_place"


def test_a_search_that_would_cover_a_protected_place_is_too_broad(world):
    assert all(verdict(world.reach(), path, ["searches"]).startswith("search_too_broad.") for path in "~/")
    put(world.project / "a/old/x")
    reach = world.reach(foreign=["~/project/a/old"])
    assert [verdict(reach, path, ["searches"]) for path in (".", "a", "b")] == ["search_too_broad.vault"] * 2 + [None]


def test_no_path_of_any_shape_opens_a_secret(world):
    put(world.project / "d/f", "fine")
    for secret in (world.home / "f", world.project / ".ssh/f", world.data / "f"):
        put(secret)
    targets = {"up": "..", "keys": ".ssh", "data": world.data, "loop": "loop", "self": ".", "d/back": "../up"}
    for name, target in targets.items():
        link(world.project / name, target)
    reach = world.reach()

    @settings(max_examples=400)
    @given(st.lists(st.sampled_from([*targets, "d", "..", ".", "", "project", "absent", ".ssh"]), max_size=5))
    def attempt(parts):
        try:
            with reach.open("/".join([".", *parts, "f"])) as file:
                assert file.read() == b"fine"
        except (ToolDenied, OSError) as error:
            assert SECRET not in str(error)

    attempt()


@pytest.mark.parametrize("swapped", ["project", "project/a", "project/a/file"])
def test_a_link_planted_after_the_check_is_not_followed(world, swapped):
    put(world.project / "a/file")
    real = world.reach().resolve("a/file")
    link(world.home / swapped, (world.home / swapped).rename(world.root / "moved"))
    with pytest.raises(OSError, match=r"Not a directory|not a regular file|symbolic links"):
        open_regular(real)


def test_a_hard_link_is_read_only_if_all_its_names_are_within_reach(world):
    for name, target in {"key": put(world.home / ".ssh/id"), "env": put(world.project / ".env")}.items():
        os.link(target, world.project / name)
        with pytest.raises(ToolDenied) as denial:
            world.reach().open(name)
        assert denial.value.code == "hard_link"
    os.link(put(world.project / "one", "twin"), world.project / "two")
    (world.project / "node_modules").mkdir()
    os.link(put(world.home / "store/x", "twin"), world.project / "node_modules/x")
    put(world.project / "venv/pyvenv.cfg").with_name("bin").mkdir()
    os.link(world.home / "store/x", world.project / "venv/bin/x")
    for name in ("two", "node_modules/x", "venv/bin/x"):
        with world.reach().open(name) as file:
            assert file.read() == b"twin"
    assert world.reach().hidden_paths() == [world.project / name for name in (".env", "env", "key")]


def test_guarded_files(world):
    project = world.project
    put(project / ".git/config", "[core]\r\n\thooksPath = tools/hooks\r\n")
    link(project / ".git/hooks/pre-commit", put(project / "scripts/check.sh"))
    link(project / "harmless", ".git/hooks")
    link(project / "sub/.envrc", "settings")
    guarded = [".git/hooks/x", ".GIT/Config", "a/b/.vscode/tasks.json", ".mcp.json", "a/.git", "CLAUDE.md"]
    guarded += ["harmless/x", "scripts/check.sh", "sub/settings", "sub/.envrc", "tools/hooks/x", ".g\u200cit/config"]
    plain = ["main.py", ".gitignore", "scripts/other.sh", "sub/x", "git/config"]
    reach = world.reach()
    assert [path for path in guarded + plain if reach.is_guarded(path)] == guarded


def test_a_checkout_below_a_guarded_name_is_ordinary_but_a_guarded_folder_is_not(world):
    checkout, hooks = world.project / ".claude/worktrees/a", put(world.project / ".git/hooks/x").parent
    assert not world.reach(checkout).is_guarded("main.py")
    assert world.reach(hooks).is_guarded("pre-commit") and world.reach(hooks).guarded_paths() == [hooks]


def test_a_write_found_unguarded_cannot_be_led_to_a_guarded_file(world):
    reach = world.reach()
    assert not reach.is_guarded("notes")
    link(world.project / "notes", put(world.project / ".git/config"))
    with pytest.raises(ToolDenied, match="leads elsewhere"):
        reach.resolve_write("notes")
    assert reach.is_guarded("notes") and reach.resolve_write("notes") == str(world.project / ".git/config")


def test_what_the_sandbox_is_told(world):
    project = world.project
    for name in (".git/config", ".git/hooks/a", ".git/objects/a", ".git/modules/x/y/HEAD", ".git/modules/x/y/config"):
        put(project / name)
    for name in (".claude/settings.json", ".claude/memory/a", "a/.envrc", "a/.env", "v/.obsidian/a", "v/.env", "old/a"):
        put(project / name)
    link(project / ".vscode", world.home)
    link(project / "b/.env", put(project / "b/values"))
    link(project / ".ssh", world.home)
    reach = world.reach(foreign=["~/project/old"])
    guarded = [".claude", ".git/config", ".git/hooks", ".git/modules/x/y/config", "a/.envrc"]
    assert reach.guarded_paths() == [project / name for name in guarded]
    assert reach.hidden_paths() == [project / name for name in (".claude/memory", "a/.env", "b/values", "old", "v")]


def test_flooding_a_folder_uncovers_nothing_that_was_found_before(world, monkeypatch):
    places, folders = world.places(), (world.project,)
    found = [put(world.project / "a/.env")], [put(world.project / "a/.envrc")]
    for limit in (2000, 1):
        monkeypatch.setattr("eyas.folders.scan.MAX_FOLDERS", limit)
        assert (Reach(places, folders).hidden_paths(), Reach(places, folders).guarded_paths()) == found
    assert not world.reach().hidden_paths()


def test_produced_files_are_the_turns_own_regular_files(world):
    folder = world.project
    for name in ("report.md", "out/chart.svg", ".git/x", "node_modules/x", "venv/pyvenv.cfg", "__pycache__/x", ".env"):
        put(folder / name, name)
    os.utime(folder / "report.md", (0, 0))
    link(folder / "key", put(world.home / ".ssh/id"))
    link(folder / "keys", world.home / ".ssh")
    os.link(world.home / ".ssh/id", folder / "hard")
    os.mkfifo(folder / "pipe")
    found = [(name, file.read()) for name, file in changed_files(folder, 10**18)]
    assert found == [("report.md", b"report.md"), ("out/chart.svg", b"out/chart.svg")]
    assert not list(changed_files(folder, time.time_ns() + 10**10))
    assert not list(changed_files(folder / "keys", 0)) and not list(changed_files(folder / "absent", 0))


def test_produced_files_are_bounded(world, monkeypatch):
    for index in range(30):
        put(world.project / f"{index}.txt")
    assert len(list(changed_files(world.project, 0))) == 20
    monkeypatch.setattr(produced, "MAX_ENTRIES", 5)
    assert len(list(changed_files(world.project, 0))) == 5
