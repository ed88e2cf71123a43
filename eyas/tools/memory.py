"""The tools with which a model looks further into the user's notes."""

from typing import Annotated

from msgspec import Meta, Struct

from eyas.tools.tool import Intent, Output, ToolContext, tool


class Search(Struct, frozen=True):
    query: Annotated[str, Meta(min_length=1, description="A few keywords, or a question.")]


class Expand(Struct, frozen=True):
    id: Annotated[str, Meta(min_length=1, description="A note's id, from the memory block or from memory_search.")]


@tool("memory", lambda _: Intent())
async def memory_search(context: ToolContext, call: Search) -> Output:
    """Search the saved notes about this user and project. With memory_expand, at most three calls per answer."""
    return Output(await context.memory.search(call.query))


@tool("memory", lambda _: Intent())
async def memory_expand(context: ToolContext, call: Expand) -> Output:
    """Read the whole of a saved note that was shown shortened."""
    return Output(await context.memory.expand(call.id))
