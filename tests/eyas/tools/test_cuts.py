"""Whatever shortens a tool's output leaves a value whole and recognisable, or leaves it out."""

import io
from types import SimpleNamespace

import pytest

from eyas.conversations import documents
from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan
from eyas.tools import files_text
from eyas.tools.search import grep
from eyas.tools.shell_process import Ends
from eyas.tools.web import fetch
from eyas.tools.web import search as web_search
from tests.eyas.folders.kit import World, put

VALUES = ["DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "account number 1234 5678 901", "jq@zz.de"]
FILLER = "é x " * 900
# Where the cut falls, counted from the value's start.
OFFSETS = range(-2, 32)

pytestmark = pytest.mark.parametrize("value", VALUES)


def line(value, start):
    return f"{('x ' * start)[-start:]}{value} {FILLER}"


def assert_whole_or_absent(texts):
    """Some of the cuts must keep the value, and some drop it."""
    kept = set()
    for text in texts:
        findings = scan(text, Policy())
        kept.add(bool(findings))
        rest = text[: findings[0].start] + text[findings[0].end :] if findings else text
        assert not set(rest) & set("0123456789DGWjq@z"), text
        assert not findings or any(value.endswith(text[findings[0].start : findings[0].end]) for value in VALUES)
    assert kept == {True, False}


def ends_of(text, limit, **options):
    ends = Ends(limit)
    ends.feed(text.encode())
    return ends.text(**options).split("\n")


async def test_greps_columns(tmp_path, value):
    world = World(tmp_path)
    put(world.project / "a", "\n".join(line(value, 400 - offset) for offset in OFFSETS))
    found = (await world.call(grep, pattern="x")).text.split("\n")
    assert_whole_or_absent(match.split(":", 2)[2] for match in found)


def test_a_long_line_of_a_file(monkeypatch, value):
    monkeypatch.setattr(files_text, "PAGE_BYTES", 200)
    files = (io.BytesIO(line(value, 200 - offset).encode()) for offset in OFFSETS)
    assert_whole_or_absent(files_text.read_page(file, "a", 1, 9).split("\n")[0] for file in files)


def test_the_head_of_a_commands_output(value):
    assert_whole_or_absent(ends_of(line(value, 200 - offset), 400)[0] for offset in OFFSETS)


def test_the_tail_of_a_commands_output(value):
    text = f"{FILLER}{value}{' x' * 100}"
    assert_whole_or_absent(ends_of(text, 2 * (len(value) + 200 - offset))[-1] for offset in OFFSETS)


def test_the_output_of_a_command_that_was_stopped(value):
    text = f"x {value}\n"
    assert_whole_or_absent(ends_of(text[:length], 400, stopped=True)[0] for length in range(len(text) + 1))


async def test_a_web_page(monkeypatch, value):
    monkeypatch.setattr(fetch, "MAX_OUTPUT_BYTES", 400)
    bodies = [(line(value, 200 - offset), False) for offset in OFFSETS]
    bodies += [(f"x {value[:length]}", True) for length in range(len(value))]
    pages = [SimpleNamespace(status=200, headers={}, charset=None, body=b.encode(), cut=cut) for b, cut in bodies]
    assert_whole_or_absent([(await fetch._present(None, "", page)).text.split("\n")[0] for page in pages])


def test_a_search_result(value):
    results = (web_search._Result(content=line(value, 600 - offset)) for offset in OFFSETS)
    assert_whole_or_absent(web_search._entry(1, result).split("\n")[2] for result in results)


def test_a_document(monkeypatch, value):
    monkeypatch.setattr(documents, "MAX_TEXT_BYTES", 200)
    files = (io.BytesIO(line(value, 200 - offset).encode()) for offset in range(130))
    assert_whole_or_absent(documents.text_of(file).removesuffix(documents.CUT) for file in files)
