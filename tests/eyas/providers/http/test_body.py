from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.providers.http.body import BadFraming, ChunkedBody, body_of

# Content that looks like framing is the hard case.
chunks = st.lists(st.binary(min_size=1, max_size=30) | st.sampled_from([b"\r\n", b"0\r\n\r\n", b"\n"]), max_size=5)


@given(chunks, st.sampled_from([b"", b";name=value", b" "]), st.sampled_from([b"", b"x-sum: 1\r\n"]))
def test_chunks_read_the_same_at_every_split(pieces, extension, trailer):
    data = b"".join(b"%X%b\r\n%b\r\n" % (len(piece), extension, piece) for piece in pieces) + b"0\r\n%b\r\n" % trailer
    for cuts in [*([0, at, len(data)] for at in range(len(data))), range(len(data) + 1)]:
        body, content = ChunkedBody(), b""
        for start, end in pairwise(cuts):
            assert not body.complete
            content += body.feed(data[start:end])
        assert body.complete and content == b"".join(pieces)


@pytest.mark.parametrize("data", [b"xyz\r\n", b"-5\r\n", b"1" * 10_000], ids=["no number", "negative", "endless"])
def test_bad_framing_is_refused(data):
    with pytest.raises(BadFraming):
        ChunkedBody().feed(data)


def test_a_sized_body_ends_at_its_length():
    body = body_of(200, {"content-length": "5"})
    assert (body.feed(b"abc"), body.complete) == (b"abc", False)
    assert (body.feed(b"defg"), body.complete) == (b"de", True)
    assert body_of(204, {}).complete and body_of(200, {}).ends_at_close
