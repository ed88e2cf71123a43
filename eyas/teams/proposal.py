"""A team's proposal: what the background model is asked, how its answer is read, and what the team may cost."""

import re
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from eyas.agents.agents import Agent
from eyas.agents.built_in import agent_named
from eyas.conversations.compaction import text_tokens
from eyas.errors import Refusal, invalid
from eyas.json_text import objects_in
from eyas.providers.models import Price
from eyas.teams.roster import (
    MAX_MEMBERS,
    MAX_NAME,
    MAX_PHASES,
    MAX_TASK,
    TeamEstimate,
    TeamMember,
    TeamPhase,
    numbered,
    waves,
)
from eyas.text import one_line

MAX_TOKENS = 4000
MOST_AGENTS = 60
# What the estimate takes a member to need: round trips, each with this much prompt and answer.
ROUND_TRIPS, PROMPT_TOKENS, ANSWER_TOKENS = 4, 4000, 600

INSTRUCTIONS = (
    "Put together a small team of AI agents for the goal, and do none of the work. Phases run in order. The members "
    "of a parallel phase work at the same time, those of any other one after another. Each sees the goal, its own "
    "task and earlier members' results, but not the conversation, so a task must stand by itself. Members who work "
    "at the same time must not change the same file. Add no phase for the final answer: the lead writes it. Take "
    "members from the listed agents by their exact names. Only where none fits, give a new name and a prompt. Reply "
    'with one JSON object alone: {"phases": [{"name": "a word or two", "parallel": true, "members": [{"agent": '
    '"name", "task": "what to do and to report", "prompt": "for a new agent only: its role"}]}]}. Use at most '
    f"{MAX_PHASES} phases and as few members as the goal needs, and write in the goal's language."
)

_COMMAND = re.compile(r"/team(?:\s+(.*))?", re.DOTALL)


def goal_of_command(message: str) -> str | None:
    """None where the message is not the command."""
    found = _COMMAND.fullmatch(message.strip())
    return (found[1] or "") if found else None


def question(goal: str, agents: Mapping[str, Agent], earlier: str) -> str:
    listed = "\n".join(f"- {one.name}: {one.description}" for one in [*agents.values()][:MOST_AGENTS])
    parts = {"agents": listed, "conversation": earlier, "goal": goal}
    return "\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in parts.items() if text)


def read(answer: str, agents: Mapping[str, Agent], restore: Callable[[str], str] = str) -> tuple[TeamPhase, ...] | None:
    """`restore` puts masked values back."""

    def text(value: object) -> str:
        return restore(value).strip() if isinstance(value, str) else ""

    def member(fields: dict[str, object]) -> TeamMember:
        name = text(fields.get("agent") or fields.get("name"))
        agent = agent_named(agents, name)
        return TeamMember(name, text(fields.get("task")), agent.id if agent else None, text(fields.get("prompt")))

    def phase(fields: dict[str, object]) -> TeamPhase:
        members = tuple(map(member, _objects(fields.get("members"))))
        return TeamPhase(text(fields.get("name")), fields.get("parallel") in (True, "true"), members)

    for found in objects_in(answer):
        try:
            return checked([*map(phase, _objects(found.get("phases")))], agents)
        except Refusal:
            continue
    return None


def checked(phases: Sequence[TeamPhase], agents: Mapping[str, Agent]) -> tuple[TeamPhase, ...]:
    """Raises a Refusal. A member bears its agent's name, so that the card says who really works."""
    if not 0 < len(phases) <= MAX_PHASES or not all(phase.members for phase in phases):
        raise invalid("phases", f"A team has 1 to {MAX_PHASES} phases, and each has a member.")
    if sum(len(phase.members) for phase in phases) > MAX_MEMBERS:
        raise invalid("members", f"A team has at most {MAX_MEMBERS} members.")

    def member(one: TeamMember) -> TeamMember:
        name, task = one_line(one.name)[:MAX_NAME], one.task.strip()
        if not 0 < len(task) <= MAX_TASK:
            raise invalid("task", f"Each member needs a task, of at most {MAX_TASK:,} characters.")
        if one.agent_id is not None:
            if one.agent_id not in agents:
                raise invalid("agentId", "There is no such agent.")
            return TeamMember(agents[one.agent_id].name, task, one.agent_id)
        if not name:
            raise invalid("name", "Each member needs an agent or a name.")
        prompt = None if one.prompt is None else one.prompt.strip()[:MAX_TASK] or f"Your role: {name}"
        return TeamMember(name, task, None, prompt)

    return tuple(
        TeamPhase(one_line(phase.name)[:MAX_NAME], phase.parallel, tuple(map(member, phase.members)))
        for phase in phases
    )


def single(goal: str, agent: Agent | None) -> tuple[TeamPhase, ...]:
    member = TeamMember(agent.name, goal, agent.id) if agent else TeamMember("Assistant", goal)
    return (TeamPhase("", False, (member,)),)


def staffed(phases: Sequence[TeamPhase], agents: Mapping[str, Agent]) -> tuple[TeamPhase, ...]:
    """Each missing specialist becomes the agent of its name, where there is one now."""

    def member(one: TeamMember) -> TeamMember:
        agent = agent_named(agents, one.name) if one.prompt else None
        return TeamMember(agent.name, one.task, agent.id) if agent else one

    return tuple(replace(phase, members=tuple(map(member, phase.members))) for phase in phases)


def estimate(goal: str, phases: Sequence[TeamPhase], price_of: Callable[[str | None], Price | None]) -> TeamEstimate:
    """`price_of` takes an agent's id, or None for the lead."""
    members = {number: member for number, _, member in numbered(phases)}
    calls: list[tuple[Price | None, int, int]] = []
    for wave in waves(phases):
        shared = PROMPT_TOKENS + text_tokens(goal) + (wave[0] - 1) * ANSWER_TOKENS
        for member in map(members.__getitem__, wave):
            prompt = round(shared + text_tokens(member.task))
            calls.append((price_of(member.agent_id), ROUND_TRIPS * prompt, ROUND_TRIPS * ANSWER_TOKENS))
    calls.append((price_of(None), PROMPT_TOKENS + len(members) * ANSWER_TOKENS, ANSWER_TOKENS))
    costs = [(price.input * sent + price.output * written) / 1e6 for price, sent, written in calls if price]
    tokens = sum(sent + written for _, sent, written in calls)
    return TeamEstimate(round(tokens, -3), sum(costs) if len(costs) == len(calls) else None)


def _objects(value: object) -> list[dict[str, object]]:
    """None of them, if one is something else."""
    return value if isinstance(value, list) and all(isinstance(one, dict) for one in value) else []
