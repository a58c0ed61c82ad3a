"""pyte's screen, mended: cursor movement, the alternate screen and resizing."""

import copy
from collections import deque
from typing import NamedTuple, Self

from pyte import charsets, modes
from pyte.screens import Margins

from jupyter_pty.term.screen.grid import Row, join_wrapped
from jupyter_pty.term.screen.pyte_cells import Line, reflow
from jupyter_pty.term.screen.pyte_editing import EditingScreen
from jupyter_pty.term.style import PLAIN, Style

# pyte keeps a private mode as its number shifted by five bits.
_REVERSE_WRAP = 45 << 5
# pyte's map has the Linux console's extras, which turn "0" and "-" into symbols too.
LINE_DRAWING = charsets.LAT1_MAP[:0x60] + charsets.VT100_MAP[0x60:0x7F]


class CursorState(NamedTuple):
    row: int = 0
    col: int = 0
    pen: Style = PLAIN
    g0: str = charsets.LAT1_MAP
    g1: str = charsets.LAT1_MAP
    shifted: int = 0
    origin: bool = False


class MendedScreen(EditingScreen):
    def reset(self) -> None:
        super().reset()
        self.g1_charset = charsets.LAT1_MAP
        self.saved = CursorState()
        # The primary screen and its saved cursor, while the alternate screen is up.
        self.covered: tuple[dict[int, Line], CursorState] | None = None

    def without_scrollback(self) -> Self:
        """A copy on which a simple run (see `flood.py`) can be drawn with no effect on this."""
        twin = copy.copy(self)
        twin.buffer = {row: line.copy() for row, line in self.buffer.items()}
        twin.cursor, twin.scrollback = copy.copy(self.cursor), deque(maxlen=0)
        return twin

    @property
    def cursor_state(self) -> CursorState:
        charset = self.g0_charset, self.g1_charset, self.charset
        origin = modes.DECOM in self.mode
        return CursorState(self.cursor.y, self.cursor.x, self.pen, *charset, origin)

    def save_cursor(self) -> None:
        self.saved = self.cursor_state

    def restore_cursor(self) -> None:
        row, col, self.pen, self.g0_charset, self.g1_charset, self.charset, origin = self.saved
        (self.mode.add if origin else self.mode.discard)(modes.DECOM)
        self.cursor.y, self.cursor.x = row, min(col, self.columns)
        self.ensure_vbounds()

    def define_charset(self, code: str, mode: str) -> None:
        charset = LINE_DRAWING if code == "0" else charsets.LAT1_MAP
        if mode == "(":
            self.g0_charset = charset
        else:
            self.g1_charset = charset

    def switch_mode(self, number: int, on: bool) -> None:
        """Set or reset a DEC private mode."""
        if on and number in (1048, 1049):
            self.save_cursor()
        if number in (47, 1047, 1049):
            self._switch_screen(alternate=on)
        elif number != 1048:
            (self.set_mode if on else self.reset_mode)(number, private=True)
        if not on and number in (1048, 1049):
            self.restore_cursor()

    def _switch_screen(self, *, alternate: bool) -> None:
        if alternate and not self.covered:
            self.covered = self.buffer, self.saved
            self.buffer, self.saved = self.blank_buffer(), CursorState()
        elif self.covered and not alternate:
            (self.buffer, self.saved), self.covered = self.covered, None
        self.keeps_scrollback = not alternate

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        region = Margins((top or 1) - 1, min(bottom or self.lines, self.lines) - 1)
        if region.top < region.bottom:
            self.margins = region
            self.cursor_position()

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self.cursor_to_column(column)
        self.cursor_to_line(line)

    def cursor_to_line(self, line: int | None = None) -> None:
        self.cursor.y = (line or 1) - 1 + (self.region.top if modes.DECOM in self.mode else 0)
        self.ensure_hbounds()
        self.ensure_vbounds()

    def cursor_up(self, count: int | None = None) -> None:
        limit = self.region.top if self.cursor.y >= self.region.top else 0
        self.cursor.y = max(self.cursor.y - (count or 1), limit)
        self.ensure_hbounds()

    def cursor_down(self, count: int | None = None) -> None:
        limit = self.region.bottom if self.cursor.y <= self.region.bottom else self.lines - 1
        self.cursor.y = min(self.cursor.y + (count or 1), limit)
        self.ensure_hbounds()

    def cursor_down_past_margin(self, count: int) -> None:
        self.cursor.y += count or 1
        self.ensure_hbounds()
        self.ensure_vbounds()

    def backspace(self) -> None:
        wraps_back = _REVERSE_WRAP in self.mode and modes.DECAWM in self.mode
        if wraps_back and self.cursor.x == 0 and self.cursor.y > self.region.top:
            self.cursor.y, self.cursor.x = self.cursor.y - 1, self.columns - 1
        elif wraps_back and self.cursor.x == self.columns:
            self.cursor.x -= 1
        else:
            self.cursor_back()

    def move_by_tabs(self, count: int) -> None:
        if count > 0 and self.cursor.x < self.columns:
            ahead = sorted(stop for stop in self.tabstops if stop > self.cursor.x)
            self.cursor.x = ahead[count - 1] if count <= len(ahead) else self.columns
            self.ensure_hbounds()
        elif count < 0:
            behind = sorted(stop for stop in self.tabstops if stop < self.cursor.x)
            self.cursor.x = behind[count] if -count <= len(behind) else 0

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        """Reflow the primary screen, and crop the alternate, whose program will redraw it."""
        lines, columns = lines or self.lines, columns or self.columns
        if self.covered:
            primary, saved = self.covered
            primary, (row, col) = self._refit(primary, (saved.row, saved.col), lines, columns)
            self.covered = primary, saved._replace(row=row, col=col)
            self.buffer = {row: self._cropped(row, columns) for row in range(lines)}
        else:
            caret = self.cursor.y, self.cursor.x
            self.buffer, caret = self._refit(self.buffer, caret, lines, columns)
            self.cursor.y, self.cursor.x = caret
        if columns != self.columns:
            self.tabstops = set(range(8, columns, 8))
        self.lines, self.columns, self.margins = lines, columns, None
        self.ensure_hbounds()
        self.ensure_vbounds()

    def _cropped(self, row: int, columns: int) -> Line:
        line = self.buffer.get(row, Line())
        line.cut(columns)
        return Line(cells=(line[col] for col in range(min(columns, self.columns))))

    def _refit(
        self, buffer: dict[int, Line], caret: tuple[int, int], rows: int, columns: int
    ) -> tuple[dict[int, Line], tuple[int, int]]:
        if columns != self.columns:
            # The scrollback is only ever replayed, so whole lines wrap right at any width.
            joined = join_wrapped(self.scrollback)
            self.scrollback.clear()
            self.scrollback.extend(map(Row, joined))
        caret = min(caret[0], self.lines - 1), caret[1]
        lines = [buffer[row] for row in range(self.lines)]
        lines, (row, col) = reflow(lines, caret, self.columns, columns)
        while len(lines) > row + 1 and not lines[-1]:
            lines.pop()
        leaving = min(max(len(lines) - rows, 0), row)
        self.scrollback.extend(line.to_row(columns) for line in lines[:leaving])
        kept = dict(enumerate(lines[leaving : leaving + rows]))
        return {row: kept.get(row, Line()) for row in range(rows)}, (row - leaving, col)
