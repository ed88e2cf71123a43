"""A team as its dashboard shows it."""

from collections.abc import Mapping, Sequence

from eyas.agents.run_tree import NodeStatus, RunNode, lacks_a_cost, total_cost
from eyas.conversations.cards import TeamCard
from eyas.conversations.outcome import Cost
from eyas.record import Record
from eyas.teams.memory import TeamEntry
from eyas.teams.roster import numbered


class MemberView(Record, frozen=True):
    number: int
    name: str
    task: str
    status: NodeStatus
    # Null until it has started.
    run: RunNode | None


class PhaseView(Record, frozen=True):
    name: str
    parallel: bool
    members: list[MemberView]


class TeamView(Record, frozen=True, kw_only=True):
    id: str
    goal: str
    # The lead's, whose turn lasts until it has written the synthesis.
    status: NodeStatus
    # The index of the phase at work. Null once all are over.
    phase: int | None
    phases: list[PhaseView]
    # Of the members, and of all that they delegated.
    steps: int
    tokens: int | None
    cost: Cost | None
    cost_is_partial: bool
    memory: list[TeamEntry]


def team_view(
    team_id: str,
    card: TeamCard,
    status: NodeStatus,
    runs: Mapping[int, RunNode],
    below: Sequence[RunNode],
    memory: list[TeamEntry],
) -> TeamView:
    """`runs` are the members' by their numbers, and `below` has those too."""
    goes_on = status in ("pending", "running", "paused")
    phases = {id(phase): PhaseView(phase.name, phase.parallel, []) for phase in card.phases}
    for number, phase, member in numbered(card.phases):
        run = runs.get(number)
        unstarted: NodeStatus = "pending" if goes_on and not card.leaves_out(member) else "cancelled"
        view = MemberView(number, member.name, member.task, run.status if run else unstarted, run)
        phases[id(phase)].members.append(view)
    at_work = [
        index
        for index, phase in enumerate(phases.values())
        if any(member.status in ("pending", "running", "paused") for member in phase.members)
    ]
    counted = [node.tokens for node in below if node.tokens is not None]
    return TeamView(
        id=team_id,
        goal=card.goal,
        status=status,
        phase=at_work[0] if at_work else None,
        phases=[*phases.values()],
        steps=sum(node.steps for node in below),
        tokens=sum(counted) if counted else None,
        cost=total_cost([node.cost for node in below]),
        cost_is_partial=lacks_a_cost(below),
        memory=memory,
    )
