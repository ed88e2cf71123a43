"""The questions that MCP servers put to a user."""

from actors import conversations, tool_row
from actors.context import Context
from eyas.mcp.forms import McpAnswer, McpQuestion
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import Area, Done

area = Area()


class McpQuestions(Record, frozen=True):
    questions: list[McpQuestion]


@area.route("GET", "/conversations/<conversation_id>/questions", "read")
async def list_questions(context: Context, caller: Caller, conversation_id: str) -> McpQuestions:
    """What servers are waiting to hear from the user."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    return McpQuestions(tool_row.open_questions(context, conversation_id))


@area.route("POST", "/conversations/<conversation_id>/questions/<question_id>", "chat")
async def answer_question(
    context: Context, caller: Caller, conversation_id: str, question_id: str, body: McpAnswer
) -> Done:
    """Answer a server's question. The values go to that server as they are, and are not stored."""
    await conversations.seen_by(context, caller.user.id, conversation_id)
    tool_row.answer(context, caller.user.id, conversation_id, question_id, body)
    return Done()
