"""A guess at which rows the running program will draw again.

A live display sits at the end of the output and is pushed down by messages printed above it. So it
is taken to be the last rows printed, as many as the program has ever gone back over. It is given
up once more new rows than that have followed with no going back, unless the cursor is hidden, as
it is for as long as most live displays run.
"""


class Redraws:
    def __init__(self) -> None:
        # The lowest row that printing has led to. A jump down to a status line does not count.
        self.frontier = 0
        self.cursor_hidden = False
        self._height = 0
        self._new_rows = 0

    @property
    def first_row(self) -> int:
        return max(self.frontier - self._height, 0)

    def changed(self, y: int) -> None:
        """Note a change to a row."""
        if y < self.frontier:
            self._height = max(self._height, self.frontier - y)
            self._new_rows = 0

    def has_reached(self, y: int) -> bool:
        """Whether printing has led to a row, and a change to it would tell nothing new."""
        return y == self.frontier or (self.first_row <= y < self.frontier and not self._new_rows)

    def advanced(self, y: int, count: int = 1) -> None:
        """Note that printing has led on to a new row, or over several."""
        self.frontier = y
        if self._height:
            self._new_rows += count
            if self._new_rows > self._height and not self.cursor_hidden:
                self._height = 0

    def resized(self, rows: int, lost: int) -> None:
        """Fit a screen that now has this many rows, having lost some at its top."""
        self.frontier = min(max(self.frontier - lost, 0), rows - 1)
        self._height = min(self._height, rows - 1)

    def forget(self) -> None:
        self.frontier = self._height = 0
