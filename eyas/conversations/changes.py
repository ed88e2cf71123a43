"""What a user can do to a conversation, as pure steps from one record to the next."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from eyas.conversations.attachments import as_block
from eyas.conversations.blocks import Block, Text
from eyas.conversations.outcome import TurnMeta
from eyas.conversations.records import Attachment, BindingMode, Conversation, Message, TurnRequest
from eyas.conversations.titles import first_words, one_line
from eyas.errors import Refusal, invalid, not_found, too_large
from eyas.providers.directory import Directory
from eyas.providers.models import ModelRef
from eyas.record import Record, new_id, timestamp
from eyas.routing import effort
from eyas.routing.binding import Binding, require_effort_offered
from eyas.routing.effort import Effort

MAX_MESSAGE_BYTES = 2 * 2**20

Title = Annotated[str, Meta(max_length=500)]


class NewConversation(Record, frozen=True):
    title: Title | UnsetType | None = UNSET
    provider_id: str | UnsetType | None = UNSET
    model_id: str | UnsetType | None = UNSET
    model_binding: BindingMode | UnsetType = UNSET
    effort: Effort | UnsetType | None = UNSET
    project_id: str | UnsetType | None = UNSET
    agent_id: str | UnsetType | None = UNSET


class ConversationPatch(Record, frozen=True):
    title: Title | UnsetType = UNSET
    status: Literal["idle", "archived"] | UnsetType = UNSET
    provider_id: str | UnsetType = UNSET
    model_id: str | UnsetType = UNSET
    model_binding: BindingMode | UnsetType = UNSET
    effort: Effort | UnsetType | None = UNSET


class NewMessage(Record, frozen=True):
    content: str
    attachment_ids: Annotated[list[str], Meta(max_length=100)] | UnsetType = UNSET
    provider: str | UnsetType = UNSET
    model: str | UnsetType = UNSET
    # Replace what the privacy policy blocks with placeholders, instead of refusing the message.
    privacy: Literal["mask"] | UnsetType = UNSET

    def check(self) -> TurnRequest:
        if len(self.content.encode()) > MAX_MESSAGE_BYTES:
            raise too_large("content", MAX_MESSAGE_BYTES)
        if not self.content.strip() and not self.attachment_ids:
            raise invalid("content", "A message needs text or an attachment.")
        return TurnRequest(_pair(self.provider, self.model, "provider", "model"))


def create(user_id: str, wanted: NewConversation, directory: Directory) -> Conversation:
    if wanted.project_id:
        raise not_found("project")
    if wanted.agent_id:
        raise not_found("agent")
    now = timestamp()
    conversation = Conversation(
        id=new_id(),
        user_id=user_id,
        title=one_line(wanted.title or ""),
        binding=_binding_mode(wanted.model_binding or "pinned"),
        effort=effort.stored(wanted.effort or None),
        created_at=now,
        updated_at=now,
    )
    # A pair that cannot answer is not stored, and the first message fixes the default instead.
    model = ModelRef(wanted.provider_id or "", wanted.model_id or "")
    if directory.usable(model):
        conversation = _pinned(conversation, model, picked=True)
    if conversation.effort:
        require_effort_offered(conversation, directory)
    return conversation


def patch(conversation: Conversation, change: ConversationPatch, directory: Directory) -> Conversation:
    if model := _pair(change.provider_id, change.model_id, "providerId", "modelId"):
        directory.require(model)
        conversation = replace(_pinned(conversation, model, picked=True), binding="pinned")
    if change.model_binding is not UNSET:
        conversation = replace(conversation, binding=_binding_mode(change.model_binding))
    if change.effort is not UNSET:
        conversation = replace(conversation, effort=effort.stored(change.effort))
        require_effort_offered(conversation, directory)
    if change.title is not UNSET:
        if not (title := one_line(change.title)):
            raise invalid("title", "A title cannot be empty.")
        conversation = replace(conversation, title=title)
    if change.status is not UNSET:
        conversation = replace(conversation, archived=change.status == "archived")
    return conversation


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
    conversation, reply = _append(conversation, "assistant")
    meta = TurnMeta(provider=binding.model.provider_id, model=binding.model.model_id)
    return conversation, replace(reply, state="queued" if queued else "running", request=request, meta=meta)


def resumed_request(last: Message | None) -> TurnRequest:
    if last and last.state == "done" and last.meta and last.meta.outcome in ("interrupted", "failed", "stopped"):
        return last.request or TurnRequest()
    raise Refusal(409, "nothing_to_resume", "The last turn was not interrupted, stopped or failed.")


def file_name(sent: str | None) -> str:
    """Only ever shown: on disk, a file goes by its id."""
    return one_line((sent or "").replace("\\", "/").rpartition("/")[2])[-200:] or "file"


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


def _pair(provider: str | UnsetType, model: str | UnsetType, *names: str) -> ModelRef | None:
    if provider is UNSET and model is UNSET:
        return None
    if provider is UNSET or model is UNSET:
        raise invalid(names[provider is not UNSET], f"Send {' and '.join(names)} together.")
    return ModelRef(provider, model)


def _binding_mode(mode: BindingMode) -> BindingMode:
    if mode == "inherit":
        raise Refusal(400, "binding_inherit_needs_agent", "Only a colleague's conversation can inherit a model.")
    return mode
