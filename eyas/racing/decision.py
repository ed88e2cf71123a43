"""Who wins, and what the others knew that the winner did not."""

import re
from collections.abc import Iterable, Mapping, Sequence

from eyas.racing.records import RaceDecision


def decide(finishers: Sequence[str], votes: Mapping[str, str | None], chair: str | None) -> RaceDecision:
    """`finishers` are at least one, the earliest first. `votes` are by voter."""
    valid = [choice for voter, choice in votes.items() if voter in finishers and choice != voter]
    tally = {racer: valid.count(racer) for racer in finishers}
    leaders = [racer for racer in finishers if tally[racer] == max(tally.values())]
    if len(leaders) == 1:
        return RaceDecision(leaders[0], "sole" if len(finishers) == 1 else "majority", tally)
    if chair is not None and chair in leaders:
        return RaceDecision(chair, "chair", tally)
    return RaceDecision(leaders[0], "earliest", tally)


def unique_insights(winner: str, insights: Mapping[str, Iterable[str]]) -> tuple[str, ...]:
    known = set(map(_gist, insights.get(winner, ())))
    unique: dict[str, str] = {}
    for insight in (insight for own in insights.values() for insight in own):
        if _gist(insight) not in known:
            unique.setdefault(_gist(insight), insight)
    return tuple(unique.values())


def _gist(insight: str) -> str:
    return " ".join(re.findall(r"\w+", insight.casefold()))
