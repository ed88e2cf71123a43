"""Projects."""

from eyas.agents.projects import Project
from eyas.errors import not_found
from eyas.store import notes
from eyas.store.rows import Table
from eyas.store.storage import Db

_projects = Table("projects", Project, json=("folders",))

insert = _projects.insert


def update(db: Db, project: Project) -> None:
    _projects.update(db, project, ("name", "folders", "agent_id"))


def of_user(db: Db, user_id: str) -> list[Project]:
    return _projects.select(db, "WHERE user_id = ? ORDER BY casefold(name)", (user_id,))


def owned(db: Db, user_id: str, project_id: str) -> Project:
    if (project := _projects.first(db, "WHERE id = ? AND user_id = ?", (project_id, user_id))) is None:
        raise not_found("project")
    return project


def conversation_count(db: Db, project_id: str) -> int:
    count: int = db.execute("SELECT count(*) FROM conversations WHERE project_id = ?", (project_id,)).fetchone()[0]
    return count


def delete(db: Db, project_id: str) -> None:
    notes.delete_project(db, project_id)
    db.execute("DELETE FROM projects WHERE id = ?", (project_id,))
