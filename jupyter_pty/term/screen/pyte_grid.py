"""The pyte engine. It is slow, so output waits until someone looks, and floods are cut short."""

from pyte import modes

from jupyter_pty.term.screen import flood
from jupyter_pty.term.screen.grid import Cursor, Page, Picture, Row, join_cells
from jupyter_pty.term.screen.pyte_cells import Line
from jupyter_pty.term.screen.pyte_screen import LINE_DRAWING, CursorState, MendedScreen
from jupyter_pty.term.screen.pyte_stream import interpret
from jupyter_pty.term.style import to_sgr

# How many characters arrive before the backlog is shortened.
BACKLOG_STEP = 65_536
# And how many while it has to be emulated in full, so that no one write takes long.
_SLOW_STEP = 2048
_WORTH_A_COPY = 2
"""A backlog that is this many times as long as the part of it that can be seen."""


class PyteGrid:
    def __init__(self, cols: int, rows: int, scrollback: int) -> None:
        self._screen = MendedScreen(cols, rows, scrollback)
        self._scrollback = scrollback
        # The backlog: a simple run that is shortened already, and then what has arrived since.
        self._run = ""
        self._arrived: list[str] = []
        self._growth = 0
        self._step = BACKLOG_STEP
        self._copy: MendedScreen | None = None

    def write(self, output: bytes) -> None:
        self._copy = None
        self._arrived.append(output.replace(b"\x1b[?25h", b"").replace(b"\x1b[?25l", b"").decode())
        self._growth += len(output) + 64  # a piece costs memory even when it is short
        if self._growth >= self._step:
            self._shorten_backlog()
            if len(self._run) > 4 * self._reach * self._screen.columns:
                self._current()

    def resize(self, cols: int, rows: int) -> None:
        self._current().resize(rows, cols)

    def caret(self, *, from_origin: bool = False) -> tuple[int, int]:
        screen = self._glimpse()
        top = screen.region.top if from_origin and modes.DECOM in screen.mode else 0
        return screen.cursor.y - top, min(screen.cursor.x, screen.columns - 1)

    def visible(self) -> list[Row]:
        return self._rows(self._glimpse().buffer)

    def picture(self, *, scrollback: bool = True) -> Picture:
        screen = self._current() if scrollback else self._glimpse()
        primary, alternate = self._page(screen.buffer, screen.cursor_state, screen.saved), None
        if screen.covered:
            buffer, saved = screen.covered
            primary, alternate = self._page(buffer, saved, saved), primary
        if scrollback:
            primary.rows[:0] = screen.scrollback
        tab_stops = sorted(stop for stop in screen.tabstops if 0 < stop < screen.columns)
        return Picture(primary, alternate, screen.region, tab_stops)

    def close(self) -> None:
        self._run, self._copy = "", None
        self._arrived.clear()
        self._screen.reset()

    @property
    def _reach(self) -> int:
        """After this many more rows, a row is gone from the screen and from the scrollback."""
        return self._scrollback + 2 * self._screen.lines

    def _current(self) -> MendedScreen:
        if self._arrived:
            self._shorten_backlog()
        interpret(self._screen, self._run)
        self._run, self._copy = "", None
        return self._screen

    def _glimpse(self) -> MendedScreen:
        """For a look with no scrollback. In a flood it is a copy, which is spared those rows."""
        if self._arrived:
            self._shorten_backlog()
        if self._copy is None and self._is_scrolling():
            seen = flood.last_lines(self._run, 2 * self._screen.lines)
            if len(self._run) > _WORTH_A_COPY * len(seen):
                self._copy = self._screen.without_scrollback()
                interpret(self._copy, seen)
        return self._copy or self._current()

    def _shorten_backlog(self) -> None:
        """Run what cannot be skipped, and keep what matters of the rest."""
        screen, text = self._screen, "".join(self._arrived)
        self._arrived.clear()
        self._growth = 0
        start = flood.simple_run_start(text)
        self._step = _SLOW_STEP if 2 * start > len(text) else max(BACKLOG_STEP, len(self._run))
        if start:
            interpret(screen, self._run)
            self._draw_fewer_frames(text[:start])
            self._run = ""
        run = self._run + text[start:]
        if len(run) > self._reach:
            run = flood.last_rows(self._last_lines(run), screen.columns, screen.lines, self._reach)
        self._run = run if modes.IRM in screen.mode else flood.last_frames(run, screen.columns)

    def _draw_fewer_frames(self, text: str) -> None:
        """Progress bars that move the cursor up are thinned out too."""
        screen, done = self._screen, 0
        for first, after in flood.covered_frames(text, screen.columns, screen.lines):
            interpret(screen, text[done:first])
            is_plain = modes.IRM not in screen.mode and modes.DECAWM in screen.mode
            done = after if is_plain and screen.region == (0, screen.lines - 1) else first
            interpret(screen, flood.colours_of(text[first:done]))
        interpret(screen, text[done:])

    def _last_lines(self, run: str) -> str:
        screen = self._screen
        # The first lines may land on rows that never scroll.
        if not self._is_scrolling():
            start = flood.first_lines_end(run, screen.lines)
            interpret(screen, run[:start])
            run = run[start:]
        if not self._is_scrolling():
            return run
        run = flood.last_lines(run, self._reach)
        wraps = modes.DECAWM in screen.mode
        return flood.last_wrapped_lines(run, screen.columns, self._reach) if wraps else run

    def _is_scrolling(self) -> bool:
        """Whether the cursor starts the last row of the scroll region."""
        return (self._screen.cursor.y, self._screen.cursor.x) == (self._screen.region.bottom, 0)

    def _rows(self, buffer: dict[int, Line]) -> list[Row]:
        return [buffer[row].to_row(self._screen.columns) for row in range(self._screen.lines)]

    def _page(self, buffer: dict[int, Line], cursor: CursorState, saved: CursorState) -> Page:
        return Page(self._rows(buffer), self._cursor(buffer, cursor), self._cursor(buffer, saved))

    def _cursor(self, buffer: dict[int, Line], state: CursorState) -> Cursor:
        cols, row = self._screen.columns, min(state.row, self._screen.lines - 1)
        selections = {
            "\x1b(0": state.g0 is LINE_DRAWING,
            "\x1b)0": state.g1 is LINE_DRAWING,
            "\x0e": state.shifted,
        }
        return Cursor(
            row,
            min(state.col, cols - 1),
            pen=to_sgr(state.pen),
            charsets="".join(sequence for sequence, chosen in selections.items() if chosen),
            origin=state.origin,
            filled_row=join_cells(buffer[row].cells(cols)) if state.col >= cols else "",
        )
