"""Plan first: when a turn has to write a plan, what its model is asked, and how the answer is read."""

import re
from collections.abc import Collection, Sequence

from eyas.conversations.cards import PlanCard, PlannedStep
from eyas.conversations.records import Message, TurnRequest, latest_replies
from eyas.json_text import objects_in
from eyas.text import one_line

MAX_STEPS = 50
MAX_LINE = 2000
HISTORY_TOKENS = 12_000
_INSTRUCTIONS = (
    "Write a plan for the user's latest request, and do not carry it out. You have no tools now; the user reads the "
    "plan and decides whether it runs. If the earlier messages end in a plan that was not approved, revise that plan. "
    'Reply with one JSON object alone: {"goal": "one sentence", "steps": [{"title": "what to do", "successCriteria": '
    '"how to tell that it is done"}], "rollback": "how to undo it, or empty if it changes nothing"}. Use as few steps '
    "as the task needs, and write in the user's language."
)


def instructions(tools: Collection[str], background: Sequence[str]) -> str:
    later = f"These tools will be there to carry it out: {', '.join(tools)}." if tools else ""
    return "\n\n".join(filter(None, [*background, _INSTRUCTIONS, later]))


def is_wanted(request: TurnRequest, thread: Sequence[Message]) -> bool:
    """A message that follows an unanswered plan is a comment on it, so that nothing runs before a plan is answered."""
    since_question = latest_replies(thread)
    if request.approval_id or any(map(_is_past_planning, since_question)):
        return False
    return request.plan or _awaits_plan(thread[: max(0, len(thread) - len(since_question) - 1)], queued=request.queued)


def waiting_in(thread: Sequence[Message]) -> PlanCard | None:
    card = thread[-1].meta.card if thread and thread[-1].meta else None
    return card if type(card) is PlanCard and card.answer is None else None


def began_with_plan(reply: Message) -> bool:
    """Or was meant to."""
    return bool(reply.request and reply.request.plan) or bool(reply.meta and type(reply.meta.card) is PlanCard)


def _is_past_planning(reply: Message) -> bool:
    meta = reply.meta
    return meta is not None and (type(meta.card) is PlanCard or (meta.steps > 0 and bool(reply.blocks)))


def _awaits_plan(earlier: Sequence[Message], *, queued: bool) -> bool:
    for reply in reversed(earlier):
        if (meta := reply.meta) is None or reply.request is None:
            continue
        if type(meta.card) is PlanCard:
            return meta.card.answer is None
        # A reply that a skill's card, Stop or a crash kept from beginning passes its duty on.
        if meta.steps or not (meta.card or queued):
            return False
        if reply.request.plan:
            return True
        queued = reply.request.queued
    return False


def read(answer: str) -> PlanCard | None:
    for found in objects_in(answer):
        goal, listed = _line(found.get("goal")), found.get("steps")
        if goal and isinstance(listed, list) and 0 < len(listed) <= MAX_STEPS:
            steps = tuple(map(_step, listed))
            if all(step.title for step in steps):
                return PlanCard(goal, steps, _line(found.get("rollback")))
    return None


def _step(written: object) -> PlannedStep:
    fields = written if isinstance(written, dict) else {"title": written}
    title = _line(fields.get("title") or fields.get("description"))
    criteria = _line(fields.get("successCriteria") or fields.get("success_criteria"))
    return PlannedStep(re.sub(r"^\d{1,2}[.)] ", "", title), criteria)


def _line(value: object) -> str:
    parts = [part for part in (value if isinstance(value, list) else [value]) if isinstance(part, str)]
    return one_line("; ".join(parts))[:MAX_LINE]
