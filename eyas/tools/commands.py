"""Reading a shell command line well enough to know that it runs one program with known arguments."""

import re
import shlex
from typing import Any

from eyas.errors import invalid

MAX_PREFIX_LENGTH = 500

# An allow list: whatever is not here might mean something to a shell. Globs, braces and `~` expand, so they are out.
_PIECE = re.compile(r"""([\w@%+=:,./-]+)|'([^']*)'|"([^"$`\\!]*)"|\\(.)|([ \t]+)""")
_ASSIGNMENT = re.compile(r"\w+\+?=")
_KEYWORDS = "if then elif else fi case esac for select while until do done in function time coproc"

# These run whatever their arguments name, so no prefix that begins with one says what will run.
_WRAPPERS = """
    . alias arch builtin busybox bwrap caffeinate chroot chrt command compgen declare doas enable env eval exec
    export fakeroot fc find firejail flock gdb hash ionice jobs let local ltrace mapfile nice nohup nsenter parallel
    perf pkexec printf read readarray readonly runuser screen script sed setarch setpriv setsid sg source ssh stdbuf
    strace su sudo systemd-run taskset test timeout tmux toybox trap typeset unbuffer unset unshare valgrind watch
    xargs xvfb-run awk gawk mawk nawk
"""
_INTERPRETERS = """
    ash bash csh dash fish ksh mksh pwsh powershell sh tcsh zsh python pythonw pypy ipython py node nodejs ts-node tsx
    perl ruby irb php lua luajit tclsh expect osascript r rscript julia java jshell groovy guile racket elixir
"""
# These run the command that follows them, which is then judged in their place.
_RUNNERS = (
    "npx, pnpx, bunx, uvx, uv run, uv tool run, pipx run, poetry run, pipenv run, pdm run, hatch run, pixi run, "
    "conda run, mamba run, micromamba run, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, yarn node, "
    "bun x, bun run, bun exec, deno run, bundle exec, pyenv exec, rbenv exec, asdf exec, mise exec, go run"
)
# These take code or a command line, with or without further words.
_EVALUATORS = "deno eval, docker run, docker exec, podman run, podman exec, rustup run, direnv exec, git -c"
_PYTHON_RUNNERS = {"timeit", "pdb", "code", "runpy", "cProfile", "profile", "trace", "asyncio"}


def split_plain(command: str) -> list[str] | None:
    """The arguments that a shell would pass, or None unless this is one simple command with nothing to expand."""
    if not command.replace("\t", " ").isprintable() or _ASSIGNMENT.match(command.lstrip()):
        return None
    words: list[list[str]] = []
    at, between_words = 0, True
    while at < len(command):
        if not (piece := _PIECE.match(command, at)):
            return None
        at = piece.end()
        if piece[5]:
            between_words = True
            continue
        if between_words:
            words.append([])
        words[-1].append("".join(piece.groups("")))
        between_words = False
    arguments = ["".join(word) for word in words]
    if not arguments or arguments[0] in _KEYWORDS.split() or arguments[0].startswith("%"):
        return None
    return arguments


def matches_prefix(command: str, prefix: str) -> bool:
    arguments, wanted = split_plain(command), split_plain(prefix)
    return arguments is not None and wanted is not None and arguments[: len(wanted)] == wanted


def check_prefix(prefix: str) -> str:
    """The prefix in its usual spelling. Raises a Refusal for one that would allow any command at all."""
    if len(prefix) > MAX_PREFIX_LENGTH:
        raise invalid("commandPrefix", f"It is longer than {MAX_PREFIX_LENGTH} characters.")
    words = split_plain(prefix.strip())
    if not words or not words[0] or "=" in words[0]:
        raise invalid("commandPrefix", "Give one program and its first arguments, with no shell syntax.")
    if _runs_anything(words):
        raise invalid("commandPrefix", "That would allow any command. Name what is run, as in `python -m pytest`.")
    return shlex.join(words)


def _runs_anything(words: list[str]) -> bool:
    if not words or words[0].startswith("-"):
        return True
    # Without its folder and version: /usr/bin/python3.11 is python.
    program = re.sub(r"(?<=[a-z])[-@]?\d[\d.]*[dmt]?$|@\w+$", "", words[0].rpartition("/")[2].lower())
    rest = words[1:]
    if program in _WRAPPERS.split():
        return True
    if program in _INTERPRETERS.split():
        if "py" in program and rest[:1] == ["-m"]:
            return _runs_anything(rest[1:]) or rest[1] in _PYTHON_RUNNERS
        return not rest or rest[0].startswith(("-", "+", "/dev/", "/proc/"))
    for launcher in f"{_RUNNERS}, {_EVALUATORS}".split(", "):
        name, *verbs = launcher.split()
        if name != program:
            continue
        if rest[: len(verbs)] == verbs:
            return launcher in _EVALUATORS.split(", ") or _runs_anything(rest[len(verbs) :])
        # The verb could still follow.
        if rest == verbs[: len(rest)] or rest[0].startswith("-"):
            return True
    return False


def as_green_git(command: str) -> tuple[str, dict[str, Any]] | None:
    """The git tool and input that show the same as this command, if there is one."""
    match split_plain(command.strip()):
        case ["git", "--no-pager", verb, *rest] | ["git", verb, *rest]:
            pass
        case _:
            return None
    if verb == "status" and set(rest) <= {"-s", "--short", "-b", "--branch", "-sb"}:
        return "git_status", {}
    if verb != "diff":
        return None
    arguments: dict[str, Any] = {}
    if rest[:1] in (["--staged"], ["--cached"]):
        arguments["staged"], rest = True, rest[1:]
    match rest:
        case [] | ["--"]:
            return "git_diff", arguments
        # Without `--` a word may be a revision; and git itself expands patterns.
        case ["--", path] | ["." as path] if re.fullmatch(r"[^:~*?\[\\][^*?\[\\]*", path):
            return "git_diff", {**arguments, "path": path}
    return None
