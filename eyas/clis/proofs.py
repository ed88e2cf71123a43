"""What `eyas doctor --prove` has found on this installation, for each version of a CLI. It blocks."""

from pathlib import Path

import msgspec

from eyas.clis.profile import Profile
from eyas.clis.views import Proof, drift
from eyas.home import Home
from eyas.record import Record
from eyas.whole_files import write_whole


class Trial(Record, frozen=True):
    """One complete run of the traps, by their ids."""

    at: str
    held: tuple[str, ...]
    fired: tuple[str, ...]


def trials(home: Home, provider_id: str) -> dict[str, Trial]:
    """By version, the latest last. A record that cannot be read proves nothing."""
    try:
        return msgspec.json.decode(_file(home, provider_id).read_bytes(), type=dict[str, Trial])
    except (OSError, msgspec.DecodeError, UnicodeError):
        return {}


def record(home: Home, provider_id: str, version: str, trial: Trial) -> None:
    """Raises OSError."""
    file = _file(home, provider_id)
    home.data.mkdir(0o700, parents=True, exist_ok=True)
    file.parent.mkdir(0o700, exist_ok=True)
    others = {other: earlier for other, earlier in trials(home, provider_id).items() if other != version}
    write_whole(file, msgspec.json.encode({**others, version: trial}))


def proof_of(home: Home, profile: Profile, installed: str | None) -> Proof:
    """A trap that has fired here outweighs the tests of the release."""
    tried = trials(home, profile.id)
    proven = [one for one in (*reversed(tried), *profile.tested_versions) if not (one in tried and tried[one].fired)]
    version = installed if installed in proven else next(iter(proven), None)
    fired = tried[installed].fired if installed in tried else ()
    return Proof(version, drift(installed, proven), tried[version].at if version in tried else None, fired=fired)


def _file(home: Home, provider_id: str) -> Path:
    return home.data / "cli-proofs" / f"{provider_id}.json"
