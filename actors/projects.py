"""What users can do with their projects."""

from msgspec import UNSET
from msgspec.structs import replace

from actors import folders
from actors.context import Context
from eyas.agents.projects import Project, ProjectFields
from eyas.conversations.titles import one_line
from eyas.errors import Refusal, invalid
from eyas.record import new_id, timestamp
from eyas.security.access import User
from eyas.store import projects as table
from eyas.store.storage import Db


async def create(context: Context, user: User, fields: ProjectFields) -> Project:
    project = await _edited(context, user, Project(new_id(), user.id, "", (), None, timestamp()), fields)
    await context.store.write(lambda db: table.insert(db, project))
    return project


async def change(context: Context, user: User, project_id: str, fields: ProjectFields) -> Project:
    project = await _edited(context, user, await owned(context, user.id, project_id), fields)
    await context.store.write(lambda db: table.update(db, project))
    return project


async def owned(context: Context, user_id: str, project_id: str) -> Project:
    return await context.store.read(lambda db: table.owned(db, user_id, project_id))


async def delete(context: Context, user_id: str, project_id: str) -> None:
    def job(db: Db) -> None:
        table.owned(db, user_id, project_id)
        if count := table.conversation_count(db, project_id):
            raise Refusal(409, "project_in_use", f"Move or delete its {count} conversations first.", count=count)
        table.delete(db, project_id)

    await context.store.write(job)


async def _edited(context: Context, user: User, project: Project, fields: ProjectFields) -> Project:
    if not (name := project.name if fields.name is UNSET else one_line(fields.name)):
        raise invalid("name", "A project needs a name.")
    if fields.working_directories is not UNSET:
        project = replace(project, folders=await folders.checked(context, user, fields.working_directories))
    if fields.agent_id is not UNSET:
        project = replace(project, agent_id=context.directory.agent(fields.agent_id).id if fields.agent_id else None)
    return replace(project, name=name)
