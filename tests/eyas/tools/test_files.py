import codecs
import json
import os
import re

import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st

from eyas.tools import diffs, files_text
from eyas.tools.diffs import unified_diff
from eyas.tools.files import edit_file, read_file, write_file
from eyas.tools.files_text import TextFile
from eyas.tools.search import glob, grep
from eyas.tools.tool import MAX_OUTPUT_BYTES, ToolDenied, ToolError
from tests.eyas.folders.kit import SECRET, World, link, put

FORMS = [
    (b"", "utf-8", "\n"),
    (b"", "utf-8", "\r"),
    (codecs.BOM_UTF8, "utf-8", "\r\n"),
    (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
]
CALLS = [(read_file, {}), (write_file, {"content": "x"}), (edit_file, {"old_string": "marker", "new_string": "x"})]


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.mark.parametrize("tool", [read_file, write_file, edit_file, grep, glob])
def test_schemas_are_flat(tool):
    *_, schema = (getattr(tool.definition, field) for field in tool.definition.__struct_fields__[:3])
    assert {field["type"] for field in schema["properties"].values()} <= {"string", "integer", "boolean"}
    assert not re.search(r"anyOf|\$ref", json.dumps(schema))


@pytest.mark.parametrize(("mark", "codec", "end"), FORMS)
async def test_a_file_keeps_its_mark_line_ends_and_mode(world, mark, codec, end):
    def stored(text):
        return mark + text.replace("\n", end).encode(codec)

    file = put(world.project / "a.txt", stored("één\ntwo\nthree"))
    file.chmod(0o751)
    assert (await world.call(read_file, path="a.txt")).text == "één\ntwo\nthree"
    assert (await world.call(read_file, path="a.txt", offset=3)).text == "three"
    output = await world.call(edit_file, path=str(file), old_string="één\ntwo", new_string="één\n2\n2½")
    assert file.read_bytes() == stored("één\n2\n2½\nthree")
    assert output.diff == (
        "--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,4 @@\n één\n-two\n+2\n+2½\n three\n\\ No newline at end of file\n"
    )
    await world.call(write_file, path="a.txt", content="new\r\ntext\n")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (stored("new\ntext\n"), 0o751)
    assert list(world.project.iterdir()) == [file]


async def test_mixed_line_ends_stay_with_their_lines(world):
    file = put(world.project / "a", "a\r\nb\nc\r\nd\re\n")
    await world.call(edit_file, path="a", old_string="a\nb\nc", new_string="0\na\nb\nC")
    assert file.read_bytes() == b"0\r\na\r\nb\nC\r\nd\re\n"
    await world.call(write_file, path="a", content="b\nC\nd\re\nf\n")
    assert file.read_bytes() == b"b\nC\r\nd\re\nf\n"


TEXTS = st.lists(st.sampled_from(["a", "b", "é", "\n", "\n", "\r\n", "\f"]), max_size=30).map("".join)


@given(TEXTS, TEXTS, TEXTS)
def test_an_edit_changes_no_byte_outside_it(before, new, after):
    text, content = TextFile("a", f"{before}<old>{after}".encode()).edited("<old>", new, everywhere=False)
    assert content.startswith(before.encode()) and content.endswith(after.encode())
    assert content.decode().replace("\r\n", "\n") == text == (before + new + after).replace("\r\n", "\n")
    assert TextFile("a", content).rewritten(text) == (text, content)


def patched(old, diff):
    lines, result, position = re.findall(r".*\n|.+", old), [], 0
    for line in re.findall(r".*\n(?!\\)|.*(?=\n\\)", diff)[2:]:
        if header := re.match(r"@@ -(\d+),(\d+)", line):
            start = int(header[1]) - (header[2] != "0")
            result, position = result + lines[position:start], start
        elif line[:1] in (" ", "-", "+"):
            if line[0] != "+":
                assert lines[position] == line[1:]
                position += 1
            result += [line[1:]] * (line[0] != "-")
    return "".join(result + lines[position:])


@given(st.lists(st.integers(0, 39), max_size=4), TEXTS, TEXTS, st.sampled_from([0, 50, diffs.EFFORT]))
def test_a_diff_turns_the_old_text_into_the_new_at_any_effort(changed, old_end, new_end, effort):
    old = "".join(f"{n}\n" for n in range(40)) + old_end
    new = "".join(new_end if n in changed else f"{n}\n" for n in range(40)) + new_end
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diffs, "EFFORT", effort)
        assert patched(old, unified_diff("a", old, new)) == new


