"""When a cron schedule is next due. Times are stored ones: UTC, as text."""

from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from eyas.errors import Refusal
from eyas.record import time_as_text

_FIELDS = {"minute": "minute", "hour": "hour", "day-of-month": "day", "month": "month", "day-of-week": "weekday"}
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


def upcoming(schedule: str, time_zone: str, after: str, count: int = 1) -> list[str]:
    """Raises a Refusal that names what is wrong with either."""
    schedule = _SHORTHANDS.get(schedule.strip().lower(), schedule)
    if len(schedule.split()) != 5:
        raise _invalid("fields", "It needs five fields: minute, hour, day of month, month and day of week.")
    start = datetime.fromisoformat(after)
    try:
        moments = (one.astimezone(UTC) for one in CronSim(schedule, start.astimezone(_zone(time_zone))))
        # In an hour that comes twice, a fixed time of day is given as its first, which may have passed.
        found = list(islice((one for one in moments if one > start), count))
    except CronSimError as error:
        raise _invalid(_FIELDS.get(str(error).removeprefix("Bad "), "fields"), f"{error}.") from None
    if not found:
        raise _invalid("never", "No date matches it.")
    return [time_as_text(one) for one in found]


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        message = "timeZone: there is no such zone. Give an IANA name, such as Europe/Berlin."
        raise Refusal(400, "time_zone_unknown", message, field="timeZone") from None


def _invalid(part: str, problem: str) -> Refusal:
    return Refusal(400, "schedule_invalid", f"schedule: {problem}", field="schedule", part=part)
