"""What git finds in the sandbox's empty home: who the user is, and which files to ignore. It blocks."""

import os
import re
from collections.abc import Iterable

from eyas.folders.reach import Reach
from eyas.isolation.environment import allowed_environment
from eyas.isolation.running import output_of
from eyas.isolation.system import find_program

TIMEOUT = 5.0
# Linux takes no longer argument than 128 KiB.
_MAX_IGNORED_BYTES = 100_000
# As files, since a variable would outrank the repository's own setting.
_FURNISH = 'printf %s "$1" > "$HOME/.gitconfig" && printf %s "$2" > "$HOME/.gitignore" && shift 2 && exec "$@"'


def with_git_home(reach: Reach, hidden: Iterable[str], command: list[str]) -> list[str]:
    """Only for a command with a private HOME. `hidden` names are relative to their checkouts."""
    config = "[core]\nexcludesFile = ~/.gitignore\n[user]\n"
    for key, value in _identity(reach).items():
        escaped = re.sub(r'["\\]', r"\\\g<0>", value).replace("\n", " ")
        config += f'{key} = "{escaped}"\n'
    ignored = "".join("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name).replace("\n", "?") + "\n" for name in hidden)
    ignored = os.fsdecode(os.fsencode(ignored)[:_MAX_IGNORED_BYTES].rpartition(b"\n")[0])
    return ["/bin/sh", "-c", _FURNISH, "sh", config, ignored, *command]


def _identity(reach: Reach) -> dict[str, str]:
    """Git is asked in the working directory, since an `includeIf` may give each project its own."""
    if not (program := find_program("git", reach.folders)):
        return {}
    command = [program, "config", "--show-scope", "-z", "--get-regexp", r"^user\.(name|email)$"]
    environment = {**allowed_environment("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"), "HOME": str(reach.places.user_home)}
    listing = output_of(command, environment, TIMEOUT, reach.folders[0]) or b""
    found = re.findall(r"(?:global|system)\0user\.(name|email)\n([^\0]{0,1000})\0", os.fsdecode(listing))
    return dict(found)
