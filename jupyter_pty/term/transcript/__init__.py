"""Terminal output as numbered lines of plain text. docs/reference/formats.md gives the rules.

The parser turns bytes into calls on a grid as large as the screen. A row that leaves the grid
joins the final lines, which never change.
"""

from jupyter_pty.term.transcript import live, state
from jupyter_pty.term.transcript.final import FinalLines
from jupyter_pty.term.transcript.grid import Grid
from jupyter_pty.term.transcript.parser import Parser

__all__ = ["Transcript"]


class Transcript:
    """The lines that a terminal has printed, the same however its bytes are split.

    `bulk=False` sends every line through the grid, which is how the fast path is tested.
    """

    def __init__(self, cols: int, rows: int, first_line: int = 1, *, bulk: bool = True) -> None:
        self._final = FinalLines(first_line)
        self._grid = Grid(cols, rows, self._final)
        self._parser = Parser(self._grid, bulk=bulk)
        self._tail: str | None = None
        self._cursor_line: int | None = None

    def dump(self) -> state.TranscriptState:
        """All that `restore` needs beside the tail. The final lines must have been taken."""
        return state.dump(self._grid, self._parser)

    def restore(self, dumped: state.TranscriptState, tail: str) -> None:
        """Go on where another was dumped. This one is new, and starts after its final lines."""
        self._tail = self._cursor_line = None
        state.restore(dumped, tail, self._grid, self._parser)

    def feed(self, data: bytes) -> None:
        """Read more of the terminal's output."""
        self._tail = self._cursor_line = None
        self._parser.feed(data)

    def resize(self, cols: int, rows: int, *, hold_width: bool = False) -> None:
        """Follow the terminal to a new size. Lines are not reflowed.

        Many programs, tqdm for one, ask for the width only once. With `hold_width`, a smaller one
        waits for the next seal, `release_width` or erasing, with which others begin to draw anew.
        """
        self._tail = self._cursor_line = None
        self._grid.resize(cols, rows, hold_width=hold_width)

    def release_width(self) -> None:
        self._grid.release_width()

    def seal(self) -> None:
        """Make every line final, an unfinished one too, at the start or end of a command.

        What a killed program left behind must not swallow the next one's output, so this also
        ends a half-received sequence, the alternate screen and the modes that discard text.
        """
        self._parser.reset()
        self._grid.seal()
        self._grid.reset_modes()
        self._tail, self._cursor_line = "", self.final + 1

    def take(self) -> bytes:
        """The lines that became final since the last call, in UTF-8, each with its line end."""
        return self._final.take()

    def tail(self) -> str:
        """The lines after `final`, which may still change. An unfinished one has no line end."""
        if self._tail is None:
            self._tail = live.text(self._grid)
        return self._tail

    @property
    def final(self) -> int:
        """The number of the last final line, taken or not."""
        return self._final.last

    @property
    def settled(self) -> int:
        """The number of the last line that is neither unfinished nor being redrawn.

        It steps back, never past `final`, when a program first moves up over its own lines.
        """
        grid = self._grid
        if grid.y <= grid.redraws.first_row:
            return self.cursor_line - 1
        return self.final + live.lines_above(grid, grid.redraws.first_row)

    @property
    def size(self) -> tuple[int, int]:
        return self._grid.size

    @property
    def cursor(self) -> tuple[int, int]:
        """Its column and its row on the screen, from 0."""
        return self._grid.x, self._grid.y

    @property
    def cursor_line(self) -> int:
        """The number of the line in which the next character lands."""
        if self._cursor_line is None:
            self._cursor_line = self.final + live.lines_above(self._grid, self._grid.y) + 1
        return self._cursor_line

    @property
    def cursor_text(self) -> str:
        """The line that the cursor is on."""
        at = self.cursor_line - self.final - 1
        return "".join(self.tail().split("\n")[at : at + 1])

    @property
    def at_fresh_line(self) -> bool:
        """Whether the cursor is at the start of an empty row with no text below it."""
        grid = self._grid
        return grid.x == 0 and all(row.blank and not row.sealed for row in grid.rows[grid.y :])

    @property
    def before_cursor(self) -> str:
        """The cells of its row."""
        return self._grid.rows[self._grid.y].cells[: self._grid.x].ljust(self._grid.x)

    @property
    def after_text(self) -> bool:
        """Whether there is text before the cursor in its row, as at a prompt."""
        return bool(self.before_cursor.strip())

    @property
    def alternate(self) -> bool:
        """Whether output goes to the alternate screen, and so is left out."""
        return self._parser.alternate
