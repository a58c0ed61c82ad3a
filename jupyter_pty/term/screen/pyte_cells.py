"""Rows in pyte's buffer.

pyte's attributes lose faint text and the difference between palette and true colours, so a cell
keeps its whole style, as an SGR sequence, in `fg`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat

from pyte.screens import Char, StaticDefaultDict

from jupyter_pty.term.screen.grid import Cell, Row, Wrap, make_row

BLANK = Char(" ", "")


@lru_cache(maxsize=16384)
def shared_char(text: str, sgr: str) -> Char:
    """Equal cells are one object, which saves both time and memory."""
    return Char(text, sgr)


def chars(text: Iterable[str], sgr: str) -> Iterator[Char]:
    return map(shared_char, text, repeat(sgr))


class Line(StaticDefaultDict[int, Char]):
    """Cells by column, and how the line goes on."""

    def __init__(self, fill: Char = BLANK, cells: Iterable[Char] = ()) -> None:
        super().__init__(fill)
        self.update(enumerate(cells))
        self.wrap = Wrap.NONE

    def copy(self) -> "Line":
        twin = Line(self.default)
        twin.update(self)
        twin.wrap = self.wrap
        return twin

    def length(self, cols: int) -> int:
        """The number of cells that belong to the line."""
        if self.wrap is Wrap.EARLY:
            return cols - 1
        if self.wrap is Wrap.FULL or self.default != BLANK:
            return cols
        return max(self, default=-1) + 1

    def cells(self, count: int) -> list[Cell]:
        return list(map(self.__getitem__, range(count)))

    def to_row(self, cols: int) -> Row:
        return make_row(self.cells(self.length(cols)), self.wrap)

    def cut(self, col: int) -> None:
        """Blank a wide character that an edit starting or ending at `col` would halve."""
        if not self[col].data:
            self[col - 1] = self[col] = BLANK

    def replace(self, start: int, cells: Sequence[Char], cols: int) -> None:
        end = start + len(cells)
        self.cut(start)
        self.cut(end)
        self.update(enumerate(cells, start))
        if end == cols and self.wrap is Wrap.EARLY:
            self.wrap = Wrap.FULL

    def insert(self, col: int, count: int, fill: Char, cols: int) -> None:
        count = min(count, cols - col)
        self.cut(col)
        self.cut(cols - count)
        self.replace(col, [fill] * count + [self[x] for x in range(col, cols - count)], cols)

    def delete(self, col: int, count: int, fill: Char, cols: int) -> None:
        count = min(count, cols - col)
        self.cut(col + count)
        self.replace(col, [self[x] for x in range(col + count, cols)] + [fill] * count, cols)
        self.wrap = Wrap.NONE


def reflow(
    lines: list[Line], caret: tuple[int, int], old_cols: int, cols: int
) -> tuple[list[Line], tuple[int, int]]:
    """`lines` wrapped at another width, and where that moves the caret."""
    result, col, moved = [Line()], 0, (0, 0)
    for row, line in enumerate(lines):
        length = line.length(old_cols)
        while length and line.wrap is Wrap.NONE and line[length - 1].data == " ":
            length -= 1
        for x in range(max(length, caret[1] + 1 if row == caret[0] else 0)):
            char = line[x]
            wide = not line[x + 1].data
            if cols == 1 and (wide or not char.data):
                char, wide = BLANK, False
            if col + wide >= cols:
                result[-1].wrap = Wrap.FULL if col == cols else Wrap.EARLY
                result.append(Line())
                col = 0
            if (row, x) == caret:
                moved = len(result) - 1, col
            if x < length or line.wrap is Wrap.NONE:
                result[-1][col] = char
                col += 1
        if line.wrap is Wrap.NONE and row < len(lines) - 1:
            result.append(Line())
            col = 0
    return result, moved
