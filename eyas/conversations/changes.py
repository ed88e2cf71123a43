"""What a user can do to a conversation, as pure steps from one record to the next."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import replace

from eyas.agents.projects import Folder, FolderList, Project
from eyas.board import order
from eyas.board.sharing import Projects
from eyas.conversations.attachments import as_block
from eyas.conversations.blocks import Block, Text
from eyas.conversations.fields import Fields, with_fields
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import Attachment, BindingMode, Conversation, Message, TurnRequest, is_cut_short
from eyas.conversations.titles import first_words
from eyas.errors import Refusal, invalid, too_large
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef
from eyas.record import Record, new_id, timestamp
from eyas.routing import effort
from eyas.routing.binding import Binding, require_effort_offered
from eyas.routing.effort import Effort
from eyas.sources.records import Ids
from eyas.text import one_line

MAX_MESSAGE_BYTES = 2 * 2**20

Title = Annotated[str, Meta(max_length=500)]


class _Settings(Fields, frozen=True):
    model_binding: BindingMode | UnsetType = UNSET
    effort: Effort | UnsetType | None = UNSET
    project_id: str | UnsetType | None = UNSET
    agent_id: str | UnsetType | None = UNSET
    working_directories: FolderList | UnsetType = UNSET
    source_ids: Ids | UnsetType = UNSET
    design_ids: Ids | UnsetType = UNSET


class NewConversation(_Settings, frozen=True):
    title: Title | UnsetType | None = UNSET
    provider_id: str | UnsetType | None = UNSET
    model_id: str | UnsetType | None = UNSET


class ConversationPatch(_Settings, frozen=True):
    title: Title | UnsetType = UNSET
    status: Literal["idle", "archived"] | UnsetType = UNSET
    provider_id: str | UnsetType = UNSET
    model_id: str | UnsetType = UNSET


class Looked(Struct, frozen=True):
    """What a request's project and folders have turned out to be, where it names any."""

    project: Project | None = None
    folders: tuple[Folder, ...] | None = None
    projects: Projects = field(default_factory=Projects)
    # Where in its column a card was dropped.
    position: str | None = None
    # Its sources and designs, by their fields' names.
    pins: dict[str, tuple[str, ...]] = {}


class NewMessage(Record, frozen=True):
    content: str
    attachment_ids: Annotated[list[str], Meta(max_length=100)] | UnsetType = UNSET
    provider: str | UnsetType = UNSET
    model: str | UnsetType = UNSET
    # Replace what the privacy policy blocks with placeholders, instead of refusing the message.
    privacy: Literal["mask"] | UnsetType = UNSET

    # Sent during a turn, it reaches the model before its next call.
    steer: bool | UnsetType = UNSET
    # Sent again with the same key, it is stored once.
    idempotency_key: Annotated[str, Meta(min_length=1, max_length=200)] | UnsetType = UNSET
    # False where nobody is there to be asked: the autonomy ladder then applies, and no standing rule does.
    attended: bool | UnsetType = UNSET
    # Write a plan, and wait for its approval before any tool runs.
    plan_first: bool | UnsetType = UNSET
    # False for a client that cannot show a skill's card.
    propose_skills: bool | UnsetType = UNSET

    def check(self) -> TurnRequest:
        if len(self.content.encode()) > MAX_MESSAGE_BYTES:
            raise too_large("content", MAX_MESSAGE_BYTES)
        if not self.content.strip() and not self.attachment_ids:
            raise invalid("content", "A message needs text or an attachment.")
        return TurnRequest(
            model_named(self.provider, self.model, "provider", "model"),
            attended=self.attended is not False,
            plan=self.plan_first is True,
            propose_skills=self.propose_skills is not False,
        )


def create(user_id: str, wanted: NewConversation, looked: Looked, directory: Directory) -> Conversation:
    now = timestamp()
    blank = Conversation(
        id=new_id(), user_id=user_id, title=one_line(wanted.title or ""), created_at=now, updated_at=now
    )
    # A pair that cannot answer is not stored, and the first message fixes the default instead.
    model = directory.row_for(ModelRef(wanted.provider_id or "", wanted.model_id or ""))
    looked = replace(looked, folders=looked.folders or None)
    blank = replace(blank, design_ids=looked.project.design_ids if looked.project else ())
    return _set(blank, wanted, looked, model if directory.usable(model) else None, directory)


def patch(conversation: Conversation, change: ConversationPatch, looked: Looked, directory: Directory) -> Conversation:
    if model := model_named(change.provider_id, change.model_id, "providerId", "modelId"):
        directory.require(model := directory.row_for(model))
    conversation = _set(conversation, change, looked, model, directory)
    if change.title is not UNSET:
        if not (title := one_line(change.title)):
            raise invalid("title", "A title cannot be empty.")
        conversation = replace(conversation, title=title)
    if change.status is not UNSET:
        conversation = replace(conversation, archived=change.status == "archived")
    return conversation


