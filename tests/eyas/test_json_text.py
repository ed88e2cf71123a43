import json

import msgspec
import pytest

from eyas.json_text import without_half_pairs


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        ("a\ud83d", "a\ufffd"),
        ("\ude00\ud83d😀", "\ufffd\ufffd😀"),
        ("\\ud83d é", "\\ud83d é"),
        ("\\\ud83d", "\\\ufffd"),
    ],
    ids=["cut", "beside a pair", "spelt out", "after a backslash"],
)
def test_only_half_pairs_are_replaced(sent, read):
    assert msgspec.json.decode(without_half_pairs(json.dumps(sent).encode())) == read
