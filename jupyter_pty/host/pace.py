"""How long a flooding terminal may keep the event loop."""

import math
from time import monotonic

_SHARED_TURN, _LONE_TURN = 0.003, 0.008
_QUIET = 1.0
"""Seconds for which all other terminals must have been still, for one to count as alone."""


class Pace:
    """Large batches cost less for each byte, but a key in another terminal has to wait for one."""

    def __init__(self) -> None:
        self._latest: int | None = None
        self._latest_at = self._other_at = -math.inf

    def note_activity(self, descriptor: int) -> None:
        if descriptor != self._latest:
            self._latest, self._other_at = descriptor, self._latest_at
        self._latest_at = monotonic()

    def turn(self, descriptor: int) -> float:
        """Seconds for which a PTY may gather one batch, and again for which it may work on it."""
        other_at = self._other_at if descriptor == self._latest else self._latest_at
        return _LONE_TURN if monotonic() > other_at + _QUIET else _SHARED_TURN
