"""The numbers of many frames, gathered and thinned in bounded memory.

A log repeats a few shapes, which are its lines with every digit made 0. So each shape is parsed
once, and numpy cuts the numbers out of all its lines.
"""

import re
from collections.abc import Callable, Collection
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jupyter_pty.term.metrics import pairs
from jupyter_pty.term.metrics.frames import Frames

MOST_NAMES = 200
_MOST_CELLS = 2**22
_FEWEST_TO_THIN = 2**18
_TO_SHAPE = bytes.maketrans(b"123456789", b"0" * 9)
_NUMBER = re.compile(pairs.NUMBER)
_DIGIT = re.compile("[0-9]")
_CELL = np.dtype([("row", "i8"), ("name", "i2"), ("value", "f8"), ("line", "i8"), ("time", "f8")])

_Found = dict[str, tuple[int, int]]
Places = Callable[[bytes], _Found]
Row = tuple[float, int, dict[str, float]]
"""A frame's time, line and numbers."""


def places_of_groups(pattern: Any) -> Places:
    """In place of the usual rules: the named groups of a compiled pattern that hold a number."""
    groups = {pairs.column_name(name.decode()): at for name, at in pattern.groupindex.items()}

    def places(line: bytes) -> _Found:
        match = pattern.search(line)
        spans = {name: match.span(at) for name, at in groups.items()} if match else {}
        return {
            name: (start, stop)
            for name, (start, stop) in spans.items()
            if 0 < stop - start <= pairs.LONGEST_NUMBER and _NUMBER.fullmatch(line, start, stop)
        }

    return places


