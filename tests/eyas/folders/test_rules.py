import json
import os

import pytest

from eyas.errors import Refusal, StartError
from eyas.folders import scan
from eyas.folders.rules import check_folder, recheck_folder
from tests.eyas.folders.kit import MINE, THEIRS, World, link, put


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


def refusal(places, path, check=check_folder):
    with pytest.raises(Refusal) as caught:
        check(places, str(path), MINE.__eq__)
    assert (caught.value.status, caught.value.body()["path"]) == (400, str(path))
    return caught.value.body()


@pytest.mark.parametrize("form", ["{}", " {}/ \n", '"{}"', "'{}/'", "“{}”", "~/my project", "{}/../my project/."])
def test_a_path_is_taken_as_people_paste_it(world, form):
    folder = put(world.home / "my project" / ".env").parent
    assert check_folder(world.places(), form.format(folder), bool) == folder


@pytest.mark.parametrize(
    ("code", "path"),
    [
        *(("home", path) for path in (".", "..", "/")),
        *(("providerHome", path) for path in (".claude", ".grok/x", ".config/opencode", ".local/state/opencode")),
        *(("providerHome", path) for path in (".config/agents", "project/.claude/memory", ".eyas/data/cli-homes/a")),
        *(("vault", path) for path in ("notes", "notes/daily", "x/ai-memory/y", ".config/obsidian", "listed", "old/a")),
        *(("eyasData", f".eyas/{path}") for path in ("data", "data/sqlite", "data/workspaces", "config")),
        *(("sensitive", path) for path in (".ssh", ".SSH/keys", "project/.aws", "project/.env", ".config/gh")),
        *(("otherWorkspace", f".eyas/data/workspaces/{path}") for path in (THEIRS, f"{THEIRS}/a", "_runs/1")),
    ],
)
def test_protected_places_are_refused_directly_and_through_links(world, code, path):
    put(world.home / "notes/.obsidian/app.json")
    put(world.home / ".config/obsidian/obsidian.json", json.dumps({"vaults": {"1": {"path": f"{world.home}/listed"}}}))
    (world.home / path).mkdir(parents=True, exist_ok=True)
    places, way = world.places(foreign=["~/old"]), link(world.root / "way", world.home / path)
    for check in (check_folder, recheck_folder):
        assert refusal(places, world.home / path, check)["code"] == refusal(places, way, check)["code"] == code


@pytest.mark.parametrize(
    ("code", "path", "found", "file"),
    [
        ("containsEyasData", ".eyas", ".eyas", "x"),
        ("containsProviderHome", ".config", ".config/opencode", "x"),
        ("containsProviderHome", "project", "project/a/.claude/memory", "x"),
        ("containsVault", "Documents", "Documents/Obsidian Vault", ".obsidian/app.json"),
        ("containsVault", "project", "project/1/2/3/4/5/6/7/8", ".obsidian/app.json"),
        ("containsVault", "project", "project/ai-memory", "x"),
        ("containsVault", "project", "project/node_modules/old", "x"),
    ],
)
def test_a_folder_that_contains_a_protected_place_names_it(world, code, path, found, file):
    put(world.home / found / file)
    body = refusal(world.places(foreign=["~/project/node_modules/old"]), world.home / path)
    assert (body["code"], body["found"]) == (code, str(world.home / found))


def test_home_and_data_are_each_protected_when_apart(world):
    places = world.places(EYAS_DATA_DIR=put(world.project / "data/x").parent)
    assert refusal(places, world.project)["found"] == str(world.project / "data")
    assert refusal(places, world.home / ".eyas")["code"] == "containsEyasData"


def test_what_is_no_folder(world, monkeypatch):
    places = world.places()
    codes = {"project": "notAbsolute", "": "notAbsolute", world.project / "gone": "notFound", "/a\0b": "notFound"}
    codes |= {put(world.project / "f"): "notDirectory", link(world.project / "loop", "loop"): "notDirectory"}
    codes |= {put(world.home / ".claude.json"): "providerHome", world.home / ".ssh/absent": "sensitive"}
    assert {path: refusal(places, path)["code"] for path in codes} == codes
    assert refusal(places, world.project / "gone", recheck_folder)["code"] == "notFound"
    # Root can read anything, so no mode would do.
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert refusal(places, world.project)["code"] == "notFound"


def test_the_scan_is_bounded_and_not_repeated_each_turn(world, monkeypatch):
    for unseen in ("1/2/3/4/5/6/7/8/9", "node_modules/a", ".git/a"):
        put(world.project / unseen / ".obsidian/x")
    link(world.project / "out", put(world.home / "notes/.obsidian/x").parent.parent)
    assert check_folder(world.places(), str(world.project), bool) == world.project
    put(world.project / "z/.obsidian/x")
    assert recheck_folder(world.places(), str(world.project), bool) == world.project
    monkeypatch.setattr(scan, "MAX_FOLDERS", 2)
    assert check_folder(world.places(), str(world.project), bool) == world.project


def test_a_store_that_is_a_link_protects_its_target_even_if_made_later(world):
    places = world.places()
    assert check_folder(places, str(world.project), bool) == world.project
    link(world.home / ".claude", put(world.project / "claude/x").parent)
    assert refusal(places, world.project / "claude")["code"] == "providerHome"
    assert refusal(places, world.project)["code"] == "containsProviderHome"


@pytest.mark.parametrize("content", ["{", "[]", '{"vaults": {"a": {"path": "\\u0000"}}}', b"\xff"])
def test_a_damaged_list_of_vaults_is_passed_over(world, content):
    put(world.home / ".config/obsidian/obsidian.json", content)
    assert check_folder(world.places(), str(world.project), bool) == world.project


@pytest.mark.parametrize("moved", [False, True])
def test_ones_own_workspace_is_a_folder(world, moved):
    places = world.places(**({"EYAS_WORKSPACES_DIR": world.root / "spaces"} if moved else {}))
    inner = put(places.workspace(MINE) / "a/x").parent
    assert places.workspaces == (world.root / "spaces" if moved else world.data / "workspaces")
    assert [check_folder(places, str(path), MINE.__eq__) for path in (inner, inner.parent)] == [inner, inner.parent]
    assert [places.workspace_id(path) for path in (inner, places.workspaces, world.project)] == [MINE, None, None]
    assert refusal(places, places.workspace(THEIRS))["code"] == "otherWorkspace"
    with pytest.raises(ValueError, match="no conversation id"):
        places.workspace("../sqlite")


def test_workspaces_never_lie_in_a_checkout(world):
    put(world.project / ".git", "gitdir: elsewhere")
    first, second = (world.places(EYAS_HOME=world.project / name).workspaces for name in "ab")
    assert first != second and first.parent == world.home / ".local/share/eyas"
    with pytest.raises(StartError, match="git checkout"):
        world.places(EYAS_WORKSPACES_DIR=link(world.root / "way", world.project) / "new")
    with pytest.raises(StartError, match="folder of its own"):
        world.places(EYAS_WORKSPACES_DIR=world.home)


def test_a_home_that_is_a_checkout_sends_workspaces_elsewhere(world, monkeypatch):
    monkeypatch.setattr("eyas.folders.places.LAST_RESORT", world.root)
    put(world.home / ".git/HEAD")
    folder = world.places().workspaces
    assert (folder.parent, folder.stat().st_mode & 0o777) == (world.root, 0o700)
    folder.rmdir()
    link(folder, world.root)
    with pytest.raises(StartError, match="EYAS_WORKSPACES_DIR"):
        world.places()
