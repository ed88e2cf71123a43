"""Starts bubblewrap, with each path after `--bind-fd` or `--ro-bind-fd` replaced by a descriptor of it.

    python -IS launcher.py BWRAP OPTIONS... -- COMMAND...

Given a path, bubblewrap would follow a link that another command has just put there. This runs as a script, and
imports nothing of EYAS.
"""

import os
import resource
import signal
import sys


def open_unlinked(path: str) -> int:
    descriptor = os.open(path, getattr(os, "O_PATH", os.O_RDONLY))
    if os.readlink(f"/proc/self/fd/{descriptor}") != path:  # noqa: PTH115
        raise OSError(f"{path} has become a link")
    os.set_inheritable(descriptor, True)
    return descriptor


def main(arguments: list[str]) -> None:
    # A folder may need more mounts than the usual limit on descriptors allows.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    for at in range(arguments.index("--")):
        if arguments[at] in ("--bind-fd", "--ro-bind-fd"):
            arguments[at + 1] = str(open_unlinked(arguments[at + 1]))
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(arguments[0], arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as error:
        sys.exit(str(error))
