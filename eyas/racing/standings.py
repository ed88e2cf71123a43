"""How the models have done over many races."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from eyas.conversations.outcome import Cost
from eyas.providers.models import ModelRef
from eyas.racing.records import Race, RacePhase, Racer
from eyas.record import Record

MOST_LISTED = 50


class ModelStanding(Record, frozen=True):
    model: ModelRef
    # Those that had a winner.
    races: int
    wins: int
    win_rate: float
    unfinished: int
    # What a race cost, over what this model's own attempt did. Null where a cost is unknown.
    cost_multiple: float | None


class ListedRace(Record, frozen=True):
    id: str
    conversation_id: str
    title: str
    phase: RacePhase
    racers: int
    winner: ModelRef | None
    cost: Cost | None
    cost_is_partial: bool
    started_at: str


class RaceStandings(Record, frozen=True):
    models: list[ModelStanding]
    # What a race cost, over what its winner's attempt did.
    cost_multiple: float | None
    races: list[ListedRace]


def standings(titled: Sequence[tuple[Race, str]]) -> RaceStandings:
    by_model: dict[ModelRef, list[tuple[Race, Racer]]] = {}
    won = [(race, race.winner) for race, _ in titled if race.winner]
    for race, _ in won:
        for racer in race.racers:
            by_model.setdefault(racer.model, []).append((race, racer))
    models = sorted((_standing(*item) for item in by_model.items()), key=lambda one: (-one.win_rate, -one.races))
    return RaceStandings(models, _multiple(won), [_listed(*pair) for pair in titled[:MOST_LISTED]])


def _standing(model: ModelRef, entries: list[tuple[Race, Racer]]) -> ModelStanding:
    wins = sum(race.winner is racer for race, racer in entries)
    finished = [(race, racer) for race, racer in entries if racer.status == "completed"]
    count = len(entries)
    return ModelStanding(model, count, wins, wins / count, count - len(finished), _multiple(finished))


def _multiple(entries: Iterable[tuple[Race, Racer]]) -> float | None:
    known = [(race.cost, racer.cost) for race, racer in entries if not race.cost_is_partial]
    ratios = [whole.usd / own.usd for whole, own in known if whole and own and own.usd]
    return fmean(ratios) if ratios else None


def _listed(race: Race, title: str) -> ListedRace:
    winner = race.winner.model if race.winner else None
    figures = (race.cost, race.cost_is_partial, race.started_at)
    return ListedRace(race.id, race.conversation_id, title, race.phase, len(race.racers), winner, *figures)
