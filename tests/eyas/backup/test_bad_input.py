import gzip
import io
import os
import sqlite3
import tarfile
from contextlib import closing

import pytest

from eyas.backup import packing, sealing, unpacking
from eyas.backup.contents import DATABASE, Layout, Report
from eyas.errors import StartError
from eyas.store.opening import open_data
from tests.harness import Daemon
from tests.mounts import contents, names, needs_mounts, one_line, read_only, run_with, small_disk


@pytest.fixture
def quick_key(monkeypatch):
    monkeypatch.setattr(sealing, "_key", lambda passphrase, salt: passphrase.encode().ljust(32))


def layout_in(folder):
    return Layout({"HOME": str(folder / "home"), "EYAS_HOME": str(folder / "home" / ".eyas")})


@pytest.fixture
def old(tmp_path):
    layout = layout_in(tmp_path / "old")
    layout.home.database.parent.mkdir(parents=True)
    open_data(layout.home)
    (layout.home.data / "noise").write_bytes(os.urandom(300_000))
    return layout


def back_up(layout, file):
    packing.require_possible(layout, file)
    packing.back_up(layout, file, "right", Report(print, id))
    return file.read_bytes()


def restore(layout, content, passphrase="right"):
    remarks, source, umask = [], io.BytesIO(content), os.umask(0o077)
    try:
        sealing.require_backup(source)
        unpacking.restore(layout, sealing.unsealing(source, passphrase), Report(remarks.append, id))
    finally:
        os.umask(umask)
    return remarks


def crafted(old, *entries):
    """A sound backup with further entries: (name, type, target)."""
    file = io.BytesIO()
    with (
        sealing.sealing(file, "right") as plain,
        gzip.open(plain, "wb") as packed,
        tarfile.open(None, "w|", packed) as archive,
    ):
        manifest = b'{"version": "9.9", "createdAt": "", "origins": {"home": ["/", ""]}}'
        (info := tarfile.TarInfo("manifest.json")).size = len(manifest)
        archive.addfile(info, io.BytesIO(manifest))
        archive.add(old.home.database, DATABASE)
        for name, kind, target in entries:
            info = tarfile.TarInfo(name)
            info.type, info.linkname, info.mode = kind, str(target), 0o6755
            archive.addfile(info)
    return file.getvalue()


def test_a_backup_that_is_not_whole_leaves_no_trace(quick_key, old, tmp_path):
    whole, new = back_up(old, tmp_path / "b"), layout_in(tmp_path / "new")
    flipped = bytearray(whole)
    flipped[200_000] ^= 1
    at_a_chunk = len(sealing.FIRST_LINE) + 16 + 56 + 2 * (2**14 + 16)
    cases = [(whole[:end], "right", "cut off") for end in (0, 5, 40, 86, at_a_chunk, 150_000, -16, -1)]
    cases += [(bytes(flipped), "right", "damaged"), (whole + b"\n", "right", "damaged"), (whole, "wrong", "passphrase")]
    cases += [(b"PK\x03\x04" * 99, "right", "not a backup"), (whole.replace(b"up 1", b"up 2", 1), "right", "newer")]
    for content, passphrase, named in cases:
        with pytest.raises(StartError, match=named):
            restore(new, content, passphrase)
        assert not (tmp_path / "new").exists()

    restore(new, whole)
    before = contents(tmp_path / "new")
    with pytest.raises(StartError, match="has data already"):
        restore(new, whole)
    assert before.items() <= contents(tmp_path / "new").items()


