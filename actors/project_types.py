"""What admins can do with project types."""

from msgspec.structs import replace

from actors.context import Context
from actors.projects import checked_defaults
from eyas.agents.projects import GENERAL, Defaults, ProjectType
from eyas.board.sharing import Projects
from eyas.board.stages import DEFAULT_STAGES
from eyas.conversations.announcements import ProjectsChanged
from eyas.errors import Refusal, invalid
from eyas.record import new_id
from eyas.security.access import User


async def save(context: Context, user: User, type_id: str | None, fields: Defaults) -> ProjectType:
    """With no id, a new one."""
    changes, blank = await checked_defaults(context, user, fields), ProjectType(new_id(), "", stages=DEFAULT_STAGES)

    def apply(old: Projects) -> Projects:
        kind = replace(old.type(type_id) if type_id else blank, **changes)
        if not kind.name:
            raise invalid("name", "A project type needs a name.")
        if not kind.stages:
            raise invalid("stages", "A project type needs at least one stage.")
        return replace(old, types={**old.types, kind.id: kind})

    saved = await context.projects.change(apply)
    context.hub.publish(None, ProjectsChanged())
    return saved.types[type_id or blank.id]


async def delete(context: Context, type_id: str) -> None:
    def apply(old: Projects) -> Projects:
        if old.type(type_id).id == GENERAL.id or any(one.type_id == type_id for one in old.all.values()):
            raise Refusal(409, "project_type_in_use", "The built-in type, and one that a project has, must stay.")
        return replace(old, types={one.id: one for one in old.types.values() if one.id != type_id})

    await context.projects.change(apply)
    context.hub.publish(None, ProjectsChanged())
