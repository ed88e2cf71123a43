"""Who keeps a copy of whose design when people leave a project."""

from collections.abc import Collection

from eyas.agents.projects import Project, ProjectType
from eyas.board.sharing import Projects
from eyas.conversations.records import Conversation
from eyas.designs.records import Design


def heir(
    known: Projects,
    left: Project,
    removed: Collection[str],
    holder: Conversation | Project | ProjectType,
    design: Design,
) -> str | None:
    """Who gets a copy of a design that is attached to `holder`, if that needs one."""
    if isinstance(holder, ProjectType) or any(design.id in one.design_ids for one in known.types.values()):
        return None
    place = holder if isinstance(holder, Project) else known.all.get(holder.project_id or "")
    if place and place.id == left.id:
        return left.user_id if design.user_id in removed else None
    keeper = (place or holder).user_id
    is_cut_off = keeper in removed and not any(design.user_id in one.people for one in known.of(keeper))
    return keeper if is_cut_off and design.user_id in left.people else None