def test_entries_that_lead_out_write_nothing(quick_key, old, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    new, file, link = layout_in(tmp_path / "new"), tarfile.REGTYPE, tarfile.SYMTYPE
    for entries in (
        [(f"{outside}/x", file, "")],
        [("data/../../../../../../outside/x", file, "")],
        [("elsewhere/x", file, "")],
        [("data/x", tarfile.LNKTYPE, old.home.master_key)],
        [("data/x", tarfile.FIFOTYPE, "")],
        [("workspaces/a/l", link, outside), ("workspaces/a/l/x", file, "")],
        [("workspaces/a/l", link, outside), ("workspaces/a/l/x", link, "/")],
    ):
        with pytest.raises(StartError, match="Do not use it"):
            restore(new, crafted(old, *entries))
        assert not (tmp_path / "new").exists() and not any(outside.iterdir())

    unwanted = [
        ("data/attachments", link, outside),
        ("data/skills/a", link, "../master.key"),
        ("workspaces/a", link, "/"),
    ]
    unwanted += [(name, file, "") for name in ("data/daemon.json", "data/commands/a.watch", "home/data/master.key")]
    remarks = restore(new, crafted(old, *unwanted, ("data/skills/run", file, ""), ("data/skills/near", link, "run")))
    assert len(remarks) == len(unwanted)
    assert set(contents(new.home.root)) == {DATABASE, "data/skills/run", "data/skills/near"}
    assert (new.home.data / "skills" / "run").stat().st_mode & 0o7777 == 0o755


def test_a_newer_database_is_not_restored(quick_key, old, tmp_path):
    with closing(sqlite3.connect(old.home.database)) as db:
        db.execute("PRAGMA user_version = 999")
    with pytest.raises(StartError, match=r"newer EYAS \(9.9\)"):
        restore(layout_in(tmp_path / "new"), crafted(old))
    assert not (tmp_path / "new").exists()


def test_settings_are_followed_through_a_link_and_those_of_the_new_home_are_kept(quick_key, old, tmp_path):
    new = layout_in(tmp_path / "new")
    for layout in (old, new):
        layout.home.config_file.parent.mkdir(parents=True)
    (tmp_path / "dotfile").write_text("old")
    old.home.config_file.symlink_to(tmp_path / "dotfile")
    new.home.config_file.write_text("new")
    back_up(old, old.home.root / "inside")

    (remark,) = restore(new, back_up(old, old.home.root / "inside"))

    assert contents(new.home.config_file.parent) == {"local.yaml": b"new", "local.yaml.restored": b"old"}
    assert "local.yaml.restored" in remark and names(new.home.root) == {"config", "data"}


def test_a_linked_folder_whose_disk_is_gone_makes_the_backup_incomplete(quick_key, old, tmp_path):
    (old.home.data / "attachments").symlink_to(tmp_path / "unmounted")
    remarks = []
    packing.back_up(old, tmp_path / "b", "right", report := Report(remarks.append, id))
    assert not report.is_complete and "attachments" in remarks[0]


def test_neither_another_file_nor_a_good_backup_is_replaced_by_a_bad_one(quick_key, old, tmp_path):
    with pytest.raises(StartError, match="is not a backup"):
        back_up(old, old.home.master_key)
    good = back_up(old, tmp_path / "b")
    with old.home.database.open("r+b") as database:
        database.seek(-4096, os.SEEK_END)
        database.write(b"\xff" * 4096)
    with pytest.raises(StartError, match="is damaged"):
        back_up(old, tmp_path / "b")
    assert (tmp_path / "b").read_bytes() == good


@needs_mounts
def test_a_read_only_home_can_be_saved_and_a_full_disk_gets_no_half(old, tmp_path):
    command, file, small = Daemon(tmp_path / "old", EYAS_BACKUP_PASSPHRASE="right"), tmp_path / "b", tmp_path / "small"
    assert run_with(command, read_only(old.home.root), "backup", file).returncode == 0
    for arguments in (("backup", small / "b"), ("restore", file)):
        home = small / "home" if arguments[0] == "restore" else old.home.root
        full = run_with(command, small_disk(small, 2**17), *arguments, then=f"ls -A {small}", EYAS_HOME=str(home))
        assert "No space left on device. Make room" in one_line(full) and full.stdout == ""
