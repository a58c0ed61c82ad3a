"""A job's CPU and memory over time, in bounded room."""

from typing import NamedTuple

_MOST_POINTS = 120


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
