"""Runs a command with a pseudo-terminal as its controlling terminal, and as its input and output.

    python -IS attach.py TERMINAL COMMAND...

It runs as a script, and imports nothing of EYAS.
"""

import os
import signal
import sys


def main(terminal: str, *command: str) -> None:
    # The leader of a process group cannot begin a session. Afterwards it leads a group of the same number again.
    os.setpgid(0, os.getppid())
    os.login_tty(os.open(terminal, os.O_RDWR))
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