def test_a_diff_of_texts_that_are_hard_to_compare_is_bounded():
    old, new = ("".join(f"{n * step % 211}\n" for n in range(60_000)) for step in (1, 7))
    diff = unified_diff("a", "x" * 10**6 + old, new)
    assert len(diff.encode()) <= MAX_OUTPUT_BYTES and diff.endswith(diffs.CUT)


async def test_a_new_file_gets_folders_and_modes_like_those_around_it(world):
    world.project.chmod(0o755)
    output = await world.call(write_file, path="a/b/c.bat", content="x\r\n")
    file = world.project / "a/b/c.bat"
    assert (file.read_bytes(), output.diff) == (b"x\r\n", "--- /dev/null\n+++ b/a/b/c.bat\n@@ -0,0 +1,1 @@\n+x\n")
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o644, 0o755)
    assert (await world.call(write_file, path="a/b/c.bat", content="x\n")).diff is None


async def test_bytes_that_are_not_utf8_survive_an_edit(world):
    file = put(world.project / "a", b"caf\xe9\nold\n")
    assert "not UTF-8" in (await world.call(read_file, path="a")).text
    assert " caf?\n" in (await world.call(edit_file, path="a", old_string="old", new_string="new")).diff
    with pytest.raises(ToolError, match="not UTF-8"):
        await world.call(write_file, path="a", content="caf\ufffd\nnew\n")
    assert file.read_bytes() == b"caf\xe9\nnew\n"


@pytest.mark.parametrize(
    ("old", "problem"),
    [
        ("x = 1", "occurs 2 times in a, first at lines 1 and 3"),
        ("aa", "occurs 2 times"),
        ("absent", "not in a. Read the file again"),
        ("if x:\n    x = 1", "line 2 differs only in spaces or tabs"),
        ("", "is empty"),
        ("new", "are the same"),
    ],
)
async def test_an_edit_that_is_unclear_changes_nothing(world, old, problem):
    file = put(world.project / "a", "x = 1\nif x:\n\tx = 1\naaa")
    with pytest.raises(ToolError, match=problem):
        await world.call(edit_file, path="a", old_string=old, new_string="new")
    assert file.read_text() == "x = 1\nif x:\n\tx = 1\naaa"


async def test_replace_all_is_bounded(world):
    file = put(world.project / "a", "x\r\ny\n" * 1000)
    await world.call(edit_file, path="a", old_string="x\n", new_string="z\nz\n", replace_all=True)
    assert file.read_bytes() == b"z\r\nz\r\ny\n" * 1000
    with pytest.raises(ToolError, match="too large"):
        await world.call(edit_file, path="a", old_string="z", new_string="Z" * 10**7, replace_all=True)
    with pytest.raises(ToolError, match="too often"):
        TextFile("a", b"a" * 10**6).edited("a", "b", everywhere=True)


async def test_a_long_file_is_read_whole_page_by_page(world):
    lines = [f"{n} {'é' * (n % 90)}" for n in range(9000)]
    put(world.project / "a", "\r\n".join(lines))
    seen, offset = [], 1
    while offset:
        text = (await world.call(read_file, path="a", offset=offset)).text
        assert len(text.encode()) <= MAX_OUTPUT_BYTES
        more = re.search(r"\n\[Lines \d+ to \d+. More follow at offset (\d+).]$", text)
        seen += text[: more and more.start()].split("\n")
        offset = more and int(more[1])
    assert seen == lines


