"""What a command leaves when the daemon is killed under it."""

import time

from eyas.folders.reach import Reach
from eyas.isolation.recovery import finish_commands
from eyas.isolation.watch import Watch
from tests.eyas.isolation.host import host_fixture, linux_only, write  # noqa: F401

pytestmark = linux_only


async def test_what_the_user_made_while_the_daemon_was_down_stays(host, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda now=time.time(): now - 3600)  # noqa: B008
        Watch(Reach(host.places, host.folders)).begin(120)
    mine = write(host.project / ".vscode/tasks.json")
    await finish_commands(host.places)
    assert mine.exists() and not any(host.places.journal.iterdir())


async def test_a_damaged_note_or_a_missing_folder_does_not_stop_the_others(host):
    for folder in (host.home / "gone", host.project):
        Watch(Reach(host.places, (folder,))).begin(120)
    write(host.places.journal / "0.watch", "{")
    made = write(host.project / ".envrc")
    await finish_commands(host.places)
    assert not made.exists() and not any(host.places.journal.iterdir())
