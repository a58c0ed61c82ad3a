"""The libghostty engine."""

import re

from jupyter_pty.term.screen.ghostty_cells import cursor_pen, read_cells, read_row, read_scrollback
from jupyter_pty.term.screen.ghostty_terminal import NativeTerminal
from jupyter_pty.term.screen.grid import Cursor, Page, Picture, Row, join_cells
from jupyter_pty.term.screen.repaint import restore_cursor

_ROW_BYTES, _WORTH_PACKING = 128, 2**13
_ORIGIN, _INSERT = 6, 0x8000 | 4  # the top bit marks a mode that is not private
_REGION = re.compile(r"\x1b\[(\d+);(\d+)r")
_TAB_STOP = re.compile(r"\x1b\[(\d+)G\x1bH")
_CHARSET = re.compile(r"\x1b[()].|\x0e")


class GhosttyGrid:
    def __init__(self, cols: int, rows: int, scrollback: int) -> None:
        self._scrollback = scrollback
        self._terminal = NativeTerminal(cols, rows)
        self._terminal.keep(cols, scrollback + rows)
        self._unpacked = 0

    def write(self, output: bytes) -> None:
        self._unpacked += len(output) + _ROW_BYTES * output.count(b"\n", 0, _WORTH_PACKING)
        self._terminal.write(output)

    def resize(self, cols: int, rows: int) -> None:
        self._terminal.keep(max(cols, self._terminal.get("COLS")), self._scrollback + rows)
        self._terminal.resize(cols, rows)

    def caret(self, *, from_origin: bool = False) -> tuple[int, int]:
        terminal = self._terminal
        top = _region(terminal)[0] if from_origin and terminal.mode(_ORIGIN) else 0
        return max(terminal.get("CURSOR_Y") - top, 0), terminal.get("CURSOR_X")

    def visible(self) -> list[Row]:
        if self._unpacked >= _WORTH_PACKING:  # Packing at each write would slow a flood.
            self._unpacked = 0
            self._terminal.compress(self._scrollback)
        return _visible(self._terminal)

    def picture(self, *, scrollback: bool = True) -> Picture:
        # Only the active screen and cursor can be read, so the terminal is switched to the others
        # and back. Its snapshot API would make a copy for that, but refuses some resized screens.
        terminal, depth = self._terminal, self._scrollback * scrollback
        region = _region(terminal)
        columns = (int(column) - 1 for column in _TAB_STOP.findall(terminal.describe("tabstops")))
        tab_stops = [column for column in columns if column]
        if terminal.get("ACTIVE_SCREEN", "int"):
            active = alternate = _page(terminal, 0)
            terminal.write(b"\x1b[?47l")
            primary = _page(terminal, depth)
            terminal.write(b"\x1b[?47h")
        else:
            active = primary = _page(terminal, depth)
            alternate = None
        moving_back = restore_cursor(active.cursor, region[0]).encode()
        terminal.write(b"\x1b[4l%s\x1b[4h" % moving_back if terminal.mode(_INSERT) else moving_back)
        if scrollback:
            terminal.compress(self._scrollback)
        return Picture(primary, alternate, region, tab_stops)

    def close(self) -> None:
        self._terminal.close()


def _visible(terminal: NativeTerminal) -> list[Row]:
    return [read_row(terminal, "ACTIVE", row) for row in range(terminal.get("ROWS"))]


def _page(terminal: NativeTerminal, scrollback: int) -> Page:
    """Read the active screen, which leaves the cursor where it was last saved."""
    rows = read_scrollback(terminal, scrollback) + _visible(terminal)
    cursor = _cursor(terminal)
    terminal.write(b"\x1b8")
    return Page(rows, cursor, _cursor(terminal))


def _cursor(terminal: NativeTerminal) -> Cursor:
    row, col = terminal.get("CURSOR_Y"), terminal.get("CURSOR_X")
    wraps = terminal.get("CURSOR_PENDING_WRAP", "bool") and col == terminal.get("COLS") - 1
    return Cursor(
        row,
        col,
        pen=cursor_pen(terminal),
        charsets="".join(_CHARSET.findall(terminal.describe("charsets"))),
        origin=terminal.mode(_ORIGIN),
        filled_row=join_cells(read_cells(terminal, "ACTIVE", row)) if wraps else "",
    )


def _region(terminal: NativeTerminal) -> tuple[int, int]:
    if region := _REGION.search(terminal.describe("scrolling_region")):
        return int(region[1]) - 1, int(region[2]) - 1
    return 0, terminal.get("ROWS") - 1
