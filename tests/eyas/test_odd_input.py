"""The smallest case of each fault that `make fuzz` has found in a parser."""

import io
import zipfile

import pytest

from eyas.config import load_config
from eyas.errors import Refusal, StartError
from eyas.json_text import MOST_OBJECTS, objects_in
from eyas.providers.failures import from_response
from eyas.providers.wire import reader
from eyas.skills.uploads import add_upload
from tests.fakes import wire
from tests.fakes.plans import skill_text
from tests.fakes.provider import DONE, delta, usage


@pytest.mark.parametrize("blanks", [250, 256, 257])
def test_blanks_before_a_think_tag_count_the_same_however_they_come(blanks):
    text = " " * blanks + "<think>a</think>b"
    whole, split = (wire.read("chat", [delta(content=piece) for piece in pieces]) for pieces in ([text], text))
    assert whole.text == split.text == ("b" if blanks <= 256 else text)


def test_reported_figures_stay_within_what_the_books_can_hold():
    heard = wire.read("chat", [usage(2**63 - 1, -5, cost=-3), DONE])
    assert (heard.usage.input_tokens, heard.usage.output_tokens) == (10**12, 0)
    assert wire.read("chat", [usage(cost=10**400), DONE]).error[1] == "bad_stream"


def test_a_calls_arguments_cannot_go_on_for_ever(monkeypatch):
    monkeypatch.setattr(reader, "MAX_STREAM_BYTES", 10_000)
    piece = delta(tool_calls=[{"index": 0, "function": {"arguments": "a" * 1000}}])
    assert wire.read("chat", [piece] * 11).error[1] == "bad_stream"


def test_any_refusal_of_a_provider_can_be_read():
    assert from_response(429, {"retry-after": f"1 Oct {'9' * 20} 07:28 GMT"}, b"[" * 60_000).code == "rate_limited"


def test_objects_are_looked_for_only_so_often():
    assert list(objects_in("{" * 5000 + '{"a": 1}')) == [{"a": 1}]
    assert list(objects_in('{"a"' * MOST_OBJECTS + '{"a": 1}')) == []


@pytest.mark.parametrize("value", ["!!bool maybe", "!!timestamp soon", "!!float ''"])
def test_a_yaml_tag_that_does_not_fit_is_named(tmp_path, value):
    (file := tmp_path / "local.yaml").write_text(f"log.level: {value}")
    with pytest.raises(StartError, match="tag"):
        load_config(file, {})


def archive(*names, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as made:
        for name in ("SKILL.md", *names):
            made.writestr(name, skill_text())
    return content.getvalue()


def test_a_skills_archive_that_could_unpack_without_bound_is_refused(tmp_path):
    with pytest.raises(Refusal, match="plain zip"):
        add_upload(tmp_path, "a.zip", archive(method=zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("names", [("a", "a/b"), ("a/b", "a"), ("b" * 300,), (".",), ("SKILL.md/a",)])
def test_a_skills_archive_with_names_that_cannot_be_written_is_the_senders_fault(tmp_path, names):
    with pytest.raises(Refusal) as refused:
        add_upload(tmp_path, "a.zip", archive(*names))
    assert refused.value.status == 400 and list(tmp_path.iterdir()) == []


def test_a_byte_order_mark_after_a_blank_line_too_many_is_skipped():
    assert wire.read("chat", [b": hi\n\n\n\xef\xbb\xbf" + delta(content="a")]).text == "a"
