"""Which files are worth uploading, by their names alone. The others need not leave their owner's computer."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from eyas.imports import markdown
from eyas.imports.files import FILE_ID, barred_part, is_export, is_main_file, path_of
from eyas.imports.items import Reason


def choose(names: Iterable[str]) -> tuple[list[str], dict[str, Reason]]:
    """Those to upload, and the rest with why not. A folder that is left out stands for all in it."""
    withheld: dict[str, Reason] = {}
    paths: dict[str, PurePosixPath] = {}
    for name in names:
        if barred := barred_part(path := path_of(name)):
            withheld[barred[0]] = barred[1]
        else:
            paths[name] = path
    skills = {path.parts[:-1] for path in paths.values() if is_main_file(path)}
    has_export = any(is_export(path, is_upload=True) for path in paths.values())
    wanted = []
    skill: tuple[str, ...] = ()
    # In this order, all that lies in a skill's folder follows it.
    for name, path in sorted(paths.items(), key=lambda item: item[1].parts[:-1]):
        folder = path.parts[:-1]
        if not skill or folder[: len(skill)] != skill:
            skill = folder if folder in skills else ()
        is_archive = not folder and path.suffix.lower() == ".zip"
        is_exported = is_export(path, is_upload=True) or (has_export and FILE_ID.match(path.name))
        if not (skill or is_archive or is_exported) and (reason := markdown.why_no_note(path)):
            withheld[str(path)] = reason
        else:
            wanted.append(name)
    return wanted, withheld
