from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.providers.http.parsing import LONGEST_FRAMING, ResponseParser

CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
SIZED = b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\n"
# Content that looks like framing is the hard case.
chunks = st.lists(st.binary(min_size=1, max_size=30) | st.sampled_from([b"\r\n", b"0\r\n\r\n", b"\n"]), max_size=5)


@given(
    chunks,
    st.sampled_from([b"", b";name=value", b" "]),
    st.sampled_from([b"", b"x-sum: 1\r\n"]),
    st.sampled_from([b"\r\n", b"\n"]),
)
def test_chunks_read_the_same_at_every_split(pieces, extension, trailer, newline):
    chunk = b"%X%b\r\n%b\r\n"
    data = CHUNKED.replace(b"\r\n", newline) + b"".join(chunk % (len(piece), extension, piece) for piece in pieces)
    data += b"0\r\n%b\r\n" % trailer
    for cuts in [*([0, at, len(data)] for at in range(len(data))), range(len(data) + 1)]:
        parser, content = ResponseParser(), b""
        for start, end in pairwise(cuts):
            assert not parser.is_complete
            content += parser.feed(data[start:end])
        assert (parser.is_complete, parser.fault, content) == (True, None, b"".join(pieces))
        assert parser.headers["transfer-encoding"] == "chunked"


@pytest.mark.parametrize("data", [b"xyz\r\n", b"-5\r\n", b"1" * 10_000], ids=["no number", "negative", "endless"])
def test_bad_framing_is_a_fault_and_keeps_what_came_before(data):
    parser = ResponseParser()
    assert parser.feed(CHUNKED + b"2\r\nok\r\n" + data) == b"ok"
    assert parser.fault and not parser.is_complete


def test_an_endless_head_is_a_fault():
    parser = ResponseParser()
    parser.feed(b"HTTP/1.1 200 OK\r\nname: " + b"x" * LONGEST_FRAMING)
    assert parser.fault and not parser.status


@pytest.mark.parametrize("excess", [b"fg", SIZED + b"again"])
def test_a_sized_body_ends_at_its_length(excess):
    parser = ResponseParser()
    assert (parser.feed(SIZED + b"abc"), parser.is_complete) == (b"abc", False)
    assert (parser.feed(b"de" + excess), parser.is_complete) == (b"de", True)
    assert parser.fault


def test_a_body_without_a_length():
    empty, endless = ResponseParser(), ResponseParser()
    empty.feed(b"HTTP/1.1 204 No Content\r\n\r\n")
    assert endless.feed(b"HTTP/1.1 200 OK\r\n\r\nso far") == b"so far"
    assert empty.is_complete and endless.ends_at_close and not endless.keeps_alive
