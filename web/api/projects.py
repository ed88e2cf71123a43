"""Projects, their members and their types."""

from collections.abc import Mapping

from actors import project_types, projects
from actors.context import Context
from eyas.agents.projects import Defaults, Folder, Project, ProjectFields, ProjectType
from eyas.board.stages import Stage
from eyas.record import Record
from eyas.security.access import Caller, Role
from eyas.store import accounts
from web.routes import LARGE_BODY, Area, Done

area = Area()

ONE = "/projects/<project_id>"


class Person(Record, frozen=True):
    id: str
    username: str
    role: Role


class People(Record, frozen=True):
    people: list[Person]


class Inheritable(Record, frozen=True):
    working_directories: tuple[Folder, ...]
    agent_id: str | None
    stages: tuple[Stage, ...]
    source_ids: tuple[str, ...]
    design_ids: tuple[str, ...]


class ProjectTypeView(Inheritable, frozen=True):
    id: str
    name: str
    description: str


class ProjectView(ProjectTypeView, frozen=True):
    """Its folders, agent, stages, sources and designs are those that apply, be they its type's."""

    prompt: str
    type_id: str
    type_name: str
    owner_id: str
    # The owner comes first.
    members: list[Person]
    # What it sets itself.
    own: Inheritable


class ProjectList(Record, frozen=True):
    projects: list[ProjectView]


class ProjectTypes(Record, frozen=True):
    types: list[ProjectTypeView]


@area.route("GET", "/projects", "read")
async def list_projects(context: Context, caller: Caller) -> ProjectList:
    """The projects that one owns or is a member of."""
    people = await _people(context) if context.projects.value.of(caller.user.id) else {}
    return ProjectList([_view(context, one, people) for one in context.projects.value.of(caller.user.id)])


@area.route("POST", "/projects", "chat", status=201, body_limit=LARGE_BODY)
async def create_project(context: Context, caller: Caller, body: ProjectFields) -> ProjectView:
    """Add a project. Where it names no folders, agent or stages, it has its type's."""
    return _view(context, await projects.create(context, caller.user, body), await _people(context))


@area.route("GET", ONE, "read")
async def get_project(context: Context, caller: Caller, project_id: str) -> ProjectView:
    """One project."""
    return _view(context, context.projects.value.joined(caller.user.id, project_id), await _people(context))


@area.route("PATCH", ONE, "chat", body_limit=LARGE_BODY)
async def change_project(context: Context, caller: Caller, project_id: str, body: ProjectFields) -> ProjectView:
    """Change a project, as its owner. Conversations that exist keep their folders and agent."""
    return _view(context, await projects.change(context, caller.user, project_id, body), await _people(context))


@area.route("DELETE", ONE, "chat")
async def delete_project(context: Context, caller: Caller, project_id: str) -> Done:
    """Delete a project that has no conversations, with its notes."""
    await projects.delete(context, caller.user.id, project_id)
    return Done()


@area.route("DELETE", f"{ONE}/members/<user_id>", "chat")
async def remove_project_member(context: Context, caller: Caller, project_id: str, user_id: str) -> Done:
    """Remove a member, or leave. Their conversations stay with the project."""
    await projects.remove_member(context, caller.user.id, project_id, user_id)
    return Done()


@area.route("GET", "/people", "chat")
async def list_people(context: Context) -> People:
    """Who can be made a member of a project."""
    users = await context.store.read(accounts.users)
    return People([Person(user.id, user.username, user.role) for user in users if not user.disabled])


@area.route("GET", "/project-types", "read")
async def list_project_types(context: Context) -> ProjectTypes:
    """The types, the built-in one first."""
    return ProjectTypes([_type_view(one) for one in context.projects.value.types.values()])


@area.route("POST", "/project-types", "admin", status=201)
async def create_project_type(context: Context, caller: Caller, body: Defaults) -> ProjectTypeView:
    """Add a type. Without stages, it gets the usual ones."""
    return _type_view(await project_types.save(context, caller.user, None, body))


@area.route("PATCH", "/project-types/<type_id>", "admin")
async def change_project_type(context: Context, caller: Caller, type_id: str, body: Defaults) -> ProjectTypeView:
    """Change a type, and with it what its projects inherit."""
    return _type_view(await project_types.save(context, caller.user, type_id, body))


@area.route("DELETE", "/project-types/<type_id>", "admin")
async def delete_project_type(context: Context, type_id: str) -> Done:
    """Delete a type that no project has."""
    await project_types.delete(context, type_id)
    return Done()


async def _people(context: Context) -> dict[str, Person]:
    return {user.id: Person(user.id, user.username, user.role) for user in await context.store.read(accounts.users)}


def _type_view(kind: ProjectType) -> ProjectTypeView:
    return ProjectTypeView(
        kind.folders, kind.agent_id, kind.stages, kind.source_ids, kind.design_ids, kind.id, kind.name, kind.description
    )


def _view(context: Context, project: Project, people: Mapping[str, Person]) -> ProjectView:
    known = context.projects.value
    effective = known.effective(project)
    return ProjectView(
        id=project.id,
        name=project.name,
        description=project.description,
        prompt=project.prompt,
        type_id=project.type_id,
        type_name=known.type(project.type_id).name,
        owner_id=project.user_id,
        members=[people[one] for one in project.people if one in people],
        working_directories=effective.folders,
        agent_id=effective.agent_id,
        stages=effective.stages,
        source_ids=effective.source_ids,
        design_ids=effective.design_ids,
        own=Inheritable(project.folders, project.agent_id, project.stages, project.source_ids, project.design_ids),
    )