class Table:
    def __init__(
        self,
        max_rows: int,
        wanted: Collection[str] = (),
        places: Places | None = None,
        among: int = 1,
    ) -> None:
        """`among` is the number of tables that share the limits."""
        self._max_rows, self._among = max_rows, among
        self._wanted, self._places = set(wanted), places
        self.skipped: list[int] = []
        """Lines whose numbers do not count."""
        self.names: dict[str, int] = {}
        self.has_more_names = False
        self.total_rows = 0
        self._cells: list[NDArray[Any]] = [np.empty(0, _CELL)]

    def add(self, frames: Frames) -> None:
        text = frames.text
        if not text:
            return
        codes = np.frombuffer(text + bytes(pairs.LONGEST_NUMBER), np.uint8)
        starts = np.concatenate([[0], np.flatnonzero(codes == ord("\n")) + 1])
        kinds, found = self._kinds(text, starts.tolist())
        layouts = [*map(self._layout, found)]
        places = np.array([each for layout in layouts for each in layout], np.int64)
        sizes = np.array([*map(len, layouts)])
        counts = np.where(np.isin(frames.lines, self.skipped), 0, sizes[kinds])
        if not counts.any():
            return
        frame = np.repeat(np.arange(len(kinds)), counts)
        # From a cell's index to that of its place in the layout of its frame.
        shifts = (sizes.cumsum() - sizes)[kinds] - (counts.cumsum() - counts)
        name, start, width = places[shifts[frame] + np.arange(len(frame))].T
        cells = np.empty(len(frame), _CELL)
        cells["row"] = (self.total_rows + np.cumsum(counts > 0) - 1)[frame]
        cells["name"], cells["value"] = name, _numbers(codes, starts[frame] + start, width)
        cells["line"], cells["time"] = frames.lines[frame], frames.times[frame]
        self.total_rows = int(cells["row"][-1]) + 1
        self._cells.append(cells)
        if sum(map(len, self._cells)) > _FEWEST_TO_THIN + 2 * self._most_rows * len(self.names):
            self._thin()

    def rows(self) -> list[Row]:
        self._thin()
        names, last, values = [*self.names], None, dict[str, float]()
        rows = []
        for row, name, value, line, time in self._cells[0].tolist():
            if row != last:
                last, values = row, {}
                rows.append((time, line, values))
            values[names[name]] = value
        return rows

    @property
    def _most_rows(self) -> int:
        return min(self._max_rows, _MOST_CELLS // max(len(self.names), 1)) // self._among or 1

    def _kinds(self, text: bytes, starts: list[int]) -> tuple[NDArray[np.int64], list[_Found]]:
        """What was found in an example of each shape, and for each frame which of those fits it."""

        def group(keys: list[Any]) -> tuple[NDArray[np.int64], dict[Any, _Found]]:
            firsts: dict[Any, int] = {}
            first = np.fromiter(map(firsts.setdefault, keys, range(len(keys))), np.int64, len(keys))
            examples = (text[starts[at] : starts[at + 1] - 1] for at in firsts.values())
            found = dict(zip(firsts, map(self._places or pairs.places, examples), strict=True))
            return np.array([*firsts.values()]).searchsorted(first), found

        # A pattern may tell one digit from another.
        shapes = (text if self._places else text.translate(_TO_SHAPE)).split(b"\n")[:-1]
        kinds, found = group(shapes)
        digits = {
            shape: itemgetter(*pairs.digits_in_names(shape))
            for shape, names in found.items()
            if not self._places and _DIGIT.search("".join(names))
        }
        if digits:
            lines = zip(shapes, text.split(b"\n"), strict=False)
            kinds, found = group([(s, digits[s](line)) if s in digits else s for s, line in lines])
        return kinds, [*found.values()]

    def _layout(self, found: _Found) -> list[tuple[int, int, int]]:
        layout = []
        for name, (start, stop) in found.items():
            if self._wanted and name not in self._wanted:
                continue
            if name in self.names or len(self.names) < MOST_NAMES:
                layout.append((self.names.setdefault(name, len(self.names)), start, stop - start))
            else:
                self.has_more_names = True
        return layout

    def _thin(self) -> None:
        """Keep the rows that stand out in stretches of equal length, as short as will fit."""
        cells = np.concatenate(self._cells)
        most, rows = self._most_rows, cells["row"]
        if len(rows) and np.count_nonzero(np.diff(rows)) >= most:
            length = 1 << (2 * self.total_rows // most).bit_length()
            while True:
                rows = _outstanding(cells, length)
                cells = cells[np.isin(cells["row"], rows)]
                if len(rows) <= most or length >= self.total_rows:
                    break
                length *= 2
            if len(rows) > most:
                kept = rows[np.linspace(len(rows) - 1, 0, most).astype(int)]
                cells = cells[np.isin(cells["row"], kept)]
        self._cells = [cells]


def _numbers(
    codes: NDArray[np.uint8], starts: NDArray[np.int64], widths: NDArray[np.int64]
) -> NDArray[np.float64]:
    values = np.empty(len(starts))
    for width in np.flatnonzero(np.bincount(widths)).tolist():
        texts = np.ndarray(len(codes) - width + 1, f"S{width}", codes, strides=(1,))
        chosen = np.flatnonzero(widths == width)
        values[chosen] = np.fromiter(map(float, texts[starts[chosen]].tolist()), float, len(chosen))
    return values


def _outstanding(cells: NDArray[Any], length: int) -> NDArray[np.int64]:
    """For each name: its ends, and in each stretch its least, its greatest and its first NaN."""
    kept = []
    order = cells["name"].argsort(kind="stable")
    borders = np.flatnonzero(np.diff(cells["name"][order])) + 1
    for column in np.split(order, borders):
        rows, values = cells["row"][column], cells["value"][column]
        stretch = rows // length
        starts = np.flatnonzero(np.diff(stretch, prepend=-1))
        sizes = np.diff(starts, append=len(rows))
        finite = np.where(np.isfinite(values), values, np.nan)
        extremes = (np.repeat(f.reduceat(finite, starts), sizes) for f in (np.fmin, np.fmax))
        kept.append(rows[[0, -1]])
        for is_wanted in (np.isnan(values), np.isinf(values), *(values == e for e in extremes)):
            at = np.flatnonzero(is_wanted)
            kept.append(rows[at[np.diff(stretch[at], prepend=-1) > 0]])
    return np.unique(np.concatenate(kept))
