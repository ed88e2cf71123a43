"""What a child run is asked for with, and what it inherits."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, field

from eyas.agents.agents import NO_TOOLS, Agent
from eyas.agents.lineage import ChildRole, Lineage
from eyas.agents.projects import Folder
from eyas.conversations.blocks import Block
from eyas.conversations.records import Conversation, Orchestration
from eyas.conversations.titles import first_words
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef
from eyas.providers.reasoning import Level
from eyas.record import new_id, timestamp
from eyas.routing.binding import Binding, effort_wish
from eyas.teams.roster import Membership
from eyas.text import one_line
from eyas.tools.tool import ToolDenied


class Brief(Struct, frozen=True, kw_only=True):
    """What is None is inherited."""

    task: str
    role: ChildRole = "specialist"
    membership: Membership | None = None
    title: str = ""
    # Known ahead, so that a folder can be prepared in its workspace.
    id: str = field(default_factory=new_id)
    agent_id: str | None = None
    prompt: str | None = None
    # No other model ever stands in for this one.
    model: ModelRef | None = None
    # The user has chosen that model, knowing that it is remote.
    may_leave_local: bool = False
    effort: Level | None = None
    orchestration: Orchestration = "auto"
    # Within the parent's folders, or within the child's own workspace.
    folders: tuple[Path, ...] | None = None
    max_steps: int | None = None
    attended: bool | None = None
    # The parent's thread up to this message comes before the task.
    history_id: str | None = None
    # Attachments of the parent's that go with the task.
    attachments: tuple[Block, ...] = ()


class Parent(Struct, frozen=True):
    conversation: Conversation
    turn_id: str
    call_id: str | None
    # What its turn really runs on, and really reaches.
    model: ModelRef
    folders: tuple[Path, ...]
    # Whose tool list it has, where that is not its own agent.
    tools_from: Agent | None = None
    place: int = 0


class Child(Struct, frozen=True):
    conversation: Conversation
    # Its agent's model is remote, so it runs on the parent's local one.
    kept_local: bool


def child_of(
    parent: Parent, brief: Brief, directory: Directory, is_local: Callable[[ModelRef], bool], workspace: Path
) -> Child:
    """Raises ToolDenied, or a Refusal for an agent or a model that is not there."""
    above = parent.conversation
    is_other = brief.agent_id not in (None, above.agent_id)
    agent = directory.agent(brief.agent_id) if brief.agent_id and is_other else None
    stays_local = is_local(parent.model) and not brief.may_leave_local
    if brief.model:
        directory.require(brief.model)
        if stays_local and not is_local(brief.model):
            raise ToolDenied("would_leave_local", "This conversation runs on a local model, and that one is remote.")
    agents_model = directory.model_of(agent) if agent and not brief.model else None
    kept_local = stays_local and agents_model is not None and not is_local(agents_model)
    # One that follows its agent could be moved to a remote model by an edit, or by falling back to the default.
    is_exact = stays_local or brief.model is not None
    model = brief.model or (agents_model if is_exact and not kept_local else None) or parent.model
    now = timestamp()
    conversation = Conversation(
        id=brief.id,
        user_id=above.user_id,
        project_id=above.project_id,
        parent_id=above.id,
        lineage=_lineage(parent, brief, agent, directory),
        agent_id=brief.agent_id,
        folders=_folders(parent.folders, brief.folders, workspace),
        source_ids=above.source_ids,
        design_ids=above.design_ids,
        skills=above.skills if brief.role == "racer" else {},
        title=one_line(brief.title)[:200] or first_words(brief.task),
        binding="inherit" if agent and not is_exact else "pinned",
        provider_id=model.provider_id,
        model_id=model.model_id,
        picked=is_exact,
        effort=brief.effort or (above.effort if brief.agent_id and not is_other else None),
        voice="external" if directory.speaks_outward(above) else above.voice,
        orchestration=brief.orchestration,
        # Its messages sort after those that it is sent of the parent's.
        last_seq=above.last_seq if brief.history_id else 0,
        created_at=now,
        updated_at=now,
    )
    return Child(conversation, kept_local)


def _lineage(parent: Parent, brief: Brief, other: Agent | None, directory: Directory) -> Lineage:
    above, line = parent.conversation, parent.conversation.lineage
    agents_above = (*(line.agents_above if line else ()), *filter(None, [above.agent_id]))
    if brief.role == "specialist" and brief.agent_id in agents_above:
        if brief.agent_id == above.agent_id:
            raise ToolDenied("delegation_to_self", "That is you. Do the work yourself, or name another agent.")
        raise ToolDenied("delegation_circle", "That agent is waiting for your answer. Do the work yourself.")
    wish = effort_wish(above, Binding(parent.model, "pinned"), directory)
    tools_from = parent.tools_from or directory.speaker_of(above)
    listed = tools_from.tools if tools_from else ()
    # A list bounds what a model can bring about. A team's members are those that a person has accepted.
    tools = listed if other is None else None if brief.role == "member" else shared_tools(listed, other.tools)
    return Lineage(
        role=brief.role,
        ancestors=(*(line.ancestors if line else ()), above.id),
        agents_above=agents_above,
        turn_id=parent.turn_id,
        call_id=parent.call_id,
        place=parent.place,
        membership=brief.membership,
        history_id=brief.history_id,
        prompt=brief.prompt,
        tools=tools,
        max_steps=brief.max_steps,
        effort=wish.level if wish else None,
    )


def shared_tools(callers: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...] | None:
    """Those on both lists, or None where the caller has all. Never empty, which would stand for all."""
    if not callers:
        return None
    return tuple(dict.fromkeys((*_on(callers, own), *_on(own, callers)))) or NO_TOOLS


def _on(listed: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    servers = tuple(name.removesuffix("*") for name in listed if name.endswith("*"))
    return [name for name in wanted if not listed or name in listed or name.startswith(servers)]


def _folders(inherited: tuple[Path, ...], wanted: tuple[Path, ...] | None, workspace: Path) -> tuple[Folder, ...]:
    for path in wanted or ():
        if ".." in path.parts or not any(map(path.is_relative_to, (*inherited, workspace))):
            raise ToolDenied("outside_folders", f"{path} is outside this conversation's folders.")
    return tuple(Folder(str(path), path.name) for path in (inherited if wanted is None else wanted))
