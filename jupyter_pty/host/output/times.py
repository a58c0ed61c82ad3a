"""Instants as people write them."""

import re
from datetime import datetime, time, timedelta

from jupyter_pty.errors import PtyError

# As an age this is over thirty years, so a larger number can only be an instant.
_EARLIEST_INSTANT = 1e9
_AGE = re.compile(r"(\d{1,12}(?:\.\d+)?) ?(s|m|min|h|d|)(?: ago)?")
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?(?::(\d\d))? ?([ap]m)?")


def instant(when: str | float) -> float:
    """A Unix time. A time of day is the latest such, in this machine's zone."""
    now = datetime.now()
    if not isinstance(when, str):
        return when if when >= _EARLIEST_INSTANT else now.timestamp() - when
    text = when.strip()
    try:
        if age := _AGE.fullmatch(text):
            return instant(float(age[1]) * _SECONDS[age[2]])
        if (clock := _CLOCK.fullmatch(text.lower())) and not (clock[4] and int(clock[1]) > 12):
            hour, minute, second = (int(each or 0) for each in clock.groups()[:3])
            hour = hour % 12 + 12 * (clock[4] == "pm") if clock[4] else hour
            today = datetime.combine(now, time(hour, minute, second))
            return (today if today <= now else today - timedelta(days=1)).timestamp()
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise PtyError(
            "invalid",
            f"{text[:80]!r} is no time. Give one such as 3am, 15:30, 10m or 2026-03-01T03:00.",
        ) from None
