import os
from contextlib import asynccontextmanager
from functools import partial

import pytest

from actors.processes import owned_process
from actors.runtime import Cell
from eyas.tools import search, search_ripgrep
from eyas.tools.search import Glob, glob, grep
from eyas.tools.tool import MAX_OUTPUT_BYTES, ToolDenied, ToolError
from tests.eyas.folders.kit import SECRET, World, bare_process, link, put


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


async def lines(world, tool, pattern, **arguments):
    return (await world.call(tool, pattern=pattern, **arguments)).text.split("\n")


async def test_grep_under_the_process_owner(world):
    world.process = partial(owned_process, Cell("owner", None, mailbox=1, shutdown=1))
    put(world.project / "src/b.py", "x\nneedle = 1\n")
    put(world.project / "a: b.txt", "Needle\n-needle")
    assert await lines(world, grep, "needle") == ["a: b.txt:2:-needle", "src/b.py:2:needle = 1"]
    with pytest.raises(ToolError, match="unclosed group"):
        await world.call(grep, pattern="(")


async def test_what_grep_searches(world):
    for name in ("src/b.py", "src/deep/c.py", "-a.txt", ".github/d.yml"):
        put(world.project / name, "-Needle\n")
    put(world.project / "image", b"-Needle\0")
    other = put(world.home / "other/e", "-Needle")

    async def names(**arguments):
        return [line.split(":")[0] for line in await lines(world, grep, "-needle", ignore_case=True, **arguments)]

    assert await names() == ["-a.txt", ".github/d.yml", "src/b.py", "src/deep/c.py"]
    assert await names(glob="*.py") == await names(path="src") == ["src/b.py", "src/deep/c.py"]
    assert await names(glob="src/*.py") == ["src/b.py"]
    assert await names(path="-a.txt") == ["-a.txt"]
    assert await names(path="../other", reach=world.reach(world.project, other.parent)) == [str(other)]
    assert (await lines(world, grep, "needle"))[0].startswith("No matches")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_grep_reads_files_as_windows_saves_them(world, codec, end):
    put(world.project / "a", f"één{end}x{end}twéé{end}".encode(codec))
    assert await lines(world, grep, "^(één|twéé)$") == ["a:1:één", "a:3:twéé"]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("*.py", "a.py src/b.py src/deep/c.py"),
        ("**/*.py", "a.py src/b.py src/deep/c.py"),
        ("./*.py", "a.py"),
        ("src/*", "src/b.py src/d.ts"),
        ("src/deep/", "src/deep/c.py"),
        ("*/*.{py,ts}", "src/b.py src/d.ts"),
        ("{a.py,src/d.ts}", "src/d.ts a.py"),
        ("[!ab].??", "src/d.ts src/deep/c.py [id]/é.js"),
        ("\\[id\\]/*", "[id]/é.js"),
        ("é.js", "[id]/é.js"),
        ("~/project/src/b.py", "src/b.py"),
        ("*a" * 200 + "b", "No files match."),
    ],
)
async def test_glob_patterns(world, pattern, found):
    for name in ("a.py", "src/b.py", "src/deep/c.py", "src/d.ts", "[id]/é.js", "a" * 250):
        put(world.project / name)
    assert sorted((await world.call(glob, pattern=pattern)).text.split()) == sorted(found.split())


@pytest.mark.parametrize("checkout", [False, True])
async def test_gitignore_is_respected_until_a_folder_is_named(world, checkout):
    put(world.home / ".gitignore", "*")
    put(world.project / ".gitignore", "build/\r\n*.log\r\n")
    for name in ("a.py", "build/b.py", "c.log", *([".git/d"] if checkout else [])):
        put(world.project / name, "needle")
    assert await lines(world, glob, "**/*") == [".gitignore", "a.py"]
    assert await lines(world, grep, "needle", glob="*") == ["a.py:1:needle"]
    assert await lines(world, glob, "build/*") == ["build/b.py"]


