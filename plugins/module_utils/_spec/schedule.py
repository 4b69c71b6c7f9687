"""Cron schedules, in the dialect that both Percona's operator and a CronJob take."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

with suppress(ImportError):
    from cronsim import CronSim, CronSimError

_SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
# What cronsim takes and Kubernetes does not: the last day, the nth weekday, and Sunday as 7.
_FOREIGN_DAY = re.compile("[LW]", re.IGNORECASE)
_FOREIGN_WEEKDAY = re.compile("[L#]|(?<!/)7", re.IGNORECASE)


class CronTimes(NamedTuple):
    # Always five fields.
    expression: str
    # From a leading CRON_TZ= or TZ=, else empty.
    time_zone: str

    def after(self, moment: datetime, time_zone: str = "UTC") -> Iterator[datetime]:
        """The times at which it fires. Its own time zone wins over the one given here."""
        return CronSim(self.expression, moment.astimezone(ZoneInfo(self.time_zone or time_zone)))


def parse_schedule(text: str) -> CronTimes:
    """Raises ValueError with the reason."""
    fields = text.replace("?", "*").split()
    zone = ""
    if fields and fields[0].startswith(("CRON_TZ=", "TZ=")):
        zone = check_time_zone(fields.pop(0).partition("=")[2])
    expression = _SHORTHANDS.get(" ".join(fields), " ".join(fields))
    fields = expression.split()
    if len(fields) != 5 or _FOREIGN_DAY.search(fields[2]) or _FOREIGN_WEEKDAY.search(fields[4]):
        raise ValueError(
            "must be @hourly, @daily, @weekly, @monthly or five cron fields "
            "(minute, hour, day, month, weekday 0-6), such as '30 2 * * *'"
        )
    try:
        CronSim(expression, datetime.now(UTC))
    except CronSimError as error:
        raise ValueError(f"is no cron schedule: {str(error).lower()}") from None
    return CronTimes(expression, zone)


def check_time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("must name a time zone such as UTC or Europe/Berlin") from None
    return name