async def test_the_edges_of_a_file(world):
    put(world.project / "a", "1\n2\n")
    put(world.project / "b", "1\n2")
    put(world.project / "empty", codecs.BOM_UTF8)
    assert (await world.call(read_file, path="a", offset=0, limit=2)).text == "1\n2\n"
    assert (await world.call(read_file, path="a", limit=1)).text == "1\n[Lines 1 to 1. More follow at offset 2.]"
    assert (await world.call(read_file, path="empty")).text == "[The file is empty.]"
    for path, offset in ("a", 3), ("a", 10**30), ("b", 3):
        with pytest.raises(ToolError, match="ends at line 2"):
            await world.call(read_file, path=path, offset=offset)


async def test_a_file_of_two_gigabytes_in_one_line(world, monkeypatch):
    monkeypatch.setattr(files_text, "MAX_SKIPPED", 2**20)
    os.truncate(put(world.project / "a", "é" * 10**5), 2**31)
    text = (await world.call(read_file, path="a")).text
    assert len(text.encode()) <= MAX_OUTPUT_BYTES and "Line 1 is too long" in text
    with pytest.raises(ToolError, match="too far"):
        await world.call(read_file, path="a", offset=2)
    for tool, arguments in CALLS[1:]:
        with pytest.raises(ToolError, match="too large"):
            await world.call(tool, path="a", **arguments)


@pytest.mark.parametrize(("tool", "arguments"), CALLS)
async def test_what_is_no_text_file(world, tool, arguments):
    put(world.project / "image", b"\x89PNG\0\0marker")
    os.mkfifo(world.project / "pipe")
    problems = {"image": "binary file", "pipe": "not a regular file", ".": "is a folder", "image/x": "not a folder"}
    problems |= {"n" * 300: "too long", link(world.project / "loop", "loop").name: "not a regular file"}
    for path, problem in (problems | ({} if tool is write_file else {"absent/x": "does not exist"})).items():
        with pytest.raises(ToolError, match=problem):
            await world.call(tool, path=path, **arguments)
    assert not (world.project / "absent").exists()


@pytest.mark.parametrize(("tool", "arguments"), CALLS)
async def test_no_tool_needs_the_gate_to_stay_inside(world, tool, arguments):
    key = put(world.home / ".ssh/id")
    link(world.project / "soft", key)
    link(world.project / "folder", key.parent)
    os.link(key, world.project / "hard")
    for path in ("soft", "folder/id", "folder/new", "hard", "../.ssh/id", str(put(world.project / ".env"))):
        with pytest.raises(ToolDenied):
            await world.call(tool, path=path, **arguments)
    assert (key.read_text(), list(key.parent.iterdir())) == (SECRET, [key])


async def test_an_edit_through_a_link_inside_keeps_the_link(world):
    way = link(world.project / "way", put(world.project / "a", "old"))
    await world.call(edit_file, path="way", old_string="old", new_string="new")
    assert way.is_symlink() and way.read_text() == "new"


async def test_edits_at_the_same_time_all_arrive(world):
    file = put(world.project / "a", "abcdefgh")
    async with trio.open_nursery() as nursery:
        for letter in "abcdefgh":
            nursery.start_soon(lambda x=letter: world.call(edit_file, path="a", old_string=x, new_string=x.upper()))
    assert file.read_text() == "ABCDEFGH"


async def test_a_write_that_cannot_finish_leaves_the_file_alone(world, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = put(world.project / "a", "old")
    for name, fault, problem, left in (
        ("fsync", full, "No space", "old"),
        ("fsync", lambda _: file.write_text("the user's"), "changed it meanwhile", "the user's"),
        ("access", lambda *_, **__: False, "read-only", "the user's"),
    ):
        monkeypatch.setattr(os, name, fault)
        with pytest.raises(ToolError, match=problem):
            await world.call(write_file, path="a", content="new")
        assert (file.read_text(), list(world.project.iterdir())) == (left, [file])
