"""Looking at a git repository without running anything that it names."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import trio
from msgspec import Meta, Struct

from eyas.folders.guarded import has_guarded_name
from eyas.folders.opening import open_regular
from eyas.folders.reach import Reach
from eyas.isolation.confinement import policy_for
from eyas.isolation.environment import allowed_environment
from eyas.isolation.system import find_program
from eyas.privacy.clipping import tail
from eyas.tools.shell_process import KEPT_BYTES, Ends, has_sandbox, run_program
from eyas.tools.tool import Intent, Output, ToolContext, ToolDenied, ToolError, tool

TIMEOUT = 60.0
MAX_LISTING_BYTES = 2**20
MAX_LEFT_OUT = 1000

_SETTINGS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "color.ui": "false",
    "color.status": "false",
    "diff.autoRefreshIndex": "false",
    "diff.orderFile": os.devnull,
    "status.submoduleSummary": "false",
}
_VARIABLES = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, by a program that its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# To find a submodule dirty, git would run in it, under the submodule's config.
_NO_SUBMODULES = "--ignore-submodules=dirty"
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short", _NO_SUBMODULES)


class StatusInput(Struct, frozen=True, forbid_unknown_fields=True):
    path: Annotated[str, Meta(description="A folder or file in the repository.")] = "."


class DiffInput(Struct, frozen=True, forbid_unknown_fields=True):
    path: Annotated[str, Meta(description="Only this folder or file.")] = "."
    staged: Annotated[bool, Meta(description="Show the staged changes instead.")] = False


def _status_intent(call: StatusInput) -> Intent:
    return Intent(reads=(call.path or ".",))


def _diff_intent(call: DiffInput) -> Intent:
    return Intent(reads=(call.path or ".",))


@tool("files", _status_intent)
async def git_status(context: ToolContext, call: StatusInput) -> Output:
    """Show the git branch, and the changed and untracked files, in git's short format."""
    git = await _open(context, call.path)
    output = await git.run("status", "--short", "--branch", _NO_SUBMODULES, "--", *git.paths(git.hidden))
    text = output.text().rstrip("\n")
    return Output(f"{text}\nNo changes." if text.rpartition("\n")[2].startswith("## ") else text)


@tool("files", _diff_intent)
async def git_diff(context: ToolContext, call: DiffInput) -> Output:
    """Show the unstaged changes to files that git tracks, as a unified diff."""
    git = await _open(context, call.path)
    diff = [*_DIFF, *(["--cached"] if call.staged else [])]
    # By name, since a protected file that was deleted is still in the repository.
    listing = await git.listing(*diff, "--name-only", "--no-renames", "--no-relative", "-z", "--", *git.paths(()))
    names = [name for name in listing.split("\0") if name]
    protected = await trio.to_thread.run_sync(git.protected, names)
    output = await git.run(*diff, "--", *git.paths([*git.hidden, *protected]))
    note = "\n[Protected files are left out.]" if protected else ""
    return Output((output.text().rstrip("\n") or "No changes.") + note)


async def left_behind(context: ToolContext, top: str, moves: Iterable[tuple[str, str]]) -> list[str]:
    """The guarded and protected files that differ between pairs of commits, and are not as HEAD has them."""
    git, reach = await _open(context, top), context.reach
    changed: set[str] = set()
    for move in moves:
        changed.update((await git.listing("diff-tree", "-r", "-z", "--name-only", *move, "--")).split("\0"))
    names = sorted(changed - {""})
    protected = await trio.to_thread.run_sync(git.protected, names)
    locked = tuple(f"{path}/" for path in await trio.to_thread.run_sync(reach.guarded_paths))
    guarded = [name for name in names if has_guarded_name(name) or f"{top}/{name}/".startswith(locked)]
    paths = [f":(literal){name}" for name in guarded if name not in protected][:MAX_LEFT_OUT]
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", _NO_SUBMODULES, "--")
    entries = (await git.listing(*status, *paths)).split("\0") if paths else []
    return [*protected, *(entry[3:] for entry in entries if entry)]


