from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eyas.providers.reasoning import LADDER, Reasoning
from eyas.routing import budget, effort, triage
from eyas.routing.tiers import BudgetLimits


@pytest.mark.parametrize(
    "offered, wanted, runs_as",
    [
        ("none low medium high xhigh", "max", "xhigh"),
        ("none low medium high max", "xhigh", "high"),
        ("low high max", "medium", "low"),
        ("low medium high", "none", "low"),
        ("none low medium high", "minimal", "low"),
        ("none high", "minimal", "high"),
        ("none high", "none", "none"),
        ("", "high", None),
    ],
)
def test_a_level_moves_to_the_nearest_on_offer(offered, wanted, runs_as):
    assert effort.fit(wanted, Reasoning(tuple(offered.split()))) == runs_as


@given(st.sets(st.sampled_from(LADDER)), st.sampled_from(LADDER))
def test_no_level_is_ever_guessed(offered, wanted):
    fitted = effort.fit(wanted, Reasoning(tuple(level for level in LADDER if level in offered)))
    assert fitted == wanted if wanted in offered else fitted is None or fitted in offered
    assert effort.fit(wanted, None) is None


def test_each_period_counts_its_own_days():
    spent = {date(2027, 3, 28): 100.0, date(2027, 3, 30): 4.0, date(2027, 4, 1): 1.0, date(2027, 4, 2): 0.1 + 0.7}
    standings = budget.standings(BudgetLimits(1, 5, 100), spent, today=date(2027, 4, 2))
    assert [(round(one.spent, 6), one.level) for one in standings] == [(0.8, "warn"), (5.8, "downgrade"), (1.8, "ok")]
    assert budget.tightest(standings).period == "weekly"
    assert budget.tightest(budget.standings(BudgetLimits(daily=0), {}, date(2027, 4, 2))).level == "stop"


@pytest.mark.parametrize(
    "answer, tier", [("**Code**", "code"), ("quick or complex", None), ("", None), ("decode", None)]
)
def test_only_a_clear_verdict_counts(answer, tier):
    assert triage.verdict(answer) == tier
