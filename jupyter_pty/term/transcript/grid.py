"""The rows that the cursor can still reach, and how text is printed on them.

Unlike a screen it forgets nothing: a row that scrolls off or is cleared goes to the final lines.
A row that holds no text and that no line feed has left is not a line at all. So sealing can empty
the grid and leave the cursor in place, and whatever is drawn over sealed text makes new lines.

A program that does not know the screen's width redraws a line as if it had not wrapped. A screen
then fills with the starts of old frames. Here such a line gets one wide row, as its program meant.
"""

from jupyter_pty.term.transcript.cells import FILLER, is_narrow, split_cells
from jupyter_pty.term.transcript.final import FinalLines
from jupyter_pty.term.transcript.redraws import Redraws
from jupyter_pty.term.transcript.row import Row

TAB_WIDTH = 8
_FEWEST_COLS = 2  # room for a wide character
_WIDE_LINE = 4096
_FEWEST_ALIKE = 8  # cells in which two frames agree; other text is no reason to drop a row
# DEC's special graphics, with which programs draw boxes.
_LINE_DRAWING = str.maketrans(
    "_`abcdefghijklmnopqrstuvwxyz{|}~", " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·"
)


class Grid:
    def __init__(self, cols: int, rows: int, final: FinalLines) -> None:
        self.final = final
        # Text wraps at `cols`, which can be more than the screen's width.
        self.cols = self._width = self._held_width = max(cols, _FEWEST_COLS)
        self._line_is_wide = False
        # The earlier rows of a wrapped line that may be a frame, and the cells of its last row.
        self.frame: tuple[list[Row], str] | None = None
        self.rows = [Row() for _ in range(max(rows, 1))]
        # `x` is `cols` or more when the row is full and the next character will wrap.
        self.x = self.y = 0
        # The scroll region, both rows included.
        self.top, self.bottom = 0, len(self.rows) - 1
        self.autowrap = True
        self.inserting = False
        # Whether each of the two character sets draws lines, and whether the second is in use.
        self.first_draws = self.second_draws = self.shifted = False
        # Whether the cursor was sent to the top left corner and nothing has been printed since.
        self.homed = False
        self.redraws = Redraws()

    @property
    def size(self) -> tuple[int, int]:
        return self._width, len(self.rows)

    @property
    def prints_normally(self) -> bool:
        """Whether there is no scroll region or unusual mode, which the fast paths rely on."""
        whole_screen = (self.top, self.bottom) == (0, len(self.rows) - 1)
        is_plain = self.autowrap and not (self.inserting or self._draws_lines)
        return whole_screen and is_plain and self.cols == self._width

    @property
    def _draws_lines(self) -> bool:
        return self.second_draws if self.shifted else self.first_draws

    def print(self, text: str) -> None:
        """Print text that has no control character but tabs."""
        self.homed = False
        if (self.first_draws or self.second_draws) and self._draws_lines:
            text = text.translate(_LINE_DRAWING)
        if self.inserting and len(text) > 1:
            # What is pushed off the row must not depend on how the text was split.
            for char in text:
                self.print(char)
            return
        if is_narrow(text):
            (self._write if self.x + len(text) < self.cols else self._put)(text)
            return
        for index, piece in enumerate(split_cells(text)):
            if index % 2 == 0:
                if piece:
                    self._put(piece)
            elif piece == "\t":
                self._tab()
            else:
                self._attach(piece[-1])

    def carriage_return(self) -> None:
        if self.x and self.rows[self.y - 1].wrapped:
            self.note_end_of_frame()
        self.x = 0

    def note_end_of_frame(self) -> None:
        """The last row of a wrapped line is about to be drawn over."""
        row = self.rows[self.y]
        if self.x >= len(row.cells) and (earlier := self._earlier_rows()):
            self.frame = earlier, row.cells.rstrip(" ")

    def unwrap(self) -> None:
        """Join the rows of the line that ends in the cursor's, so that it can go back over them."""
        if earlier := self._earlier_rows():
            self.x += sum(len(row.cells) for row in earlier)
            for row in [*earlier[1:], self.rows[self.y]]:
                earlier[0].extend(row)
            self.rows[self.y] = earlier[0]
            self._widen_line(len(earlier))

    def release_width(self) -> None:
        """Wrap where the screen does, after a resize that held the old width."""
        if self._held_width != self._width:
            self._held_width = self._width
            self._set_cols()

    def line_feed(self) -> None:
        self.homed = False
        if self._line_is_wide:
            self._narrow_line()
        self.rows[self.y].ended = True
        self._next_row()
        if self.x:
            # With no carriage return the column is kept, but it is not part of the next line.
            self.x = min(self.x, self.cols - 1)
            row = self.rows[self.y]
            if not (row.cells or row.marks):
                row.indent = self.x

    def edit(self) -> Row:
        """The cursor's row, for a change to it."""
        self.redraws.changed(self.y)
        return self.rows[self.y]

    def scroll_up(self) -> None:
        self.final.add_row(self.rows.pop(self.top))
        self.rows.insert(self.bottom, Row())

    def finalize_above(self, y: int) -> None:
        """Send the rows above one to the final lines, and leave empty ones in their place."""
        for index, row in enumerate(self.rows[:y]):
            self.final.add_row(row)
            self.rows[index] = Row()

    def clear(self) -> None:
        """Make every line final. The cursor stays where it is."""
        self.seal()
        for row in self.rows:
            row.sealed = False

    def seal(self) -> None:
        """Like `clear`, for text that stays on the screen."""
        used, final = self.used_rows(), self.final
        for y, row in enumerate(self.rows):
            # Most rows are as empty as the last command left them.
            continued = final.started is not None
            if row.cells or row.ended or row.marks or row.wrapped or row.indent or continued:
                if y < used:
                    final.add_row(row)
                self.rows[y] = Row()
                self.rows[y].sealed = row.sealed or not row.blank
        final.end_line()
        self.rows[self.y].indent = self.x
        self.redraws.forget()
        self._held_width, self.frame = self._width, None
        self._narrow_line()

    def reset_modes(self) -> None:
        self.autowrap = True
        self.inserting = self.redraws.cursor_hidden = False
        self.first_draws = self.second_draws = self.shifted = False

    def resize(self, cols: int, rows: int, *, hold_width: bool) -> None:
        self._width, rows = max(cols, _FEWEST_COLS), max(rows, 1)
        self._held_width = max(self._width, self._held_width if hold_width else 0)
        self._set_cols()
        del self.rows[max(self.used_rows(), self.y + 1, rows) :]
        lost = max(len(self.rows) - rows, 0)
        self.finalize_above(lost)
        self.rows = self.rows[lost:] + [Row() for _ in range(rows - len(self.rows))]
        self.y = max(self.y - lost, 0)
        self.redraws.resized(rows, lost)
        self.top, self.bottom = 0, rows - 1

    def used_rows(self) -> int:
        """How many rows are left without the blank ones at and below the cursor."""
        for y in range(len(self.rows) - 1, self.y, -1):
            if (self.rows[y].cells or self.rows[y].marks) and not self.rows[y].blank:
                return y + 1
        row = self.rows[self.y]
        printed_blanks = self.x and row.cells and not row.wiped
        return self.y + 1 if printed_blanks or not row.blank else self.y

    def _set_cols(self) -> None:
        self.cols = max(self._held_width, _WIDE_LINE if self._line_is_wide else 0)

    def _earlier_rows(self) -> list[Row]:
        """Those of the line that ends in the cursor's row, provided that all are still here."""
        start = self.y
        while start and self.rows[start - 1].wrapped:
            start -= 1
        is_whole = not self.rows[self.y].wrapped and (start or self.final.started is None)
        return self.rows[start : self.y] if is_whole and not self._line_is_wide else []

    def _widen_line(self, earlier_rows: int) -> None:
        """Leave the cursor's line no row but the cursor's, until the next line feed."""
        self.rows[self.y - earlier_rows : self.y] = [Row() for _ in range(earlier_rows)]
        self._line_is_wide, self.frame = True, None
        self._set_cols()

    def _narrow_line(self) -> None:
        self._line_is_wide = False
        self._set_cols()

    def _replaces_frame(self) -> bool:
        """Whether the row, now full, wipes the line that it was begun over, or is its next frame.

        A line editor also returns at the margin, but goes on with what stood there.
        """
        if self.frame is None:
            return False
        (earlier, old), row = self.frame, self.rows[self.y]
        in_place = self.rows[max(self.y - len(earlier), 0) : self.y] == earlier
        is_alike = sum(map(str.__eq__, row.cells, earlier[0].cells)) >= _FEWEST_ALIKE
        if not in_place or not (is_alike or row.blank) or row.cells.startswith(old):
            return False
        self._widen_line(len(earlier))
        return True

    def _put(self, cells: str) -> None:
        """With wrapping off, the row keeps what a screen has no room for, up to a wide line."""
        start, end = 0, len(cells)
        width = self.cols if self.autowrap else max(self.cols, _WIDE_LINE)
        if not self.autowrap and self.x < self.cols <= self.x + end:
            self.edit().truncate(self.cols)  # What stood beyond the margin was an older frame's.
        while end - start > width - self.x:
            stop = start + max(width - self.x, 0)
            wide_at_margin = cells[stop] == FILLER
            stop -= wide_at_margin
            if stop > start:
                self._write(cells[start:stop])
            if self.autowrap and self._replaces_frame():
                start, width = stop, self.cols
                continue
            if wide_at_margin or self.x == width < len(self.rows[self.y].cells):
                self.edit().truncate(self.x)
            self.rows[self.y].wrapped, self.rows[self.y].ended = True, False
            self.x, start = 0, stop
            self._next_row()
        self._write(cells[start:])

    def _write(self, cells: str) -> None:
        row = self.edit()
        if self.inserting:
            row.insert(self.x, len(cells), self.cols)
        row.write(self.x, cells)
        self.x += len(cells)

    def _tab(self) -> None:
        distance = min(TAB_WIDTH - self.x % TAB_WIDTH, self.cols - 1 - self.x)
        if not self.rows[self.y].ends_by(self.x):
            self.x += max(distance, 0)
        elif distance > 0:
            self._write("\t".ljust(distance, FILLER))
        else:
            self._attach("\t")

    def _attach(self, char: str) -> None:
        # An endless run of marks takes up cells after all, so that a row's size has a bound.
        if not self.edit().attach(self.x, char):
            self._put(char)

    def _next_row(self) -> None:
        self.frame = None
        if self.y == self.bottom:
            self.scroll_up()
            self.redraws.advanced(self.y)
        elif self.y < len(self.rows) - 1:
            self.y += 1
            if self.y > self.redraws.frontier:
                self.redraws.advanced(self.y)
