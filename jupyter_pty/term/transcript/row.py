"""One row of the grid, which can give back its text exactly as it was printed."""

from jupyter_pty.term.transcript.cells import FILLER

_MOST_MARKS = 32


class Row:
    """Cells up to the last one written. A tab is kept as one wide character."""

    __slots__ = ("cells", "ended", "indent", "ink", "marks", "sealed", "wrapped")

    def __init__(self) -> None:
        self.cells = ""
        # Characters of no width, by the column that they stand before.
        self.marks: dict[int, str] = {}
        # Where the text once reached. A blank there has wiped something.
        self.ink = 0
        # The column at which this row's line began, if the cursor was left there by another.
        self.indent = 0
        self.wrapped = False  # its line goes on in the next row
        self.ended = False  # a line feed left it, so it is a line even when empty
        self.sealed = False  # the screen still shows final text here

    @property
    def is_line(self) -> bool:
        return bool(self.cells or self.ended or self.marks or self.wrapped)

    @property
    def blank(self) -> bool:
        return not (self.marks or self.cells.strip(" "))

    @property
    def wiped(self) -> bool:
        """Whether the blanks at its end cover older text."""
        return self.ink > 0 and self.cells[self.ink - 1] == " "

    def text(self) -> str:
        cells = self.cells
        for column in sorted(self.marks, reverse=True) if self.marks else ():
            cells = cells[:column] + self.marks[column] + cells[column:]
        return cells[self.indent :].replace(FILLER, "")

    def write(self, x: int, cells: str) -> None:
        """Put cells at a column, over what is there."""
        if x != len(self.cells) or self.indent:
            self._prepare(x)
        old, end = self.cells, x + len(cells)
        if x < len(old):
            if self.marks or FILLER in old:
                old = self._vacate(x, end)
            self.cells = old[:x] + cells + old[end:]
        else:
            self.cells = old + cells
        inked = len(cells.rstrip(" "))
        if inked and x + inked > self.ink:
            self.ink = x + inked

    def attach(self, x: int, char: str) -> bool:
        """Add a character of no width before a column, unless too many are there already."""
        if len(self.marks.get(x, "")) >= _MOST_MARKS:
            return False
        self._prepare(x)
        self.marks[x] = self.marks.get(x, "") + char
        return True

    def extend(self, other: "Row") -> None:
        """Take on the row into which this one wrapped."""
        start = len(self.cells)
        for x, mark in other.marks.items():
            self.marks[start + x] = self.marks.get(start + x, "") + mark
        self.cells += other.cells
        self.ink = start + other.ink if other.ink else self.ink
        self.wrapped, self.ended = other.wrapped, other.ended

    def ends_by(self, x: int) -> bool:
        """Whether text put at this column would cover nothing."""
        return x >= len(self.cells) or (x == 0 and self.blank)

    def erase(self, start: int, end: int) -> None:
        """Blank a range of cells."""
        end = min(end, len(self.cells))
        if start < end:
            cells = self._vacate(start, end)
            self.cells = cells[:start] + " " * (end - start) + cells[end:]

    def truncate(self, x: int) -> None:
        """Remove the cells from a column on."""
        if x < len(self.cells):
            self.delete(x, len(self.cells) - x)

    def delete(self, x: int, count: int) -> None:
        """Remove cells and close the gap."""
        if x >= len(self.cells):
            return
        wiped = self.wiped and not self.wrapped
        cells = self._vacate(x, x + count)
        self._shift_marks(x, -count)
        cells = cells[:x] + cells[x + count :]
        self.ink = len(cells.rstrip(" "))
        self.cells = cells[: self.ink] if wiped and not self.marks else cells
        self.indent = min(self.indent, x)

    def insert(self, x: int, count: int, width: int) -> None:
        """Open a gap of blanks. What is pushed past the width is lost."""
        if x >= len(self.cells):
            return
        cells = self._vacate(x, x)
        self._shift_marks(x, count)
        self.cells = cells[:x] + " " * count + cells[x:]
        self.ink = len(self.cells.rstrip(" "))
        self.truncate(width)

    def _prepare(self, x: int) -> None:
        """Make the row reach a column where text is about to go."""
        if x < self.indent or (x > self.indent and not self.cells):
            self.indent = 0
        if x:
            self.cells = self.cells.ljust(x)
        elif self.blank:
            # A row that was wiped with blanks starts anew, so a message printed there is exact.
            self.cells, self.ink = "", 0

    def _vacate(self, start: int, end: int) -> str:
        """The cells, with a wide character that either edge cuts blanked. Drops marks within."""
        if self.marks:
            low = start + 1 if start or start == end else 0
            self.marks = {x: mark for x, mark in self.marks.items() if not low <= x <= end}
        cells = self.cells
        for edge in (start, end):
            if cells[edge : edge + 1] == FILLER:
                before, after = cells[:edge].rstrip(FILLER)[:-1], cells[edge:].lstrip(FILLER)
                cells = before.ljust(len(cells) - len(after)) + after
        return cells

    def _shift_marks(self, after: int, by: int) -> None:
        if self.marks:
            self.marks = {x + by if x > after else x: mark for x, mark in self.marks.items()}
