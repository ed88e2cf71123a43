"""The tools with which a model looks into a conversation's search sources and designs."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from actors.context import Context
from actors.scene import scene_of
from eyas.conversations.records import Conversation
from eyas.tools.tool import Intent, Output, ToolContext, tool

if TYPE_CHECKING:
    from actors.sources.references import References
    from eyas.sources.pins import Scope

_Name = Annotated[str, Meta(max_length=400, description="A source's name, if there are several")]


class SourceSearch(Struct, frozen=True):
    query: Annotated[str, Meta(min_length=1, max_length=1000, description="An identifier, or a few keywords")]
    source: _Name = ""
    path: Annotated[str, Meta(max_length=1000, description="Only files whose path holds this, such as docs/")] = ""


class SourceRead(Struct, frozen=True):
    path: Annotated[str, Meta(min_length=1, max_length=4096, description="As source_search shows it")]
    source: _Name = ""
    offset: Annotated[int, Meta(ge=1, description="The first line")] = 1
    limit: Annotated[int, Meta(ge=1, description="How many lines")] = 120


class DesignRead(Struct, frozen=True):
    design: Annotated[str, Meta(max_length=400, description="Its name or id, if several are attached")] = ""
    element: Annotated[str, Meta(max_length=400, description="Only the element with this id")] = ""
    offset: Annotated[int, Meta(ge=0, description="The first character")] = 0


@tool("files", lambda _: Intent())
async def source_search(context: ToolContext, call: SourceSearch) -> Output:
    """Search the code and documents that are indexed for this conversation. Definitions come first."""
    return Output(await _references(context).search(call.query, call.source, call.path))


@tool("files", lambda _: Intent())
async def source_read(context: ToolContext, call: SourceRead) -> Output:
    """Read lines of a file that source_search has found."""
    return Output(await _references(context).read(call.source, call.path, call.offset, call.limit))


@tool("files", lambda _: Intent())
async def design_read(context: ToolContext, call: DesignRead) -> Output:
    """Read the markup of a design that is attached to this conversation, or a part of it."""
    return Output(await _references(context).design(call.design, call.element, call.offset))


def with_sources(context: Context, conversation: Conversation) -> str | None:
    return "" if context.sources.registered.value and scope_in(context, conversation).searched else None


def naming_sources(context: Context, conversation: Conversation) -> str | None:
    """Also where all of them wait for a pin, so that the model can ask for one."""
    return scope_in(context, conversation).told() if context.sources.registered.value else None


def scope_in(context: Context, conversation: Conversation) -> "Scope":
    from eyas.sources.pins import scope_of

    project = (known := context.projects.value).all.get(conversation.project_id or "")
    of_project = known.effective(project).source_ids if project else ()
    return scope_of(context.sources.registered.value, conversation.source_ids, of_project)


def with_designs(context: Context, conversation: Conversation) -> str | None:
    return "" if conversation.design_ids else None


def _references(context: ToolContext) -> "References":
    from actors.sources.references import References

    return References(scene_of(context))
