"""Which folders on the host may be imported from. Unlike a conversation's, they may be vaults and other tools' own."""

import os
from pathlib import Path

from eyas.folders.names import CREDENTIAL_NAMES, fold, is_within
from eyas.folders.places import Kind, Places
from eyas.folders.rules import judge_folder
from eyas.home import Home
from eyas.text import unquoted

OPEN: tuple[Kind, ...] = ("vault", "providerHome")


def checked(home: Home, places: Places, typed: str) -> tuple[str, list[str]]:
    """Its real path, and the places within it that stay closed. It blocks."""
    places.refresh()
    path, own = unquoted(typed), os.path.realpath(home.data)

    def closed_as(real: str) -> Kind | None:
        # The CLIs' homes lie in the data folder, and a vault hides what lies in it from `around`.
        if is_within(fold(real), fold(own)):
            return "eyasData"
        if not CREDENTIAL_NAMES.isdisjoint(Path(fold(real)).parts):
            return "sensitive"
        return place.kind if (place := places.around(real)) and place.kind not in OPEN else None

    real = judge_folder(places, path, places.expand(path), closed_as)
    return real, [place.path for place in places.listed_within(real) if place.kind not in OPEN]