async def ignored_paths(context: ToolContext, top: str) -> set[str]:
    """Real paths. A folder stands for all that is in it."""
    git = await _open(context, top)
    listing = await git.listing("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {f"{top}/{name.rstrip('/')}" for name in listing.split("\0") if name}


class _Git:
    def __init__(self, context: ToolContext, path: str, confined: bool) -> None:
        """It blocks."""
        self._context, reach = context, context.reach
        self._target = Path(reach.resolve(path or "."))
        self._top, folder = find_repository(reach, self._target)
        if not (program := find_program("git", reach.folders)):
            raise ToolError("git is not installed on this server.")
        self._command = [program, "-C", str(self._top), "--no-pager"]
        self._policy = policy_for(reach, [program], writable=False, network=False) if confined else None
        hidden = (*self._policy.hidden_files, *self._policy.hidden_folders) if self._policy else reach.hidden_paths()
        self.hidden = [str(Path(p).relative_to(self._top)) for p in hidden if self._top in Path(p).parents]
        # Both are given, so that `core.worktree` cannot lead elsewhere.
        self._variables = {**_VARIABLES, "GIT_DIR": str(folder), "GIT_WORK_TREE": str(self._top)}
        self.settings = dict(_SETTINGS)

    def paths(self, left_out: Iterable[str]) -> list[str]:
        excluded = [f":(exclude,literal){name}" for name in dict.fromkeys(left_out)]
        if len(excluded) > MAX_LEFT_OUT:
            raise ToolError("The repository holds too many protected files to leave them out. Use run_command.")
        return ["." if self._target == self._top else f":(literal){self._target.relative_to(self._top)}", *excluded]

    def protected(self, names: list[str]) -> list[str]:
        """It blocks."""
        hidden, found = set(self.hidden), []
        for name in names:
            try:
                self._context.reach.admit(f"{self._top}/{name}", name)
                if name in hidden:
                    found.append(name)
            except ToolDenied:
                found.append(name)
        return found

    async def run(self, *arguments: str) -> Ends:
        return await self._run([*self._command, *arguments], KEPT_BYTES)

    async def listing(self, *arguments: str) -> str:
        """Whole, and without the warnings that would run into its entries."""
        quiet = ["/bin/sh", "-c", '"$@" 2>/dev/null || { "$@" >/dev/null; exit 1; }', "sh"]
        whole = (await self._run([*quiet, *self._command, *arguments], MAX_LISTING_BYTES)).whole()
        if whole is None:
            raise ToolError("There is too much to show. Give a narrower path.")
        return os.fsdecode(whole)

    async def _run(self, command: list[str], keep: int) -> Ends:
        environment = {**allowed_environment(), **self._variables, "GIT_CONFIG_COUNT": str(len(self.settings))}
        # As variables, since a filter's name may hold the `=` at which `-c` splits.
        for number, (key, value) in enumerate(self.settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        finished = await run_program(self._context, command, environment, self._policy, timeout=TIMEOUT, keep=keep)
        if isinstance(finished.ending, str):
            raise ToolError("git took too long, or printed too much. Give a narrower path.")
        if finished.ending:
            raise ToolError(f"git failed: {tail(finished.output.text(), 2000).strip()}")
        return finished.output


async def _open(context: ToolContext, path: str) -> _Git:
    git = await trio.to_thread.run_sync(_Git, context, path, await has_sandbox(context))
    keys = (await git.listing("config", "--list", "--name-only", "-z")).split("\0")
    if "core.hookspath" not in keys or "diff.autorefreshindex" not in keys:
        raise ToolError("This server's git is older than 2.31, and cannot be made safe. Use run_command.")
    # No switch turns filters off, so each is emptied.
    filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    if sum(map(len, filters)) > 2000:
        raise ToolError("The repository's config has too many filters. Use run_command.")
    for name in filters:
        git.settings |= {f"{name}.clean": "", f"{name}.smudge": "", f"{name}.process": "", f"{name}.required": "false"}
    return git


def find_repository(reach: Reach, target: Path) -> tuple[Path, Path]:
    """The checkout and its git folder. Nothing that git would read objects from may lie outside the folders."""
    above = (folder for folder in (target, *target.parents) if reach.root_of(str(folder)))
    if (top := next((folder for folder in above if os.path.lexists(folder / ".git")), None)) is None:
        raise ToolError("There is no git repository here, or its top folder is not among the conversation's folders.")
    folder = Path(os.path.realpath(top / (_read(reach, top / ".git").removeprefix("gitdir: ") or ".git")))
    common = Path(os.path.realpath(folder / _read(reach, folder / "commondir")))
    lenders = _read(reach, common / "objects/info/alternates").splitlines()
    for part in (folder / "index", common / "objects", *(common / "objects" / lender for lender in lenders)):
        _admit(reach, part)
    return top, folder


def _admit(reach: Reach, path: Path) -> str:
    try:
        return reach.resolve(str(path))
    except ToolDenied as denial:
        message = "This repository keeps its data outside the conversation's folders. Ask the user to add that folder."
        raise ToolDenied(denial.code, message) from None


def _read(reach: Reach, path: Path) -> str:
    """Empty where there is no such file."""
    with suppress(OSError), open_regular(_admit(reach, path)) as file:
        text = os.fsdecode(file.read(4097))
        if len(text) > 4096 or "\0" in text or '"' in text:
            raise ToolError(f"{reach.shown(str(path))} is not as git writes it.")
        return text.rstrip("\r\n")
    return ""
