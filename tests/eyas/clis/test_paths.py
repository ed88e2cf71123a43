import pytest

from eyas.clis.paths import are_plain

DRESSED = ("~", " /etc", "\ufeff/etc", '"/etc"', "link/../..", "file:///etc", "$HOME", "cafe\u0301")


@pytest.mark.parametrize(
    "arguments",
    [*({"path": path} for path in DRESSED), *({"glob": glob} for glob in ("/project/*", " /etc/*", "../*"))],
)
def test_a_path_that_a_cli_might_read_otherwise_than_the_gate_is_not_plain(arguments):
    assert not are_plain("grep", {"pattern": "x", **arguments})


def test_ordinary_paths_are_plain():
    assert are_plain("grep", {"pattern": "../x", "path": "../my café/src", "glob": "**/*.{ts,py}"})
