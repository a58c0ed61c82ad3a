"""What a benchmark measures, and how it is printed."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

_SCALES = {"s": 1, "ms": 1e3, "MB": 1e-6, "B": 1, "%": 100, "x": 1}


@dataclass(frozen=True)
class Setting:
    folder: Path
    """For everything that a row makes. It is removed afterwards."""
    engines: list[str]
    runs: int


class Missing(Exception):
    """A peer or a tool is not installed, so its row is skipped."""


@dataclass(frozen=True)
class Figure:
    work: str
    unit: str
    ours: Mapping[str, float]
    """By engine, in seconds, bytes or parts of one."""
    peer: str = ""
    theirs: float | None = None
    most: float | None = None
    """The target: times the peer's figure if there is one, or else the figure itself."""
    remark: str = ""

    def score(self, engine: str) -> float:
        return self.ours[engine] / (self.theirs or 1)

    def cells(self, engines: list[str]) -> list[str]:
        peer = "" if self.theirs is None else f"{self.peer} {self._amount(self.theirs)}"
        if self.most is None:
            target = ""
        else:
            target = f"≤ {self.most:g}x" if self.theirs else f"≤ {self._amount(self.most)}"
        return [self.work, *map(self._result, engines), peer, target, self.remark]

    def _result(self, engine: str) -> str:
        if engine not in self.ours:
            return ""
        ratio = f" ({self.score(engine):.2f}x)" if self.theirs else ""
        missed = self.most is not None and self.score(engine) > self.most
        return self._amount(self.ours[engine]) + ratio + " MISSED" * missed

    def _amount(self, value: float) -> str:
        value *= _SCALES[self.unit]
        digits = 0 if abs(value) >= 100 or not value else 1 if abs(value) >= 10 else 2
        return f"{value:.{digits}f}{' ' * (self.unit not in '%x')}{self.unit}"


def print_cells(cells: list[str]) -> None:
    widths = [44, *[24] * (len(cells) - 4), 24, 11, 0]
    print(" ".join(map(str.ljust, cells, widths)).rstrip(), flush=True)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turns(trials: Mapping[str, Callable[[], float]], runs: int) -> dict[str, float]:
    """The median of each. They take turns, so that a change in the load falls on all alike."""
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(runs)]
    return {name: statistics.median(each[name] for each in rounds) for name in trials}


def p99(values: Iterable[float]) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[-1]


def check(condition: object, fault: str) -> None:
    """A time counts only if the work was done."""
    if not condition:
        raise SystemExit(f"The benchmark failed: {fault}.")
