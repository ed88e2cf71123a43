"""Where an installation keeps its files."""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from eyas.errors import StartError


class DaemonFile(Struct, frozen=True, rename="camel"):
    """How the `eyas` command finds the running daemon, and proves that it acts for the owner."""

    url: str
    token: str
    pid: int
    version: str
    started_at: float
    # Where a browser reaches it, which may be through a proxy.
    page: str = ""
    # It opens nothing once there is an owner.
    setup_link: str | None = None

    def no_owner(self) -> StartError:
        return StartError(f"EYAS has no owner yet. Open this link to create one: {self.setup_link}")


class Home:
    def __init__(self, environment: Mapping[str, str]) -> None:
        default = Path(environment.get("HOME") or "~", ".eyas")
        self.root = Path(environment.get("EYAS_HOME") or default).expanduser().absolute()
        self.config_file = self.root / "config" / "local.yaml"
        self.mcp_file = self.root / "config" / "mcp.yaml"
        self.skills = self.root / "skills"
        self.data = Path(environment.get("EYAS_DATA_DIR") or self.root / "data").expanduser().absolute()
        self.database = self.data / "sqlite" / "eyas.db"
        self.master_key = self.data / "master.key"
        self.daemon_file = self.data / "daemon.json"
        # Whether the daemon before this one was killed. Known once the home is claimed.
        self.was_abandoned = False
        self.lock_file = self.data / "daemon.lock"
        self.imports = self.data / "cache" / "imports"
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
            lock = self.lock_file.open("a+")
        except OSError as error:
            remedy = "Make it a folder that this user can write to, or set EYAS_DATA_DIR to one."
            raise StartError(f"Cannot use the data folder {self.data}: {error.strerror}. {remedy}") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise self._taken() from None
            try:
                # What a crash left names a daemon that is gone.
                self.was_abandoned = self.daemon_file.exists()
                self.daemon_file.unlink(missing_ok=True)
                yield
            finally:
                self.daemon_file.unlink(missing_ok=True)

    def _taken(self) -> StartError:
        where = ""
        # One that is still starting has no file yet.
        with suppress(OSError, msgspec.DecodeError):
            other = self.read_daemon_file()
            where = f", at {other.url} (process {other.pid})"
        remedy = "Use it, stop it, or set another EYAS_HOME."
        return StartError(f"Another EYAS daemon is already running on {self.data}{where}. {remedy}")

    def has_database(self) -> bool:
        """SQLite would take an emptied file for a new one, and drop its log."""
        return self.database.exists() and self.database.stat().st_size > 0

    def no_daemon(self) -> StartError:
        return StartError(f"No daemon runs on {self.data}. Start one with `eyas serve`.")

    def is_claimed(self) -> bool:
        try:
            with self.lock_file.open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, FileNotFoundError) as error:
            return isinstance(error, BlockingIOError)
        return False

    def read_daemon_file(self) -> DaemonFile:
        return msgspec.json.decode(self.daemon_file.read_bytes(), type=DaemonFile)
