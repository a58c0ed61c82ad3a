"""pyte's screen, mended: drawing, erasing and scrolling."""

import re
from collections import deque
from typing import Any

import pyte
from pyte import modes
from pyte.screens import Char, Margins
from wcwidth import wcwidth

from jupyter_pty.term.screen.grid import Row, Wrap
from jupyter_pty.term.screen.pyte_cells import BLANK, Line, chars, shared_char
from jupyter_pty.term.style import PLAIN, Style, apply_sgr, to_sgr

# Runs that surely take a cell for each character (Latin, boxes and bars), or else one character.
_NARROW_RUN = re.compile(r"([ -~\xae-\u02ff\u2500-\u259f]+)|(.)", re.DOTALL)
_MAX_MARKS = 32


class EditingScreen(pyte.Screen):
    """As in pyte, the cursor is one past the last column while a wrap is pending."""

    buffer: dict[int, Line]  # type: ignore[assignment]

    def __init__(self, columns: int, lines: int, scrollback: int) -> None:
        self.scrollback: deque[Row] = deque(maxlen=scrollback)
        super().__init__(columns, lines)

    def reset(self) -> None:
        super().reset()
        self.buffer = self.blank_buffer()
        self.scrollback.clear()
        self.keeps_scrollback = True
        self.pen = PLAIN

    def blank_buffer(self) -> dict[int, Line]:
        return {row: Line() for row in range(self.lines)}

    @property
    def region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    @property
    def _erased(self) -> Char:
        """Erasing leaves the pen's background, and none of its other attributes."""
        background = self.pen.background
        return BLANK if background is None else shared_char(" ", to_sgr(Style(None, background)))

    def set_pen(self, parameters: str) -> None:
        self.pen = apply_sgr(self.pen, parameters)

    def draw(self, data: str) -> None:
        charset = self.g1_charset if self.charset else self.g0_charset
        if charset is not pyte.charsets.LAT1_MAP:
            data = data.translate(charset)
        sgr = to_sgr(self.pen)
        for run, other in _NARROW_RUN.findall(data):
            width = wcwidth(other) if other else 1
            if width == 1:
                self._draw_narrow(run or other, sgr)
            elif width == 2 and self.columns > 1:
                self._draw_wide(other, sgr)
            elif width == 0:
                self._combine(other)

    def repeat(self, count: int) -> None:
        """Draw the character before the cursor again, for at most a screenful."""
        line, col = self.buffer[self.cursor.y], self.cursor.x - 1
        if col >= 0:
            character = (line[col].data or line[col - 1].data)[0]
            self.draw(character * min(count or 1, self.columns * self.lines))

    def _draw_narrow(self, text: str, sgr: str) -> None:
        done = 0
        while done < len(text):
            if self.cursor.x == self.columns:
                if modes.DECAWM in self.mode:
                    self._wrap(Wrap.FULL)
                else:
                    self.cursor.x, done = self.columns - 1, len(text) - 1
            part = text[done : done + self.columns - self.cursor.x]
            self._put(list(chars(part, sgr)))
            done += len(part)

    def _draw_wide(self, character: str, sgr: str) -> None:
        room = self.columns - self.cursor.x
        if room < 2:
            if modes.DECAWM not in self.mode:
                return
            if room:
                self.erase_characters(1)
            self._wrap(Wrap.EARLY if room else Wrap.FULL)
        self._put(list(chars((character, ""), sgr)))

    def _combine(self, mark: str) -> None:
        line, col = self.buffer[self.cursor.y], self.cursor.x - 1
        if col > 0 and not line[col].data:
            col -= 1
        if col >= 0 and len(line[col].data) < _MAX_MARKS:
            line[col] = shared_char(line[col].data + mark, line[col].fg)

    def _put(self, cells: list[Char]) -> None:
        if modes.IRM in self.mode:
            self.insert_characters(len(cells))
        self.buffer[self.cursor.y].replace(self.cursor.x, cells, self.columns)
        self.cursor.x += len(cells)

    def _wrap(self, wrap: Wrap) -> None:
        self.buffer[self.cursor.y].wrap = wrap
        self.cursor.x = 0
        self.index()

    def index(self) -> None:
        self.ensure_hbounds()
        if self.cursor.y == self.region.bottom:
            self.scroll_up(1)
        elif self.cursor.y < self.lines - 1:
            self.cursor.y += 1

    def reverse_index(self) -> None:
        self.ensure_hbounds()
        if self.cursor.y == self.region.top:
            self.scroll_down(1)
        elif self.cursor.y:
            self.cursor.y -= 1

    def scroll_up(self, count: int) -> None:
        top, bottom = self.region
        count = min(count or 1, bottom - top + 1)
        if top == 0 and self.keeps_scrollback:
            self.scrollback.extend(self.buffer[row].to_row(self.columns) for row in range(count))
        self._move_rows(top, -count)

    def scroll_down(self, count: int) -> None:
        self._move_rows(self.region.top, count or 1)

    def insert_lines(self, count: int | None = None) -> None:
        self._move_rows_at_cursor(count or 1)

    def delete_lines(self, count: int | None = None) -> None:
        self._move_rows_at_cursor(-(count or 1))

    def _move_rows_at_cursor(self, down: int) -> None:
        if self.region.top <= self.cursor.y <= self.region.bottom:
            self._move_rows(self.cursor.y, down)
            self.cursor.x = 0

    def _move_rows(self, top: int, down: int) -> None:
        """Move the rows from `top` to the end of the scroll region."""
        rows = range(top, self.region.bottom + 1)
        lines = list(map(self.buffer.__getitem__, rows))
        fresh = [Line(self._erased) for _ in range(min(abs(down), len(rows)))]
        moved = fresh + lines if down > 0 else lines[len(fresh) :] + fresh
        self.buffer.update(zip(rows, moved, strict=False))

    def insert_characters(self, count: int | None = None) -> None:
        self.ensure_hbounds()
        self.buffer[self.cursor.y].insert(self.cursor.x, count or 1, self._erased, self.columns)

    def delete_characters(self, count: int | None = None) -> None:
        self.ensure_hbounds()
        self.buffer[self.cursor.y].delete(self.cursor.x, count or 1, self._erased, self.columns)

    def move_columns(self, col: int, right: int) -> None:
        """Insert or delete columns at `col`, in every row of the scroll region."""
        top, bottom = self.region
        edit = Line.insert if right > 0 else Line.delete
        for row in range(top, bottom + 1) if top <= self.cursor.y <= bottom else ():
            edit(
                self.buffer[row], min(col, self.columns - 1), abs(right), self._erased, self.columns
            )

    def erase_characters(self, count: int | None = None) -> None:
        self.ensure_hbounds()
        self._erase(self.cursor.x, self.cursor.x + (count or 1))

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how in (0, 1, 2):
            self._erase(
                0 if how else self.cursor.x, self.cursor.x + 1 if how == 1 else self.columns
            )

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        if how == 3 and self.keeps_scrollback:
            self.scrollback.clear()
        elif how in (0, 1, 2):
            self.erase_in_line(how)
            start = 0 if how else self.cursor.y + 1
            for row in range(start, self.cursor.y if how == 1 else self.lines):
                self.buffer[row] = Line(self._erased)

    def _erase(self, start: int, end: int) -> None:
        line, end = self.buffer[self.cursor.y], min(end, self.columns)
        if end - start == self.columns:
            self.buffer[self.cursor.y] = Line(self._erased)
            return
        line.replace(start, [self._erased] * (end - start), self.columns)
        if end == self.columns:
            line.wrap = Wrap.NONE

    def alignment_display(self) -> None:
        self.margins = None
        self.cursor_position()
        self.buffer = {row: Line(BLANK, chars("E" * self.columns, "")) for row in range(self.lines)}
