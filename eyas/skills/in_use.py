"""What a model gets of the skills that its conversation uses: their text, and a tool for the files beside them."""

import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated

import trio
from msgspec import Meta, Struct

from eyas.folders.encodings import decode, is_binary
from eyas.folders.opening import open_regular
from eyas.skills import library
from eyas.tools.tool import Intent, Output, Tool, ToolContext, ToolError, tool

LISTED_FILES = 60
LARGEST_FILE = 8 * 2**20
PAGE_BYTES = 48_000
_PREAMBLE = "The user has chosen these skills for this conversation. Follow each where it applies."


class SkillFile(Struct, frozen=True):
    skill: Annotated[str, Meta(description="The skill's id.")]
    path: Annotated[str, Meta(min_length=1, description="Relative to the skill's folder.")]
    line: Annotated[int, Meta(ge=1, description="The first line to read.")] = 1


def briefing(root: Path, chosen: Mapping[str, bool]) -> tuple[str, dict[str, Path]]:
    """The prompt's section, and by id the folders that hold more files. A skill that is off or gone is left out."""
    parts, folders = [], {}
    for skill in library.scan(root).switched_on:
        if chosen.get(skill.id):
            files = files_beside(skill.id, skill.file)
            listed = f"\n\nIts files, for skill_read: {', '.join(files)}" if files else ""
            parts.append(f'<skill id="{skill.id}">\n{skill.document.instructions}{listed}\n</skill>')
            if skill.folder and files:
                folders[skill.id] = skill.folder
    return "\n\n".join([_PREAMBLE, *parts]) if parts else "", folders


def files_beside(skill_id: str, main: Path) -> list[str]:
    folder = library.own_folder(skill_id, main)
    others = (file.relative_to(folder).as_posix() for file in _walk(folder) if file != main) if folder else ()
    return list(islice(filter(str.isprintable, others), LISTED_FILES))


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "node_modules", "__pycache__")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def reading_tool(folders: Mapping[str, Path]) -> Tool[SkillFile]:
    @tool("files", lambda _: Intent())
    async def skill_read(_: ToolContext, call: SkillFile) -> Output:
        """Read a text file that comes with a skill. To run a skill's script, write a copy into your own folder."""
        if call.skill not in folders:
            raise ToolError(f"Name one of these skills: {', '.join(folders)}.")
        return Output(await trio.to_thread.run_sync(read_beside, folders[call.skill], call.path, call.line))

    return skill_read


def read_beside(folder: Path, path: str, first_line: int) -> str:
    try:
        root, file = folder.resolve(), (folder / path).resolve()
        if not file.is_relative_to(root) or any(part.startswith(".") for part in file.relative_to(root).parts):
            raise ToolError("That is not one of the skill's files.")
        with open_regular(str(file)) as opened:
            content = opened.read(LARGEST_FILE + 1)
    except (OSError, ValueError, RuntimeError):
        raise ToolError("The skill has no such file.") from None
    if len(content) > LARGEST_FILE or is_binary(content):
        raise ToolError("Only text files of up to 8 MiB can be read.")
    page: list[str] = []
    size = 0
    for line in decode(content, "replace").splitlines()[first_line - 1 :]:
        size += len(line.encode()) + 1
        if page and size > PAGE_BYTES:
            return "\n".join([*page, f"[It goes on at line {first_line + len(page)}.]"])
        page.append(line)
    return "\n".join(page) or "[There is nothing from that line on.]"
