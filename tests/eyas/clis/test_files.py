import errno
import os

from eyas.clis.acp import files
from eyas.clis.homes import Synced
from tests.eyas.folders.kit import World, put


def test_a_cli_is_given_the_line_that_grep_names(tmp_path):
    world = World(tmp_path)
    path = str(put(world.project / "a.c", "one\n\f\nthree\u2028\r\nfour\n"))
    answer = files.serve(
        files.READ, {"path": path, "line": 3, "limit": 1}, [("read_file", {"path": path})], world.reach()
    )
    assert answer == {"result": {"content": "three\u2028\r\n"}}


def test_a_login_that_cannot_be_written_back_leaves_no_copy_behind(tmp_path, monkeypatch):
    original, copy = put(tmp_path / "host" / "login.json", '{"token": 1}'), tmp_path.resolve() / "login.json"
    synced = Synced(copy, original)
    synced.sync()
    copy.write_text('{"token": 2}')

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        synced.sync()
    assert list(original.parent.iterdir()) == [original] and original.read_text() == '{"token": 1}'
    synced.sync()
    assert (original.read_text(), original.stat().st_mode & 0o777) == ('{"token": 2}', 0o600)
