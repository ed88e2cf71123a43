"""What a sandboxed command may see and change. Whatever is not listed does not exist for it."""

from pathlib import PurePosixPath
from typing import Literal, TypeAlias

from eyas.record import Record

Access: TypeAlias = Literal["write", "read", "hidden_folder", "hidden_file"]


class Policy(Record, frozen=True, kw_only=True):
    """Paths are real, and exist. The rule nearest to a file counts; of two on one path, the stricter."""

    working_directory: str
    writable: tuple[str, ...] = ()
    read_only: tuple[str, ...] = ()
    hidden_folders: tuple[str, ...] = ()
    hidden_files: tuple[str, ...] = ()
    # Other names of listed paths, each with its target: /bin for /usr/bin.
    links: tuple[tuple[str, str], ...] = ()
    network: bool = False
    # It keeps its controlling terminal, which has to be one that nothing outside the sandbox reads.
    terminal: bool = False


def parents(path: str) -> list[str]:
    """The nearest first."""
    return [str(parent) for parent in PurePosixPath(path).parents]


def layers(policy: Policy) -> dict[str, Access]:
    """The rules that change something, each after those that it overrides."""
    rules: dict[str, Access] = {}
    rules.update(dict.fromkeys(policy.writable, "write"))
    rules.update(dict.fromkeys(policy.read_only, "read"))
    rules.update(dict.fromkeys(policy.hidden_folders, "hidden_folder"))
    rules.update(dict.fromkeys(policy.hidden_files, "hidden_file"))
    kept: dict[str, Access] = {}
    for path, access in sorted(rules.items()):
        around = next((kept[parent] for parent in parents(path) if parent in kept), "hidden_folder")
        if access != around and (access, around) != ("hidden_file", "hidden_folder"):
            kept[path] = access
    return kept


def pinned(rules: dict[str, Access]) -> dict[str, list[str]]:
    """For each writable folder, the folders in it that must keep their names, since a rule lies below them."""
    pins: dict[str, set[str]] = {}
    for path in rules:
        above = parents(path)
        nearest = next((parent for parent in above if parent in rules), None)
        if nearest and rules[nearest] == "write":
            pins.setdefault(nearest, set()).update(above[: above.index(nearest)])
    return {folder: sorted(inner, reverse=True) for folder, inner in pins.items() if inner}
