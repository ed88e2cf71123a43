"""What the hub tells open pages, beside the frames of the turns that they watch."""

from typing import TypeAlias

from eyas.conversations.views import ConversationSummary, MessageView
from eyas.record import Record


class ConversationChanged(Record, frozen=True, tag="conversation"):
    conversation: ConversationSummary


class ConversationDeleted(Record, frozen=True, tag="conversationDeleted"):
    conversation_id: str


class MessageAccepted(Record, frozen=True, tag="message"):
    conversation_id: str
    message: MessageView


class RunTreeChanged(Record, frozen=True, tag="runTree"):
    """Something has happened in the work that this conversation's turn has delegated."""

    conversation_id: str


class ThreadChanged(Record, frozen=True, tag="thread"):
    """Other than at its end: another branch is shown, the queue has changed, or file edits were undone."""

    conversation_id: str


class RailChanged(Record, frozen=True, tag="rail"):
    """A note or an activity has come, changed or gone."""

    conversation_id: str


class ProjectsChanged(Record, frozen=True, tag="projects"):
    """A project or a project type has come, changed or gone."""


class QuestionAsked(Record, frozen=True, tag="question"):
    """A running tool waits for this user to fill in a form."""

    conversation: ConversationSummary


class ProvidersChanged(Record, frozen=True, tag="providers"):
    pass


class PermissionsChanged(Record, frozen=True, tag="permissions"):
    """An approval or a standing rule has come, been decided or gone."""


class McpChanged(Record, frozen=True, tag="mcp"):
    """An MCP server, its state or its tools have changed."""


class SkillsChanged(Record, frozen=True, tag="skills"):
    """A skill has been added, changed, switched or deleted."""


class SourcesChanged(Record, frozen=True, tag="sources"):
    """A search source has come, gone or been renamed, or its indexing has moved on."""


class DesignsChanged(Record, frozen=True, tag="designs"):
    pass


class ImportChanged(Record, frozen=True, tag="import"):
    """This user's import has begun, moved on or ended."""


class RoutinesChanged(Record, frozen=True, tag="routines"):
    """One of this user's routines, or one of their runs, has changed."""


class Resync(Record, frozen=True, tag="resync"):
    """Announcements may have been missed: load again whatever is shown."""


Announcement: TypeAlias = (
    ConversationChanged
    | ConversationDeleted
    | MessageAccepted
    | QuestionAsked
    | ThreadChanged
    | RunTreeChanged
    | RailChanged
    | ProjectsChanged
    | ProvidersChanged
    | PermissionsChanged
    | McpChanged
    | SkillsChanged
    | SourcesChanged
    | DesignsChanged
    | ImportChanged
    | RoutinesChanged
    | Resync
)
