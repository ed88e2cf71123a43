"""The prompt enhancer, which also coaches the prompts of agents and projects."""

import trio

from actors import coach
from actors.coach import CoachAnswer, CoachRound, CoachTarget, PromptText
from actors.context import Context
from eyas.coach.advice import Family, family_of
from eyas.coach.quality import Quality, Subject, assess
from eyas.providers.models import ModelRef
from eyas.record import Record
from eyas.security.access import Caller
from web.routes import LARGE_BODY, Area

area = Area()


class CoachSetting(Record, frozen=True):
    family: Family
    # The model that would be asked.
    coach: ModelRef


class PromptDraft(Record, frozen=True):
    text: PromptText
    subject: Subject = "general"


@area.route("POST", "/prompt-enhancer", "chat", body_limit=LARGE_BODY)
async def enhance_prompt(context: Context, caller: Caller, body: CoachRound) -> CoachAnswer:
    """One round: send the exchange so far, and get remarks and the improved prompt."""
    return await coach.advise(context, caller.user.id, body)


@area.route("POST", "/prompt-enhancer/setting", "chat")
async def enhancer_setting(context: Context, caller: Caller, body: CoachTarget) -> CoachSetting:
    """The family that a prompt would be shaped for, and by which model."""
    target = await coach.target_of(context, caller.user.id, body)
    return CoachSetting(family_of(target), coach.coaches_for(context, target)[0])


@area.route("POST", "/prompt-enhancer/quality", "chat", body_limit=LARGE_BODY)
async def prompt_quality(body: PromptDraft) -> Quality:
    """A prompt's score, and the points of its checklist that it lacks. No model is asked."""
    return await trio.to_thread.run_sync(assess, body.text, body.subject)
