"""Where an installation keeps its files."""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from eyas.errors import StartError


class DaemonFile(Struct, frozen=True):
    """How the `eyas` command finds the running daemon, and proves that it acts for the owner."""

    url: str
    token: str


class Home:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.root = Path(environment.get("EYAS_HOME") or "~/.eyas").expanduser().absolute()
        self.config_file = self.root / "config" / "local.yaml"
        self.mcp_file = self.root / "config" / "mcp.yaml"
        self.skills = self.root / "skills"
        self.data = Path(environment.get("EYAS_DATA_DIR") or self.root / "data").expanduser().absolute()
        self.database = self.data / "sqlite" / "eyas.db"
        self.master_key = self.data / "master.key"
        self.daemon_file = self.data / "daemon.json"
        self.models = self.data / "models"

    def attachments(self, conversation_id: str) -> Path:
        return self.data / "attachments" / conversation_id

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make the data folder its owner's alone, and keep other daemons out. The lock dies with the process."""
        os.umask(0o077)
        try:
            self.database.parent.mkdir(parents=True, exist_ok=True)
            self.data.chmod(0o700)
            lock = (self.data / "daemon.lock").open("a+")
        except OSError as error:
            raise StartError(f"Cannot use the data folder {self.data}: {error.strerror}.") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise StartError(
                    f"Another EYAS daemon is already running on {self.data}. Stop it, or set another EYAS_HOME."
                ) from None
            try:
                yield
            finally:
                self.daemon_file.unlink(missing_ok=True)

    def read_daemon_file(self) -> DaemonFile:
        return msgspec.json.decode(self.daemon_file.read_bytes(), type=DaemonFile)


def write_whole(path: Path, content: bytes) -> None:
    """After a crash, the file is either as it was or complete."""
    unfinished = path.with_name(path.name + ".part")
    with unfinished.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
