"""What a running call can do to its row in the chat: show progress, ask the user, and keep images."""

import io

import msgspec
import trio

from actors.attachments import attach
from actors.context import Context
from actors.listeners import Recorder
from actors.live import LiveTurn
from actors.runtime import Reply
from eyas.board.senders import require_sender
from eyas.conversations.announcements import QuestionAsked
from eyas.conversations.attachments import IMAGE_TYPES
from eyas.conversations.blocks import Image, ToolCall
from eyas.conversations.documents import media_type
from eyas.errors import not_found
from eyas.mcp import forms
from eyas.mcp.forms import McpAnswer, McpField, McpQuestion
from eyas.record import new_id
from eyas.store import conversations

# Below the turn's default limit for a silent tool, so that the call goes on without an answer.
ANSWER_TIMEOUT = 900.0


class ToolRow:
    def __init__(self, context: Context, turn: LiveTurn, call: ToolCall) -> None:
        self._context, self._turn, self._call = context, turn, call
        self.conversation_id = turn.conversation_id

    def progress(self, done: float, total: float | None, message: str | None) -> None:
        values = {"progress": done, "total": total, "message": message and message[:300]}
        Recorder(self._turn).progress({"code": "tool_progress", "callId": self._call.id, **values})

    async def ask(self, server: str, message: str, fields: list[McpField]) -> McpAnswer:
        """Both notices are stored, so a page that opens later finds the form, or finds it closed."""
        answer = McpAnswer("cancel")
        if not self._turn.request.attended:
            return answer
        question, reply = McpQuestion(new_id(), self._call.id, server, message[:4000], fields), Reply[McpAnswer]()
        # A child's question is also put in the conversations that wait for it.
        turns = [self._turn]
        while above := turns[-1].above:
            turns.append(above.turn)
        try:
            self._turn.heard_at = trio.current_time()
            for turn in turns:
                self._context.mcp.questions[turn.conversation_id, question.id] = question, reply
                Recorder(turn).note({"code": "mcp_question", **msgspec.to_builtins(question)})
            await self._announce_question(turns[-1].conversation_id)
            with trio.move_on_after(ANSWER_TIMEOUT):
                answer = await reply.wait()
        finally:
            self._turn.heard_at = trio.current_time()
            for turn in turns:
                del self._context.mcp.questions[turn.conversation_id, question.id]
                Recorder(turn).note({"code": "mcp_question_closed", "id": question.id, "action": answer.action})
        return answer

    async def _announce_question(self, conversation_id: str) -> None:
        """The notice reaches only pages that have the conversation open."""
        context = self._context
        if conversation := await context.store.read(lambda db: conversations.get(db, conversation_id)):
            sender = self._turn.request.user_id or conversation.user_id
            context.hub.publish(sender, QuestionAsked(context.summary(conversation)))

    async def keep(self, image: bytes) -> Image | None:
        """None for what no provider takes as an image, whatever it was said to be."""
        if (kind := media_type(image[:4096], "")) not in IMAGE_TYPES:
            return None
        name = f"{self._call.name}.{kind.removeprefix('image/')}"
        attachment = await attach(self._context, self.conversation_id, name, io.BytesIO(image))
        return Image(kind, attachment.id, name)


def open_questions(context: Context, conversation_id: str) -> list[McpQuestion]:
    waiting = context.mcp.questions.items()
    return [question for (owner, _), (question, reply) in waiting if owner == conversation_id and not reply.settled]


def answer(context: Context, user_id: str, conversation_id: str, question_id: str, given: McpAnswer) -> None:
    question, reply = context.mcp.questions.get((conversation_id, question_id), (None, None))
    if question is None or reply is None or reply.settled:
        raise not_found("question")
    if turn := context.live.current(conversation_id):
        require_sender(user_id, turn.request)
    reply.send(forms.checked(given, question.fields))
