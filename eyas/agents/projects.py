"""A project gives its conversations their folders and agent to start with, and a memory of their own."""

from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, UnsetType

from eyas.record import Record

PathText = Annotated[str, Meta(max_length=4096)]


class Folder(Record, frozen=True):
    path: PathText
    name: Annotated[str, Meta(max_length=200)] = ""


FolderList: TypeAlias = Annotated[list[PathText | Folder], Meta(max_length=50)]


class Project(Record, frozen=True):
    id: str
    user_id: str
    name: str
    folders: tuple[Folder, ...]
    agent_id: str | None
    created_at: str


class ProjectFields(Record, frozen=True):
    name: Annotated[str, Meta(max_length=200)] | UnsetType = UNSET
    working_directories: FolderList | UnsetType = UNSET
    agent_id: str | UnsetType | None = UNSET
