"""Everything that one CLI process is started with. It blocks."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from eyas.clis import homes
from eyas.clis.profile import Plan, Profile, Setup, Site
from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.isolation import sandbox
from eyas.isolation.confinement import policy_for
from eyas.isolation.environment import NETWORK, allowed_environment
from eyas.isolation.policy import Policy
from eyas.isolation.system import SYSTEM_PATH, with_links

WRITING = frozenset({"write_file", "edit_file"})
_NODE_AUTHORITIES = "NODE_EXTRA_CA_CERTS"
# The daemon's umask is meant for its own data.
_ENTER = 'exec 2>>"$0" && cd "$1" && shift && umask 022 && exec "$@"'


class Blueprint(Struct, frozen=True):
    """Two that are equal give the same process in the same sandbox."""

    site: Site
    plan: Plan
    run: Path
    folder: Path
    setup: Setup
    environment: Mapping[str, str]
    # None where the host has no sandbox.
    policy: Policy | None
    # A rule holds for a file, not for its name: another one that is moved there is not covered.
    inodes: tuple[int, ...]

    def __repr__(self) -> str:
        return f"Blueprint({self.plan.provider_id})"

    def command(self, arguments: Sequence[str], log: str | None = None) -> list[str]:
        command = [*self.site.binary.command, *arguments]
        confined = sandbox.wrap(self.policy, command) if self.policy else command
        return ["/bin/sh", "-c", _ENTER, log or str(homes.log_of(self.run)), str(self.folder), *confined]


def draw(profile: Profile, site: Site, plan: Plan, run: Path, places: Places, *, confined: bool) -> Blueprint:
    return for_setup(profile.setup(site, plan, run), site, plan, run, places, confined=confined)


def for_setup(setup: Setup, site: Site, plan: Plan, run: Path, places: Places, *, confined: bool) -> Blueprint:
    folders = plan.folders or (run / homes.EMPTY_FOLDER,)
    environment = {**_environment(site, run), **setup.environment}
    policy = _policy(Reach(places, folders), site, plan, run, setup) if confined else None
    ruled = (*policy.writable, *policy.read_only, *policy.hidden_folders, *policy.hidden_files) if policy else ()
    inodes = tuple(_inodes(path for path in ruled if not Path(path).is_relative_to(run)))
    return Blueprint(site, plan, run, folders[0], setup, environment, policy, inodes)


def _environment(site: Site, run: Path) -> dict[str, str]:
    environment = allowed_environment(*NETWORK, _NODE_AUTHORITIES)
    environment.pop("PYTHONPATH", None)
    interpreters = [str(Path(word).parent) for word in site.binary.command[:-1][:1]]
    # The bridge, and its secret, must not go through a proxy.
    direct = ",".join(filter(None, (environment.get("no_proxy") or environment.get("NO_PROXY"), "127.0.0.1,::1")))
    return {
        "LANG": "C.UTF-8",
        **environment,
        "NO_PROXY": direct,
        "no_proxy": direct,
        "PATH": ":".join(dict.fromkeys([*interpreters, *SYSTEM_PATH])),
        "HOME": str(run),
        "TMPDIR": str(run / homes.TEMPORARY),
        "TERM": "dumb",
        "NO_COLOR": "1",
    }


def _policy(reach: Reach, site: Site, plan: Plan, run: Path, setup: Setup) -> Policy:
    authorities = [path for path in [os.environ.get(_NODE_AUTHORITIES, "")] if path.startswith("/")]
    base = policy_for(reach, authorities, writable=bool(plan.native & WRITING) or not plan.folders, network=True)
    # These are shown even where they lie in a protected place, as a CLI's program often does.
    shared, shared_links = with_links(map(str, setup.shared))
    readable, readable_links = with_links([*site.binary.needs, *map(str, setup.read_only)])
    # A link is covered where it leads, but only inside the folders: it must not take a system folder away.
    hidden = [path for path in with_links(map(str, setup.hidden))[0] if reach.root_of(path) not in (None, path)]
    return replace(
        base,
        writable=(*base.writable, str(run), *shared),
        read_only=(*base.read_only, *readable, *(str(run / name) for name in setup.managed)),
        hidden_folders=(*sorted(base.hidden_folders), *(path for path in hidden if Path(path).is_dir())),
        hidden_files=(*sorted(base.hidden_files), *(path for path in hidden if not Path(path).is_dir())),
        links=(*base.links, *shared_links, *readable_links),
    )


def _inodes(paths: Iterable[str]) -> Iterable[int]:
    for path in paths:
        with suppress(OSError):
            yield os.lstat(path).st_ino
