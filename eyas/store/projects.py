"""Projects and their types."""

from eyas.agents.projects import GENERAL, Project, ProjectType
from eyas.board.sharing import Projects
from eyas.errors import Refusal
from eyas.store import conversations, notes, sharing
from eyas.store.rows import Table
from eyas.store.storage import Db

_projects = Table("projects", Project, json=("folders", "source_ids", "design_ids", "stages", "members"))
_types = Table("project_types", ProjectType, json=("folders", "source_ids", "design_ids", "stages"))


def load(db: Db) -> Projects:
    types = {one.id: one for one in (GENERAL, *_types.select(db, "ORDER BY id"))}
    return Projects({one.id: one for one in _projects.select(db, "")}, types)


def save(db: Db, old: Projects, new: Projects) -> None:
    _types.mirror(db, old.types, new.types)
    for project_id in old.all.keys() - new.all.keys():
        _delete(db, project_id)
    for project in new.all.values():
        if (before := old.all.get(project.id)) is None:
            _projects.insert(db, project)
        elif project is not before:
            if project.members and not before.members:
                sharing.open_up(db, conversations.in_project(db, project.id))
            _projects.update(db, project, [name for name in Project.__struct_fields__ if name != "id"])


def _delete(db: Db, project_id: str) -> None:
    if count := len(conversations.in_project(db, project_id)):
        raise Refusal(409, "project_in_use", f"Move or delete its {count} conversations first.", count=count)
    notes.delete_project(db, project_id)
    db.execute("DELETE FROM projects WHERE id = ?", (project_id,))
