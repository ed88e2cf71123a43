"""A project gives its conversations their people, stages and prompt, and the folders and agent they start with."""

from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, UnsetType

from eyas.board.stages import DEFAULT_STAGES, Stage, StageList
from eyas.record import Record
from eyas.sources.records import Ids

PathText = Annotated[str, Meta(max_length=4096)]


class Folder(Record, frozen=True):
    path: PathText
    # It defaults to the name on disk, and the limit holds when it is read back too.
    name: Annotated[str, Meta(max_length=255)] = ""


FolderList: TypeAlias = Annotated[list[PathText | Folder], Meta(max_length=50)]


class ProjectType(Record, frozen=True):
    """What its projects have, unless they set their own."""

    id: str
    name: str
    description: str = ""
    folders: tuple[Folder, ...] = ()
    agent_id: str | None = None
    stages: tuple[Stage, ...] = ()
    source_ids: tuple[str, ...] = ()
    design_ids: tuple[str, ...] = ()


GENERAL = ProjectType("general", "General", stages=DEFAULT_STAGES)


class Project(Record, frozen=True, kw_only=True):
    id: str
    # Its owner.
    user_id: str
    name: str = ""
    description: str = ""
    prompt: str = ""
    type_id: str = GENERAL.id
    folders: tuple[Folder, ...] = ()
    agent_id: str | None = None
    stages: tuple[Stage, ...] = ()
    source_ids: tuple[str, ...] = ()
    design_ids: tuple[str, ...] = ()
    # The ids of the other users who are in it.
    members: tuple[str, ...] = ()
    created_at: str

    @property
    def people(self) -> tuple[str, ...]:
        return (self.user_id, *self.members)


class Defaults(Record, frozen=True):
    """What both a project and a type are given."""

    name: Annotated[str, Meta(max_length=200)] | UnsetType = UNSET
    description: Annotated[str, Meta(max_length=2000)] | UnsetType = UNSET
    working_directories: FolderList | UnsetType = UNSET
    agent_id: str | UnsetType | None = UNSET
    stages: StageList | UnsetType = UNSET
    source_ids: Ids | UnsetType = UNSET
    design_ids: Ids | UnsetType = UNSET


class ProjectFields(Defaults, frozen=True):
    prompt: Annotated[str, Meta(max_length=100_000)] | UnsetType = UNSET
    type_id: str | UnsetType = UNSET
    # Users' ids. The owner is always in it.
    members: Annotated[list[str], Meta(max_length=1000)] | UnsetType = UNSET
