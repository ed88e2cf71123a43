"""Stands in for OpenCode's terminal interface. Each line that is typed names a function here, and its arguments."""

import json
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path


def install(folder):
    """As `opencode`, in a folder that is on the daemon's PATH."""
    program = folder / "opencode"
    program.write_text(f"#!{os.path.realpath(sys.executable)} -IS\n{Path(__file__).read_text()}")
    program.chmod(0o755)


def say(text):
    os.write(1, f"{text}\n".encode())


def size(*_):
    say("size {}x{}".format(*os.get_terminal_size()))


def colours():
    say("\x1b[38;2;255;128;0morange\x1b[0m \x1b[32mgreen\x1b[0m")


def flood(mebibytes, marker):
    sys.stdout.write("\x1b[?2004h")
    for _ in range(int(mebibytes) * 16):
        sys.stdout.write("x" * 2**16)
    sys.stdout.flush()
    Path(marker).touch()
    say("\nflooded")


def detach():
    subprocess.Popen(["/bin/sleep", "600"], start_new_session=True)
    say("detached")


def sees(path):
    say(f"sees: {Path(path).exists()}")


def settings():
    say(json.dumps([options(), dict(os.environ)]) + " settings shown")


def options():
    config = json.loads((Path.home() / ".config/opencode/opencode.json").read_text())
    return next(iter(config["provider"].values()))["options"]


def call(path):
    body = json.dumps({"model": "m", "stream": True, "messages": [{"role": "user", "content": "hi"}]}).encode()
    request = urllib.request.Request(
        f"{options()['baseURL']}/{path}", body, {"Authorization": f"Bearer {options()['apiKey']}"}
    )
    try:
        answer = urllib.request.urlopen(request)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    say(f"{answer.read().decode()} status {answer.status}")


def leave(status):
    say("goodbye")
    sys.exit(int(status))


if __name__ == "__main__":
    if "--version" in sys.argv:
        sys.exit(say("1.19.5"))
    signal.signal(signal.SIGWINCH, size)
    say(f"ready in {Path.cwd()}")
    for line in sys.stdin:
        name, *arguments = line.split()
        globals()[name](*arguments)
