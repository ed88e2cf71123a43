"""A policy as a bubblewrap command line, for Linux."""

import sys
from collections.abc import Sequence

from eyas.isolation import launcher
from eyas.isolation.policy import Policy, layers, parents, pinned

HOME = "/sandbox-home"

_CONFINEMENT = (
    *("--unshare-all", "--cap-drop", "ALL"),
    # The parent is the keeper's main thread, which lasts as long as the job.
    "--die-with-parent",
    *("--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp", "--tmpfs", HOME),
    # Root needs no capability to write /proc/sys.
    *("--proc", "/proc", "--remount-ro", "/proc"),
)


def wrap(program: str, policy: Policy, command: Sequence[str]) -> list[str]:
    rules = layers(policy)
    pins = pinned(rules)
    options = [*_CONFINEMENT, *(["--share-net"] if policy.network else [])]
    options += [] if policy.terminal else ["--new-session"]
    links = dict(policy.links)
    for name, target in links.items():
        if name not in rules and not any(parent in rules or parent in links for parent in parents(name)):
            options += ["--symlink", target, name]
    for path, access in rules.items():
        match access:
            case "read":
                options += ["--ro-bind-fd", path, path]
            case "hidden_folder":
                options += ["--tmpfs", path]
            case "hidden_file":
                # Mounted without devices, so opening it fails: no program takes it for an empty file.
                options += ["--ro-bind", "/dev/null", path]
            case "write":
                bind = ["--bind-fd", path, path]
                options += bind
                if path in pins:
                    # A mount point cannot be renamed, even when covered. Covered, it splits no file system in two.
                    options += [word for pin in pins[path] for word in ("--tmpfs", pin)] + bind
    # Last, since mount points had to be made in them.
    for path in (*(path for path, access in rules.items() if access == "hidden_folder"), "/"):
        options += ["--remount-ro", path]
    options += ["--chdir", policy.working_directory]
    return [sys.executable, "-IS", launcher.__file__, program, *options, "--", *command]
