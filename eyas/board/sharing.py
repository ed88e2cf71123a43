"""All projects and their types, and with them the rule of who may see a conversation.

`eyas.store.conversations.visible_to` is the same rule for SQL.
"""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct, field
from msgspec.structs import replace

from eyas.agents.projects import GENERAL, Project, ProjectType
from eyas.board.stages import Stage, stage_of
from eyas.errors import Refusal, not_found


class Placed(Protocol):
    """A conversation, as far as the rule needs it."""

    @property
    def user_id(self) -> str: ...
    @property
    def project_id(self) -> str | None: ...


class Staged(Placed, Protocol):
    @property
    def stage_id(self) -> str | None: ...


class Projects(Struct, frozen=True):
    all: Mapping[str, Project] = field(default_factory=dict)
    types: Mapping[str, ProjectType] = field(default_factory=lambda: {GENERAL.id: GENERAL})

    def people(self, conversation: Placed) -> tuple[str, ...]:
        """Who may see it and, unless they are guests, work in it: its project's people, or else its creator."""
        if conversation.project_id is None:
            return (conversation.user_id,)
        project = self.all.get(conversation.project_id)
        return project.people if project else ()

    def is_shared(self, project_id: str | None) -> bool:
        project = self.all.get(project_id or "")
        return bool(project and project.members)

    def require_may_delete(self, user_id: str, conversation: Placed) -> None:
        project = self.all.get(conversation.project_id or "")
        if user_id not in (conversation.user_id, project and project.user_id):
            raise Refusal(403, "not_yours_to_delete", "Only its creator or the project's owner can delete it.")

    def joined(self, user_id: str, project_id: str) -> Project:
        """To anyone who is not in it, a project does not exist."""
        project = self.all.get(project_id)
        if project is None or user_id not in project.people:
            raise not_found("project")
        return project

    def owned(self, user_id: str, project_id: str) -> Project:
        if (project := self.joined(user_id, project_id)).user_id != user_id:
            raise Refusal(403, "not_project_owner", "Only the project's owner can change it.")
        return project

    def of(self, user_id: str) -> list[Project]:
        return sorted((one for one in self.all.values() if user_id in one.people), key=lambda one: one.name.casefold())

    def type(self, type_id: str) -> ProjectType:
        if type_id not in self.types:
            raise not_found("project_type")
        return self.types[type_id]

    def effective(self, project: Project) -> Project:
        """With its type's settings wherever it has none of its own."""
        kind = self.types[project.type_id]
        return replace(project, **{name: getattr(project, name) or getattr(kind, name) for name in INHERITED})

    def starting_from(self, user_id: str, project_id: str | None) -> Project | None:
        """The settings of a conversation that this user starts in that project, or moves there."""
        return self.effective(self.joined(user_id, project_id)) if project_id else None

    def stages(self, project_id: str | None) -> tuple[Stage, ...]:
        """Outside any project, those of the built-in type."""
        project = self.all.get(project_id or "")
        return self.effective(project).stages if project else self.types[GENERAL.id].stages

    def stage(self, card: Staged) -> Stage:
        return stage_of(self.stages(card.project_id), card.stage_id)

    def default_agent_id(self, project_id: str | None) -> str | None:
        project = self.all.get(project_id or "")
        return self.effective(project).agent_id if project else None

    def with_project(self, project: Project) -> "Projects":
        return replace(self, all={**self.all, project.id: project})


INHERITED = ("folders", "agent_id", "stages", "source_ids", "design_ids")
