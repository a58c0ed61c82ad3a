"""What an engine provides, and the rows and cursors in which it describes its state."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, Protocol

from jupyter_pty.term.style import RESET

Cell = tuple[str, str, *tuple[object, ...]]
"""Text, and the SGR sequence of its style. The second cell of a wide character has no text.
An engine may keep more behind the two."""


class Wrap(Enum):
    NONE = auto()
    FULL = auto()  # the line fills this row and goes on in the next
    EARLY = auto()  # it goes on with a wide character, for which the last column was too narrow


class Row(NamedTuple):
    ansi: str  # starts and ends in the plain style; has trailing blanks only if it wraps
    wrap: Wrap = Wrap.NONE


class Cursor(NamedTuple):
    row: int = 0
    col: int = 0
    pen: str = ""  # an SGR sequence
    charsets: str = ""  # the sequences that select them, where they are not the default
    origin: bool = False  # whether the program counts rows from the top of the scroll region
    filled_row: str = ""  # the whole row, if the next character is going to wrap


class Page(NamedTuple):
    """The primary screen with its scrollback, or the alternate screen."""

    rows: list[Row]
    cursor: Cursor
    saved: Cursor


class Picture(NamedTuple):
    primary: Page
    alternate: Page | None
    region: tuple[int, int]  # the first and last row that scroll
    tab_stops: list[int]


class Grid(Protocol):
    def write(self, output: bytes) -> None:
        """Take framed output that has no strings, and no modes but those that move cells.

        It may also hide and show the cursor, which a grid need not heed.
        """

    def resize(self, cols: int, rows: int) -> None: ...

    def caret(self, *, from_origin: bool = False) -> tuple[int, int]: ...

    def visible(self) -> list[Row]: ...

    def picture(self, *, scrollback: bool = True) -> Picture: ...

    def close(self) -> None: ...


def join_cells(cells: Iterable[Cell]) -> str:
    runs = ((sgr, "".join(map(itemgetter(0), run))) for sgr, run in groupby(cells, itemgetter(1)))
    return "".join(sgr + text + RESET if sgr and text else text for sgr, text in runs)


def make_row(cells: Iterable[Cell], wrap: Wrap) -> Row:
    ansi = join_cells(cells)
    return Row(ansi.rstrip(" ") if wrap is Wrap.NONE else ansi, wrap)


def join_wrapped(rows: Iterable[Row]) -> list[str]:
    """The lines that `rows` were wrapped from."""
    lines, parts = [], []
    for row in rows:
        parts.append(row.ansi)
        if row.wrap is Wrap.NONE:
            lines.append("".join(parts))
            parts.clear()
    return [*lines, "".join(parts)] if parts else lines
