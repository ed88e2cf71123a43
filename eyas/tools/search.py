"""The tools that search a folder."""

import os
import re
import stat
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from itertools import groupby
from typing import Annotated

import trio
from msgspec import Meta, Struct

from eyas.folders.encodings import HEAD_BYTES, encoding_of
from eyas.folders.opening import open_folder, open_regular
from eyas.folders.reach import Reach, is_shared
from eyas.privacy.clipping import CONTEXT, head
from eyas.tools import search_ripgrep as ripgrep
from eyas.tools.files import explained
from eyas.tools.files_text import MAX_EDIT_BYTES, PAGE_BYTES, require_text
from eyas.tools.search_globs import matcher, name_filter, split_glob
from eyas.tools.tool import Intent, Output, ToolContext, ToolDenied, ToolError, tool

MAX_MATCHES = 200
MAX_FILES = 1000
MAX_COLUMNS = 400
MAX_FILE_MIB = 64

_MATCH = re.compile(rb"\./([^\0]+)\0(\d{1,15}):(\d{1,15}):(.*)", re.DOTALL)
_CUT = b" [... omitted end of long line]"
_GREP = (
    *("--null", "--with-filename", "--no-heading", "--line-number", "--byte-offset", "--crlf", "--no-mmap"),
    *(f"--max-columns={MAX_COLUMNS + CONTEXT}", "--max-columns-preview", f"--max-count={MAX_MATCHES + 1}"),
    *(f"--max-filesize={MAX_FILE_MIB}M", "--iglob=!*.env", "--iglob=!.env.*"),
)


class Grep(Struct, frozen=True):
    pattern: Annotated[str, Meta(max_length=4000, description="A regular expression, without look-around")]
    path: Annotated[str, Meta(description="The folder or file to search")] = "."
    glob: Annotated[str, Meta(max_length=1000, description="Only files that match, such as *.py")] = ""
    ignore_case: bool = False


class Glob(Struct, frozen=True):
    pattern: Annotated[str, Meta(min_length=1, max_length=1000, description="Such as *.py or src/**/*.{js,ts}")]
    path: Annotated[str, Meta(description="The folder to search")] = "."


def _scope(path: str, pattern: str) -> tuple[str, str]:
    """Where the search starts, and the glob from there."""
    folder, rest = split_glob(pattern) if pattern else ("", "")
    if folder and (path in ("", ".") or folder.startswith(("/", "~/"))):
        return folder, rest
    return (f"{path}/{folder}" if folder else path or "."), rest


def _greps(call: Grep) -> Intent:
    return Intent(searches=(_scope(call.path, call.glob)[0],))


def _globs(call: Glob) -> Intent:
    return Intent(searches=(_scope(call.path, call.pattern)[0],))


@tool("files", _greps)
async def grep(context: ToolContext, call: Grep) -> Output:
    """Search the text of files, and list the matching lines as path:line:text. Skips what .gitignore names."""
    if "\0" in call.pattern or "\n" in call.pattern:
        raise ToolError("The pattern holds a line break or a NUL. It is matched against one line at a time.")
    options = [*_GREP, *(["--ignore-case"] if call.ignore_case else []), f"--regexp={call.pattern}"]
    search = _Search(context.reach, *_scope(call.path, call.glob), MAX_MATCHES)
    command = await trio.to_thread.run_sync(search.prepare, options, True, abandon_on_cancel=True)
    gap = await ripgrep.run(context.process, command, search.take_matches)
    return search.report(gap, f"No matches. Ignored and binary files, and those over {MAX_FILE_MIB} MiB, are skipped.")


@tool("files", _globs)
async def glob(context: ToolContext, call: Glob) -> Output:
    """List files by name. A pattern with no slash matches at any depth. Skips what .gitignore names."""
    search = _Search(context.reach, *_scope(call.path, call.pattern), MAX_FILES)
    command = await trio.to_thread.run_sync(search.prepare, ["--files"], False, abandon_on_cancel=True)
    return search.report(await ripgrep.run(context.process, command, search.take_files), "No files match.")


