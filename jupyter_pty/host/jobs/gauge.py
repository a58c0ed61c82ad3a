"""What one job uses, from one look at its processes to the next, and over its whole time."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.keeper.portable.usage import SUBSHELL, Group

_SHORTEST_SPAN = 0.9
"""The kernel counts CPU time in hundredths of a second."""
_IDLE_PERCENT = 2
_MOST_POINTS = 120


class Gauge:
    def __init__(self, command: CommandRecord | None, started: float) -> None:
        self.command, self.started = command, started
        self.groups: Sequence[Group] = ()
        self.cpu_percent: float | None = None
        self.memory: int | None = None
        self.peak_memory: int | None = None
        self.worked_at = time.time()
        """When it was last seen at work, or could not be seen."""
        self.ended_at: float | None = None
        self._spent: float | None = None
        self._spent_at = started

    def take(self, groups: Sequence[Group], spent: float) -> None:
        """`spent` is in CPU seconds, counted from any fixed moment."""
        now, before, self.groups = time.time(), self.groups, groups
        self.memory = sum(each.memory for each in groups)
        peaks = (each.peak_memory for each in groups)
        self.peak_memory = max(self.peak_memory or 0, self.memory, *peaks)
        if self._spent is None or now >= self._spent_at + _SHORTEST_SPAN:
            new = sum(each.cpu for each in groups) if self._spent is None else spent - self._spent
            self.cpu_percent = round(100 * max(new, 0) / max(now - self._spent_at, 0.1), 1)
            self._spent, self._spent_at = spent, now
        if (
            (self.cpu_percent or 0) >= _IDLE_PERCENT
            or any(each.gpu_percent or each.works_elsewhere for each in groups)
            or [each.newest_pid for each in groups] != [each.newest_pid for each in before]
        ):
            self.worked_at = now

    def rest(self) -> None:
        """It has not run since the last look."""
        self.cpu_percent, self._spent_at = 0.0, time.time()

    def lose_sight(self) -> None:
        self.cpu_percent = self.memory = None
        self.worked_at = time.time()

    @property
    def is_stopped(self) -> bool:
        return bool(self.groups) and all(each.is_stopped for each in self.groups)

    @property
    def command_line(self) -> str:
        """A background job's own, since one command may start several."""
        own = self.groups[0].command
        if self.command and SUBSHELL in own.split(" | "):
            return self.command.command.rstrip("& \n")
        return own

    @property
    def gpu_memory(self) -> int | None:
        known = [each.gpu_memory for each in self.groups if each.gpu_memory is not None]
        return sum(known) if known and self.memory is not None else None

    @property
    def gpu_percent(self) -> float | None:
        return None if self.gpu_memory is None else sum(g.gpu_percent or 0 for g in self.groups)


class Point(NamedTuple):
    time: float
    cpu_percent: float
    memory: int


class Series:
    """Each point holds the highest values of its stretch of time, so that no peak is lost."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self._stretch = 0.5

    def add(self, point: Point) -> None:
        self._fold(point)
        while len(self.points) > _MOST_POINTS:
            self._stretch *= 2
            points, self.points = self.points, []
            for each in points:
                self._fold(each)

    def _fold(self, point: Point) -> None:
        if self.points and point.time < (last := self.points[-1]).time + self._stretch:
            cpu, memory = max(last.cpu_percent, point.cpu_percent), max(last.memory, point.memory)
            self.points[-1] = Point(last.time, cpu, memory)
        else:
            self.points.append(point)
