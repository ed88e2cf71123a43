import pytest
from msgspec.structs import replace

from eyas.conversations.outcome import TurnError, TurnMeta
from eyas.errors import Refusal
from eyas.record import timestamp
from eyas.unattended.runs import BACK_OFF, MOST_RESUMES, after_turn, new_run
from eyas.unattended.schedule import upcoming
from eyas.unattended.terms import Terms

RUN = new_run("card", "user", "card", "task", Terms(run_id="run", agent_id="writer", origin_id="run")).to("running")


def times(schedule, after, count):
    """One after another, as the scheduler asks."""
    found = [after]
    for _ in range(count):
        found += upcoming(schedule, "Europe/Berlin", found[-1])
    return [one[5:16] for one in found[1:]]


def test_a_time_of_day_comes_once_when_the_clocks_change():
    assert times("30 2 * * *", "2027-03-27T12:00:00Z", 2) == ["03-28T01:00", "03-29T00:30"]
    assert times("30 2 * * *", "2027-10-30T12:00:00Z", 2) == ["10-31T00:30", "11-01T01:30"]
    # Asked at 02:10 of the repeated hour.
    assert times("30 2 * * *", "2027-10-31T01:10:00Z", 1) == ["11-01T01:30"]
    assert times("@hourly", "2027-10-30T23:30:00Z", 3) == ["10-31T00:00", "10-31T01:00", "10-31T02:00"]


@pytest.mark.parametrize(
    ("schedule", "zone", "cause"),
    [
        ("* * * * * *", "UTC", "fields"),
        ("60 * * * *", "UTC", "minute"),
        ("*/0 * * * *", "UTC", "minute"),
        ("0 24 * * *", "UTC", "hour"),
        ("0 0 30 2 *", "UTC", "day"),
        ("0 0 * 13 *", "UTC", "month"),
        ("0 0 * * someday", "UTC", "weekday"),
        *(("* * * * *", zone, None) for zone in ("Mars/Base", "", "Europe", "../x", "a\0")),
    ],
)
def test_a_wrong_schedule_or_zone_is_refused_with_its_cause(schedule, zone, cause):
    with pytest.raises(Refusal) as refused:
        upcoming(schedule, zone, timestamp())
    assert refused.value.code == ("schedule_invalid" if cause else "time_zone_unknown")
    assert refused.value.values.get("part") == cause


def after(run, outcome, *error, seconds=0, is_last=True):
    meta = TurnMeta(outcome, error=TurnError(*error, "") if error else None)
    return after_turn(run, meta, [], timestamp(seconds), is_last=is_last).run


@pytest.mark.parametrize("error", [("overloaded", "provider_unavailable"), ("rejected", "store_unavailable")])
def test_a_passing_failure_is_retried_later_and_later_and_then_given_up(error):
    run, failure = RUN, ("failed", *error)
    for wait in BACK_OFF:
        run = after(run, *failure)
        assert after(run, *failure, seconds=wait - 10).state == "retrying"
        run = after(run, *failure, seconds=wait + 1)
        assert run.state == "running"
    assert after(run, *failure).code == "run_gave_up"


@pytest.mark.parametrize(
    "error",
    [("auth", "provider_auth"), ("rate_limit", "no_credit"), ("network", "tls_failed"), ("other", "internal_error")],
)
def test_a_lasting_failure_is_never_retried(error):
    assert after(RUN, "failed", *error).state == "failed"


def test_an_interrupted_run_resumes_unless_it_keeps_dying_or_someone_has_taken_over():
    assert (after(RUN, "interrupted").state, after(RUN, "interrupted").resumes) == ("running", 1)
    assert after(replace(RUN, resumes=MOST_RESUMES), "interrupted").code == "run_crash_loop"
    assert after(RUN, "interrupted", is_last=False).code == "run_overtaken"
    assert after(RUN, "max_turns").code == "run_unfinished"