class _Search:
    """Keeps those of ripgrep's results that the daemon can see for itself, by its own rules and through no link.

    So a folder that is swapped for a link while ripgrep walks it gives nothing away.
    """

    def __init__(self, reach: Reach, path: str, pattern: str, limit: int) -> None:
        self._reach, self._path, self._pattern, self._limit = reach, path, pattern, limit
        self._folder = ""
        self._wanted: Callable[[bytes], object] = bool
        self._found: list[tuple[str, int, str]] = []
        self._room = PAGE_BYTES

    def prepare(self, options: list[str], takes_file: bool) -> list[str]:
        self._folder, target = self._reach.resolve_search(self._path), "./"
        with explained(self._path):
            if stat.S_ISDIR(os.lstat(self._folder).st_mode):
                if self._pattern:
                    self._wanted = matcher(self._pattern)
                    options = [*options, *name_filter(self._pattern)]
            elif takes_file:
                with self._reach.open(self._path) as file:
                    require_text(file.read(HEAD_BYTES), self._path)
                self._folder, _, name = self._folder.rpartition("/")
                target += name
            else:
                raise ToolError(f"{self._path} is not a folder. Give the folder to search.")
        return ripgrep.command_for(self._reach, self._folder, [*options, target])

    def take_files(self, lines: list[bytes]) -> bool:
        for line in lines:
            if line.startswith(b"./") and self._wanted(line[2:]):
                with suppress(OSError, ToolDenied):
                    real = self._admit(line[2:])
                    parent, _, name = real.rpartition("/")
                    with open_folder(parent) as folder:
                        os.stat(name, dir_fd=folder, follow_symlinks=False)
                    if not self._keep(real, 0, ""):
                        return True
        return False

    def take_matches(self, lines: list[bytes]) -> bool:
        for name, matches in groupby(filter(None, map(_MATCH.fullmatch, lines)), lambda match: match[1]):
            if self._wanted(name):
                with suppress(OSError, ToolDenied):
                    real = self._admit(name)
                    for number, text in self._confirmed(real, list(matches)):
                        if not self._keep(real, number, f":{number}:{text}"):
                            return True
        return False

    def report(self, gap: str | None, nothing: str) -> Output:
        lines = [line for _, _, line in sorted(self._found)]
        if gap:
            lines.append(f"[{gap} Narrow the path or the pattern.]")
        return Output("\n".join(lines) or nothing, failed=bool(gap) and not self._found)

    def _admit(self, name: bytes) -> str:
        real = os.path.normpath(f"{self._folder}/{os.fsdecode(name)}")
        self._reach.admit(real, real)
        return real

    def _confirmed(self, real: str, matches: list[re.Match[bytes]]) -> list[tuple[int, str]]:
        confirmed = []
        with open_regular(real) as file:
            if is_shared(real, os.fstat(file.fileno())) and real not in self._linked_inside:
                return []
            mark, codec = encoding_of(file.read(3))
            # Offsets count from after the mark, and in UTF-8.
            source, start = file, len(mark)
            if codec != "utf-8":
                file.seek(start)
                source, start = BytesIO(file.read(MAX_EDIT_BYTES).decode(codec, "replace").encode()), 0
            for match in matches:
                line = match[4].removesuffix(b"\r")
                text = line.removesuffix(_CUT)
                source.seek(start + int(match[3]))
                if source.read(len(text)) == text:
                    whole = text.decode(errors="replace")
                    cut = text != line or len(whole) > MAX_COLUMNS
                    confirmed.append((int(match[2]), head(whole, MAX_COLUMNS) + "…" if cut else whole))
        return confirmed

    @cached_property
    def _linked_inside(self) -> set[str]:
        return self._reach.linked_inside()

    def _keep(self, real: str, number: int, rest: str) -> bool:
        name = os.fsencode(self._reach.shown(real)).decode(errors="replace")
        self._room -= len(f"{name}{rest}\n".encode())
        if self._room < 0 or len(self._found) == self._limit:
            return False
        self._found.append((name, number, name + rest))
        return True
