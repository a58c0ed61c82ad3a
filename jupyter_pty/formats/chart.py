"""A plot as a still picture, which reads on a light page and on a dark one."""

import math
import re
from collections.abc import Iterator
from html import escape

from jupyter_pty.models import Plot

COLOURS = (
    *("#3b78e7", "#e07b00", "#1f9440", "#d9434a", "#b452c4", "#0f8f9e"),
    *("#a87c00", "#7d7d7d", "#e05fa8", "#7a6ff0", "#7f9c1a", "#a8694a"),
)
_WIDTH, _HEIGHT, _MARGIN = 760, 270, 56
_LEGEND_ROW = 18
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

_Series = tuple[list[float], list[float]]


def as_svg(plot: Plot) -> str:
    curves = plot.curves
    values = [(each.x, [*map(float, each.values)]) for each in curves]
    cpu = [(each.seconds, each.cpu_percent) for each in curves]
    memory = [(each.seconds, [size / 2**20 for size in each.memory]) for each in curves]
    has_usage = any(each.seconds for each in curves)
    width = _WIDTH * 2 // 3 if has_usage else _WIDTH
    parts = [*_chart(f"{plot.metric or 'No metric'} by {plot.axis}", values, 0, 0, width, _HEIGHT)]
    if has_usage:
        half = _HEIGHT // 2
        parts += _chart("CPU, %", cpu, width, 0, _WIDTH - width, half)
        parts += _chart("Memory, MiB", memory, width, half, _WIDTH - width, half)
    for index, curve in enumerate(curves):
        x, y = _MARGIN + index % 2 * _WIDTH // 2, _HEIGHT + 12 + index // 2 * _LEGEND_ROW
        parts.append(f'<path d="M{x - 20} {y - 4}h14" stroke="{_colour(index)}" stroke-width="3"/>')
        parts.append(_text(curve.label, x, y))
    height = _HEIGHT + 4 + (len(curves) + 1) // 2 * _LEGEND_ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 '
        f'{_WIDTH} {height}" font-family="sans-serif" font-size="11" fill="#858585">'
        f"{''.join(parts)}</svg>"
    )


def _chart(
    title: str, series: list[_Series], x: int, y: int, width: int, height: int
) -> Iterator[str]:
    left, top, right, bottom = x + _MARGIN, y + 22, x + width - 12, y + height - 22
    x_low, x_high = _bounds([each for xs, _ in series for each in xs])
    low, high = _bounds([each for _, ys in series for each in ys])
    yield _text(title, left, top - 8)
    yield f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="#85858580"/>'
    yield _text(f"{high:.4g}", left - 5, top + 8, "end") + _text(
        f"{low:.4g}", left - 5, bottom, "end"
    )
    yield _text(f"{x_low:g}", left, bottom + 14) + _text(f"{x_high:g}", right, bottom + 14, "end")
    for index, (xs, ys) in enumerate(series):
        path, crosses, pen = "", dict[str, None](), "M"
        for at, value in zip(xs, ys, strict=True):
            across = left + (right - left) * (at - x_low) / (x_high - x_low)
            if math.isfinite(value):
                down = bottom - (bottom - top) * ((value / 2 - low / 2) / (high / 2 - low / 2))
                path, pen = f"{path}{pen}{across:.1f} {down:.1f}{'h0' * (pen == 'M')}", "L"
            else:
                crosses[f"M{across - 3:.0f} {top}l6 6m0 -6l-6 6"], pen = None, "M"
        yield (
            f'<path d="{path}{"".join(crosses)}" fill="none" stroke="{_colour(index)}" '
            'stroke-width="1.5" stroke-linecap="round"/>'
        )


def _bounds(values: list[float]) -> tuple[float, float]:
    finite = [*filter(math.isfinite, values)] or [0]
    low, high = min(finite), max(finite)
    return (low, high) if high / 2 > low / 2 else (low, low + max(abs(low), 1))


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _text(text: str, x: int, y: int, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(_NOT_XML.sub(" ", text))}</text>'
