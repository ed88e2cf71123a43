"""The policy and the environment for a command that works in a conversation's folders. It blocks."""

import os
from collections.abc import Iterable
from pathlib import Path

from eyas.folders.names import is_within
from eyas.folders.reach import Reach
from eyas.isolation.environment import AUTHORITIES, NETWORK, allowed_environment
from eyas.isolation.policy import Policy, parents
from eyas.isolation.system import SYSTEM_PATH, system_paths, with_links
from eyas.isolation.toolchains import Toolchains, credentials_in

# Nobody is there to answer a prompt or to quit a pager.
_UNATTENDED = {"TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "false"}


def command_environment(toolchains: Toolchains, *, network: bool) -> dict[str, str]:
    environment = allowed_environment(*(NETWORK if network else ()))
    # It is the daemon's own, and would shadow the project's packages.
    environment.pop("PYTHONPATH", None)
    path = ":".join(dict.fromkeys([*toolchains.search_path, *SYSTEM_PATH]))
    return {"LANG": "C.UTF-8", **environment, **toolchains.variables, **_UNATTENDED, "PATH": path}


def policy_for(reach: Reach, programs: Iterable[str], *, writable: bool, network: bool) -> Policy:
    """`programs` are further paths to offer read-only, as far as they are not protected."""
    places, folders = reach.places, tuple(map(str, reach.folders))
    home = str(places.user_home)

    def in_folders(path: str) -> bool:
        return any(is_within(path, folder) for folder in folders)

    def may_be_shown(real: str) -> bool:
        too_wide = is_within(home, real) or real in ("/etc", "/var", "/tmp", f"{home}/.local", f"{home}/.config")
        return not (too_wide or in_folders(real) or is_within(real, "/run") or places.around(real))

    authorities = [os.environ[name] for name in AUTHORITIES if network and os.environ.get(name, "").startswith("/")]
    system, system_links = with_links(system_paths())
    own, own_links = with_links(path for path in (*programs, *authorities) if not in_folders(path))
    own = tuple(filter(may_be_shown, own))
    shown = {path for path in (*system, *own) if not in_folders(path)}

    hidden = [str(path) for path in reach.hidden_paths()]
    closed = set(hidden)
    # What a guarded link leads to may lie in a hidden folder, and must not open it.
    guarded = [path for path in map(str, reach.guarded_paths() if writable else ()) if closed.isdisjoint(parents(path))]
    for path in (path for path in shown if not path.startswith("/etc/")):
        hidden += [place.path for place in places.listed_within(path) if not is_within(place.path, "/sys")]
        hidden += credentials_in(path)
        if is_within(home, path):
            hidden.append(home)
    hidden = list(with_links(hidden)[0])

    return Policy(
        working_directory=folders[0],
        writable=folders if writable else (),
        read_only=(*sorted(shown), *(guarded if writable else folders)),
        hidden_folders=tuple(path for path in hidden if Path(path).is_dir()),
        hidden_files=tuple(path for path in hidden if not Path(path).is_dir()),
        links=(*system_links, *(link for link in own_links if link[1] in own)),
        network=network,
    )
