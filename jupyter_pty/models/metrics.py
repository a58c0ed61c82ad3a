"""The numbers that commands printed."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from jupyter_pty.models.listing import Listing

Number = float | Literal["NaN", "Infinity", "-Infinity"]
"""JSON has no NaN or infinity, so there they are words. The Python clients give floats."""


def as_number(value: float) -> Number:
    if math.isfinite(value):
        return value
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


@dataclass(kw_only=True)
class Metrics(Listing[dict[str, Number]]):
    """The numbers in some output, oldest first."""

    rows: list[dict[str, Number]]
    """Each has `time`, `line` and its numbers; and `command_id`, unless just one was asked for."""
    names: list[str]
    """In the order of their first appearance."""
    total_rows: int
    """Before thinning."""
    more_names: bool
    """There were over 200 names, and the later ones are left out. Ask for those by name."""

    def _items(self) -> Sequence[dict[str, Number]]:
        return self.rows

    @property
    def columns(self) -> list[str]:
        has_commands = any("command_id" in row for row in self.rows)
        return ["time", "line", *["command_id"] * has_commands, *self.names]

    def to_csv(self) -> str:
        """With a heading. A name begins with a letter, a digit or `_`, so no cell is a formula."""
        import csv

        text = io.StringIO()
        writer = csv.DictWriter(text, self.columns, lineterminator="\n")
        writer.writeheader()
        # A spreadsheet takes -inf for a formula, and this for a number that is too large.
        spelled = {"inf": "1e999", "-inf": "-1e999", "nan": "NaN"}
        for row in self.rows:
            writer.writerow(
                {k: spelled.get(str(float(v)), str(v).removesuffix(".0")) for k, v in row.items()}
            )
        return text.getvalue()

    def to_pandas(self) -> Any:
        """A `DataFrame`, whose `time` is in UTC."""
        from importlib import import_module

        try:
            pandas = import_module("pandas")
        except ImportError:
            raise ImportError("to_pandas needs pandas: pip install pandas") from None
        frame = pandas.DataFrame(self.rows, columns=self.columns)
        return frame.assign(time=pandas.to_datetime(frame["time"], unit="s", utc=True))


@dataclass(kw_only=True)
class Curve:
    """One command's values of a metric, and what it used meanwhile."""

    terminal: str
    terminal_id: str
    command_id: int
    label: str
    """What sets it apart from the others."""
    running: bool
    x: list[float]
    values: list[Number]
    lines: list[int]
    seconds: list[float]
    """From its start, for each `cpu_percent` and `memory`."""
    cpu_percent: list[float]
    memory: list[float]


@dataclass(kw_only=True)
class Plot:
    """A metric in the runs of a sweep, oldest first."""

    metric: str | None
    """None if no number has been printed."""
    axis: str
    """What `x` is: a counter that rises in every run, such as `step`, or else `seconds`."""
    names: list[str]
    """The metrics that could be plotted."""
    curves: list[Curve]
    picture: str | None = None
    """As SVG, with secrets hidden."""