def _set(
    conversation: Conversation, wanted: _Settings, looked: Looked, model: ModelRef | None, directory: Directory
) -> Conversation:
    agent_id = conversation.agent_id
    if wanted.project_id is not UNSET and (wanted.project_id or None) != conversation.project_id:
        project = looked.project
        conversation = replace(
            conversation, project_id=wanted.project_id or None, folders=project.folders if project else ()
        )
        conversation = replace(conversation, source_ids=project.source_ids if project else ())
        people = looked.projects.people(conversation)
        assignees = tuple(one for one in conversation.assignees if one in people)
        conversation = replace(conversation, stage_id=None, position=order.top(), assignees=assignees)
        if project and project.agent_id and conversation.head_id is None:
            agent_id = project.agent_id
    if wanted.agent_id is not UNSET and (wanted.agent_id or None) != agent_id:
        agent_id = directory.colleague(wanted.agent_id).id if wanted.agent_id else None
    if agent_id != conversation.agent_id:
        if conversation.head_id is not None:
            raise Refusal(409, "agent_locked", "The agent cannot be changed after the first message.")
        follows = "inherit" if agent_id and not conversation.picked else "pinned"
        conversation = replace(
            conversation, agent_id=agent_id, binding="auto" if conversation.binding == "auto" else follows
        )
    if looked.folders is not None:
        conversation = replace(conversation, folders=looked.folders)
    if model is not None:
        conversation = replace(_pinned(conversation, model, picked=True), binding="pinned")
    if wanted.model_binding is not UNSET:
        if wanted.model_binding == "inherit" and conversation.agent_id is None:
            raise Refusal(400, "binding_inherit_needs_agent", "Only an agent's conversation can inherit a model.")
        conversation = replace(conversation, binding=wanted.model_binding)
    if wanted.effort is not UNSET:
        conversation = replace(conversation, effort=effort.stored(wanted.effort))
        require_effort_offered(conversation, directory)
    stages, people = looked.projects.stages(conversation.project_id), looked.projects.people(conversation)
    conversation = with_fields(conversation, wanted, stages, people)
    return replace(conversation, position=looked.position or conversation.position, **looked.pins)


def ask(conversation: Conversation, content: str, attachments: list[Attachment]) -> tuple[Conversation, Message]:
    blocks: list[Block] = [as_block(attachment) for attachment in attachments]
    if content:
        blocks.append(Text(content))
    title = conversation.title or first_words(content) or first_words(attachments[0].name if attachments else "")
    conversation, question = _append(replace(conversation, title=title), "user")
    return conversation, replace(question, blocks=tuple(blocks))


def open_reply(
    conversation: Conversation, request: TurnRequest, binding: Binding, *, queued: bool
) -> tuple[Conversation, Message]:
    if conversation.model is None and binding.reason == "default":
        conversation = _pinned(conversation, binding.model, picked=False)
    conversation, reply = _append(
        replace(conversation, has_raced=True) if request.roster else conversation, "assistant"
    )
    meta = TurnMeta(provider=binding.model.provider_id, model=binding.model.model_id)
    return conversation, replace(
        reply, state="queued" if queued else "running", request=replace(request, queued=queued, steers=False), meta=meta
    )


def resumed_request(last: Message | None) -> TurnRequest:
    if last and last.state == "done" and is_cut_short(last):
        return last.request or TurnRequest()
    raise Refusal(409, "nothing_to_resume", "The last turn was not interrupted, stopped or failed.")


def _append(conversation: Conversation, role: Literal["user", "assistant"]) -> tuple[Conversation, Message]:
    now = timestamp()
    message = Message(
        id=new_id(),
        conversation_id=conversation.id,
        parent_id=conversation.head_id,
        seq=conversation.last_seq + 1,
        role=role,
        created_at=now,
    )
    return replace(conversation, head_id=message.id, last_seq=message.seq, archived=False, updated_at=now), message


def _pinned(conversation: Conversation, model: ModelRef, *, picked: bool) -> Conversation:
    return replace(conversation, provider_id=model.provider_id, model_id=model.model_id, picked=picked)


def model_named(provider: str | UnsetType, model: str | UnsetType, *names: str) -> ModelRef | None:
    if provider is UNSET and model is UNSET:
        return None
    if provider is UNSET or model is UNSET:
        raise invalid(names[provider is not UNSET], f"Send {' and '.join(names)} together.")
    return ModelRef(provider, model)
