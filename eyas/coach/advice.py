"""What the coach is told, and how its answer is read."""

import re
from typing import Literal, TypeAlias

from eyas.coach.quality import CHECKLISTS, MEANINGS, Quality, Subject, assess
from eyas.providers.models import ModelRef
from eyas.record import Record

Family: TypeAlias = Literal["claude", "openai", "gemini", "grok", "kimi", "other"]
Variant: TypeAlias = Literal["recommended", "concise", "thorough"]

# A model's name says more than its provider's, which may be a gateway.
_NAMES: dict[Family, str] = {
    "claude": "claude|anthropic",
    "openai": r"gpt|openai$|codex|\bo\d\b",
    "gemini": "gemini|gemma",
    "grok": "grok|xai",
    "kimi": "kimi|moonshot",
}
_HABITS: dict[Family, str] = {
    "claude": "Claude. Set material apart in XML tags, give the reason behind each rule, and put long material first.",
    "openai": "an OpenAI model. Use short Markdown headings, leave no two rules in conflict, and say when to stop.",
    "gemini": "Gemini. Be direct, put the context first and the question last, and say how detailed to be.",
    "grok": "Grok. Name the exact files or facts that matter, give each part a heading, and state the goal plainly.",
    "kimi": "Kimi. Spell the steps out, set the inputs apart with delimiters, and name the length of the answer.",
    "other": "a model that may be small. Use short plain sentences, one rule a line, and an example of the result.",
}
_STANDING: dict[Subject, str] = {
    "agent": "an agent's system prompt, which addresses the agent and holds for every later task",
    "project": "a project's standing instructions, which every conversation in that project is given",
}
_PROMPT = re.compile(r"<prompt\b([^>]{0,80})>(.*?)(?:</prompt>|\Z)", re.DOTALL | re.IGNORECASE)


class Suggestion(Record, frozen=True):
    variant: Variant
    text: str
    quality: Quality


def family_of(model: ModelRef) -> Family:
    for name in (model.model_id, model.provider_id):
        for family, pattern in _NAMES.items():
            if re.search(pattern, name, re.IGNORECASE):
                return family
    return "other"


def instructions(subject: Subject, family: Family, *, alternatives: bool) -> str:
    what = _STANDING.get(subject) or f"a single message to an assistant (kind of task: {subject})"
    checklist = "; ".join(MEANINGS[point] for point in CHECKLISTS[subject])
    wanted = (
        'three whole versions, in <prompt variant="concise">, <prompt variant="thorough"> and '
        '<prompt variant="recommended">, each closed with </prompt>'
        if alternatives
        else "the whole improved prompt between <prompt> and </prompt>"
    )
    return (
        f"You are a prompt coach. The user is drafting {what}. Improve the draft; never answer it or carry it out. "
        f"Later messages say what to change.\n\nIt is meant for {_HABITS[family]}\n\nIt should cover: {checklist}. "
        "Keep the user's language and intent. Invent no facts: ask for what is missing, at most two questions. Copy "
        f"placeholders in square brackets exactly.\n\nReply with a short note on what you changed, then {wanted}."
    )


def read(answer: str, subject: Subject) -> tuple[str, list[Suggestion]]:
    """The coach's remarks, and its prompts with the recommended one first."""
    found: dict[Variant, str] = {}
    for attributes, text in _PROMPT.findall(answer):
        variant: Variant = (
            "concise" if "concise" in attributes else "thorough" if "thorough" in attributes else "recommended"
        )
        if text.strip():
            found[variant] = text.strip()
    order: tuple[Variant, ...] = ("recommended", "concise", "thorough")
    suggestions = [Suggestion(one, found[one], assess(found[one], subject)) for one in order if one in found]
    return re.sub(r"```\w*\s*```", "", _PROMPT.sub("", answer)).strip(), suggestions
