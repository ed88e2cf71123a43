"""Projects."""

from actors import projects
from actors.context import Context
from eyas.agents.projects import Folder, Project, ProjectFields
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import projects as table
from web.routes import Area, Done

area = Area()


class ProjectView(Record, frozen=True):
    id: str
    name: str
    working_directories: tuple[Folder, ...]
    agent_id: str | None


class Projects(Record, frozen=True):
    projects: list[ProjectView]


@area.route("GET", "/projects", "read")
async def list_projects(context: Context, caller: Caller) -> Projects:
    """One's own projects."""
    return Projects([_view(one) for one in await context.store.read(lambda db: table.of_user(db, caller.user.id))])


@area.route("POST", "/projects", "chat", status=201)
async def create_project(context: Context, caller: Caller, body: ProjectFields) -> ProjectView:
    """Add a project. Its new conversations start with its folders and its agent."""
    return _view(await projects.create(context, caller.user, body))


@area.route("PATCH", "/projects/<project_id>", "chat")
async def change_project(context: Context, caller: Caller, project_id: str, body: ProjectFields) -> ProjectView:
    """Change a project. Conversations that exist keep their folders."""
    return _view(await projects.change(context, caller.user, project_id, body))


@area.route("DELETE", "/projects/<project_id>", "chat")
async def delete_project(context: Context, caller: Caller, project_id: str) -> Done:
    """Delete a project that has no conversations, with its notes."""
    await projects.delete(context, caller.user.id, project_id)
    return Done()


def _view(project: Project) -> ProjectView:
    return ProjectView(project.id, project.name, project.folders, project.agent_id)
