"""Series of numbers in a few characters each."""

import math
from collections.abc import Iterator, Sequence

from jupyter_pty import models
from jupyter_pty.cli.render.wording import size

_BARS = "▁▂▃▄▅▆"
"""Taller ones would touch the row above."""


def sparkline(values: Sequence[float], width: int, among: Sequence[float] = ()) -> str:
    """Each character is its values' outlier, or `!` for NaN and infinity. `among` is the scale."""
    finite = [*filter(math.isfinite, among or values)] or [0]
    low, high, count = min(finite), max(finite), min(width, len(values))
    text = ""
    for at in range(count):
        part = values[at * len(values) // count : (at + 1) * len(values) // count]
        if all(map(math.isfinite, part)):
            ordered, half = sorted(part), len(part) // 2
            middle = ordered[half] / 2 + ordered[~half] / 2  # `statistics` is slow to import.
            value = max(reversed(part), key=lambda each: abs(each - middle))
            text += _BARS[
                round((value / 2 - low / 2) / (high / 2 - low / 2 or 1) * (len(_BARS) - 1))
            ]
        else:
            text += "!"
    return text


def of_metrics(metrics: models.Metrics) -> Iterator[list[str]]:
    """A heading, and a row for each name."""
    yield ["NAME", "", "LAST", "MIN", "MAX", "ROWS"]
    for name in metrics.names:
        values = [float(row[name]) for row in metrics.rows if name in row]
        yield [name, sparkline(values, 32), *_figures(values), f"{len(values):,}"]


def of_plot(plot: models.Plot) -> Iterator[list[str]]:
    """A heading, and a row for each run. All have one scale."""
    yield ["RUN", plot.metric or "", "LAST", "MIN", "MAX", "CPU", "MEMORY"]
    series = [[*map(float, curve.values)] for curve in plot.curves]
    everything = [value for values in series for value in values]
    for curve, values in zip(plot.curves, series, strict=True):
        cpu, memory = curve.cpu_percent, curve.memory
        yield [
            *(curve.label, sparkline(values, 24, everything), *_figures(values)),
            sparkline(cpu, 6, [0, 100, *cpu]),
            f"{sparkline(memory, 6, [0, *memory])} {size(max(memory))}" if memory else "",
        ]


def _figures(values: list[float]) -> list[str]:
    known = [each for each in values if not math.isnan(each)] or values
    return [f"{each:.4g}" for each in (values[-1], min(known), max(known))] if values else [""] * 3
