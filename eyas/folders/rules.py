"""Which folders a conversation may be given."""

import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path

from eyas.errors import Refusal
from eyas.folders.names import fold, is_within
from eyas.folders.places import DESCRIPTIONS, Kind, Place, Places
from eyas.folders.scan import scan
from eyas.text import unquoted

# A folder may hold credentials, as most projects hold a `.env`: those are refused one by one.
CONTAINS: dict[Kind, str] = {
    "eyasData": "containsEyasData",
    "providerHome": "containsProviderHome",
    "vault": "containsVault",
}


def check_folder(places: Places, path: str, owns_workspace: Callable[[str], bool]) -> Path:
    """The real path of a folder that a person typed or pasted. It scans the folder: call it in a thread."""
    places.refresh()
    path = unquoted(path)
    real = _judge(places, path, places.expand(path), owns_workspace)
    _refuse_contents(path, (found for found in scan(str(real)) if isinstance(found, Place)))
    return real


def recheck_folder(places: Places, path: str, owns_workspace: Callable[[str], bool]) -> Path:
    """The same for a stored folder, without the scan. What a scan would find is still refused path by path."""
    return _judge(places, path, path, owns_workspace)


def _judge(places: Places, shown: str, path: str, owns_workspace: Callable[[str], bool]) -> Path:
    def closed_as(real: str) -> Kind | None:
        workspace = places.workspace_id(Path(real))
        start = str(places.workspace(workspace)) if workspace and owns_workspace(workspace) else ""
        return place.kind if (place := places.around(real, start)) else None

    real = judge_folder(places, shown, path, closed_as)
    if home := places.holds_eyas_home(real):
        _refuse_contents(shown, [Place("eyasData", str(home))])
    _refuse_contents(shown, places.listed_within(real))
    return Path(real)


def judge_folder(places: Places, shown: str, path: str, closed_as: Callable[[str], Kind | None]) -> str:
    """The real path of a readable folder that is not the home folder, and lies in no place that is closed."""
    if not path.startswith("/"):
        raise _refusal("notAbsolute", shown, "is not an absolute path. Give the whole path, starting with /.")
    missing = _refusal("notFound", shown, "does not exist or cannot be read.")
    try:
        real = os.path.realpath(path)
    except (OSError, ValueError, RecursionError):
        raise missing from None
    if is_within(fold(str(places.user_home)), fold(real)):
        raise _refusal("home", shown, "is your home folder or lies above it. Choose a project folder inside it.")

    # Before existence, so that an answer never tells what a protected place holds.
    if kind := closed_as(real):
        raise _refusal(kind, shown, f"is, or lies in, {DESCRIPTIONS[kind]}. Choose another folder.")

    try:
        mode = os.lstat(real).st_mode
    except OSError:
        raise missing from None
    if not stat.S_ISDIR(mode):
        raise _refusal("notDirectory", shown, "is a file. Choose the folder that holds it.")
    if not os.access(real, os.R_OK | os.X_OK):
        raise missing
    return real


def _refuse_contents(shown: str, found: Iterable[Place]) -> None:
    for kind, path in found:
        if kind in CONTAINS:
            problem = f"contains {DESCRIPTIONS[kind]} ({path}). Choose a narrower folder."
            raise _refusal(CONTAINS[kind], shown, problem, found=path)


def _refusal(code: str, path: str, problem: str, **values: str) -> Refusal:
    return Refusal(400, code, f"{path} {problem}", path=path, **values)