async def test_nothing_protected_or_linked_is_found(world):
    for name in (".env", "a/.Env.local", "a/.ssh/id", "ai-memory/a", ".claude/memory/a", "k [1]/key", "new\nline"):
        put(world.project / name)
    put(world.project / "vault/.obsidian/a")
    put(world.project / "vault/note", f"{SECRET}\n" * 500)
    put(world.project / ".ignore", "!.env\n!.ssh\n")
    link(world.home / ".ssh/id", world.project / "k [1]/key")
    link(world.project / "file", put(world.home / "other/a"))
    link(world.project / "folder", world.home / "other")
    os.mkfifo(world.project / "pipe")
    put(world.project / "open", "marker")
    assert await lines(world, glob, "*") == [".ignore", "open"]
    os.link(world.home / "other/a", world.project / "hard")
    assert await lines(world, grep, "marker") == ["open:1:marker"]
    for path in ("folder", "file", "vault", ".env", "hard", "..", "/"):
        with pytest.raises(ToolDenied):
            await world.call(grep, pattern="marker", path=path)
    for pattern in ("../other/*", "/etc/*", "folder/*"):
        with pytest.raises(ToolDenied):
            world.reach().check(glob.intent(Glob(pattern)))
        with pytest.raises(ToolDenied):
            await world.call(glob, pattern=pattern)


async def test_a_folder_swapped_for_a_link_during_a_search_gives_nothing_away(world):
    folder = put(world.project / "a/same", "marker").parent
    put(world.home / "other/same")
    put(world.home / "other/hidden")

    @asynccontextmanager
    async def swapping(command, environment):
        folder.rename(world.root / "aside")
        link(folder, world.home / "other")
        async with bare_process(command, environment) as process:
            assert await process.wait() == 0
            folder.unlink()
            (world.root / "aside").rename(folder)
            yield process

    world.process = swapping
    assert (await lines(world, grep, "marker", path="a"))[0].startswith("No matches")
    assert await lines(world, glob, "a/*") == ["a/same"]


async def test_output_is_bounded(world, monkeypatch):
    put(world.project / "many", "needle\n" * 100_000)
    put(world.project / "wide", ("é" * 500 + "\n") * 300)
    put(world.project / "line", "a" * 5_000_000 + "!")
    os.truncate(put(world.project / "huge", "needle\n" * 10_000), 2**31)
    found = await lines(world, grep, "needle")
    assert (len(found), found[0]) == (201, "many:1:needle") and "There are more" in found[-1]
    assert 60_000 < len((await world.call(grep, pattern="é")).text.encode()) <= MAX_OUTPUT_BYTES
    assert await lines(world, grep, "(a+)+!") == ["line:1:" + "a" * 320 + "…"]
    assert (await lines(world, grep, "^(a+)+$"))[0].startswith("No matches")
    monkeypatch.setattr(search, "MAX_FILES", 2)
    assert len(await lines(world, glob, "*")) == 3


async def test_a_search_that_hangs_or_dies_says_so(world, monkeypatch):
    world.process = lambda _, environment: bare_process(["/bin/sh", "-c", "kill -9 $$"], environment)
    assert "broke off" in (await world.call(grep, pattern="a")).text
    world.process = bare_process
    monkeypatch.setattr(search_ripgrep, "TIMEOUT", 0)
    output = await world.call(grep, pattern="a")
    assert output.failed and "was stopped" in output.text


@pytest.mark.parametrize(
    ("tool", "arguments", "problem"),
    [
        (grep, {"pattern": "(?=a)"}, "look-around"),
        (grep, {"pattern": "(a{1000}){1000}{1000}"}, "size limit"),
        (grep, {"pattern": "a\nb"}, "one line at a time"),
        (grep, {"pattern": "a", "path": "absent"}, "does not exist"),
        (grep, {"pattern": "a", "path": "image"}, "binary"),
        (grep, {"pattern": "a", "path": "pipe"}, "not a regular file"),
        (glob, {"pattern": "*.{a"}, "glob is not valid"),
        (glob, {"pattern": "[z-a]"}, "glob is not valid"),
        (glob, {"pattern": "*", "path": "image"}, "not a folder"),
    ],
)
async def test_bad_input(world, tool, arguments, problem):
    put(world.project / "image", b"a\0")
    os.mkfifo(world.project / "pipe")
    with pytest.raises(ToolError, match=problem):
        await world.call(tool, **arguments)
