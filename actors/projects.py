"""What users can do with their projects."""

from collections.abc import Callable, Collection
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from actors import folders
from actors.context import Context
from actors.sources import pinning
from eyas.agents.projects import Defaults, Project, ProjectFields
from eyas.board.sharing import Projects
from eyas.board.stages import checked_stages
from eyas.conversations.announcements import ProjectsChanged, Resync
from eyas.conversations.signals import Stop
from eyas.errors import Refusal, invalid
from eyas.record import new_id, timestamp
from eyas.security.access import User
from eyas.store import accounts, conversations
from eyas.text import one_line


async def create(context: Context, user: User, fields: ProjectFields) -> Project:
    changes = await _checked(context, user, fields)
    blank = Project(id=new_id(), user_id=user.id, created_at=timestamp())
    return await _save(context, lambda _: replace(blank, **changes))


async def change(context: Context, user: User, project_id: str, fields: ProjectFields) -> Project:
    context.projects.value.owned(user.id, project_id)
    changes = await _checked(context, user, fields)
    return await _save(context, lambda old: replace(old.owned(user.id, project_id), **changes))


async def remove_member(context: Context, user_id: str, project_id: str, member_id: str) -> None:
    """The owner removes anyone else, and a member can leave."""

    def without(old: Projects) -> Project:
        project = (old.joined if member_id == user_id else old.owned)(user_id, project_id)
        if member_id not in project.members:
            raise Refusal(404, "member_not_found", "That user is no member, and the owner cannot leave.")
        return replace(project, members=tuple(one for one in project.members if one != member_id))

    await _save(context, without)


async def delete(context: Context, user_id: str, project_id: str) -> None:
    project = context.projects.value.owned(user_id, project_id)
    await context.projects.change(
        lambda old: replace(old, all={one.id: one for one in old.all.values() if one.id != project_id})
    )
    for person in project.people:
        context.hub.publish(person, ProjectsChanged())


async def shut_out(context: Context, user_ids: Collection[str], conversation_ids: Collection[str]) -> None:
    """They no longer see these conversations, so their turns there stop and their open approvals lapse."""
    for conversation_id in conversation_ids:
        if (turn := context.live.current(conversation_id)) and turn.request.user_id in user_ids:
            turn.address.signal(Stop())
    await context.permissions.change(lambda old: old.without_users(user_ids, conversation_ids))


async def checked_defaults(context: Context, user: User, fields: Defaults) -> dict[str, Any]:
    """By the names of the fields that they change."""

    def known_agent(agent_id: str | None) -> str | None:
        return context.directory.agent(agent_id).id if agent_id else None

    changes: dict[str, Any] = await pinning.checked(context, user.id, fields)
    if fields.name is not UNSET:
        changes["name"] = one_line(fields.name)
    if fields.description is not UNSET:
        changes["description"] = fields.description.strip()
    if fields.working_directories is not UNSET:
        changes["folders"] = await folders.checked(context, user, fields.working_directories)
    if fields.agent_id is not UNSET:
        changes["agent_id"] = known_agent(fields.agent_id)
    if fields.stages is not UNSET:
        changes["stages"] = checked_stages(fields.stages, known_agent)
    return changes


async def _checked(context: Context, user: User, fields: ProjectFields) -> dict[str, Any]:
    changes = await checked_defaults(context, user, fields)
    if fields.prompt is not UNSET:
        changes["prompt"] = fields.prompt.strip()
    if fields.type_id is not UNSET:
        changes["type_id"] = fields.type_id
    if fields.members is not UNSET:
        if not set(fields.members) <= {one.id for one in await context.store.read(accounts.users)}:
            raise invalid("members", "There is no such user.")
        changes["members"] = tuple(one for one in dict.fromkeys(fields.members) if one != user.id)
    return changes


async def _save(context: Context, edit: Callable[[Projects], Project]) -> Project:
    project: Project
    before: set[str]

    def apply(old: Projects) -> Projects:
        nonlocal project, before
        project = edit(old)
        before = set(old.all.get(project.id, project).people)
        if not project.name:
            raise invalid("name", "A project needs a name.")
        old.type(project.type_id)
        return old.with_project(project)

    await context.projects.change(apply)
    came_or_went = before.symmetric_difference(project.people)
    for person in before.union(project.people):
        context.hub.publish(person, Resync() if person in came_or_went else ProjectsChanged())
    if removed := before.difference(project.people):
        await shut_out(
            context, removed, set(await context.store.read(lambda db: conversations.in_project(db, project.id)))
        )
        from actors import designs

        await designs.copy_at_parting(context, project, removed)
    return project
