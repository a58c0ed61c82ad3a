"""What control characters and escape sequences do to the grid. All others are dropped."""

from jupyter_pty.term.transcript.cells import FILLER
from jupyter_pty.term.transcript.grid import TAB_WIDTH, Grid
from jupyter_pty.term.transcript.row import Row


class Controls:
    def __init__(self, grid: Grid) -> None:
        self.alternate = False
        self._grid = grid
        self._saved_x = self._saved_y = 0
        self._saved_draws = False

    def character(self, char: str) -> None:
        if char == "\b":
            if self._grid.x == 0:
                self._grid.unwrap()
            self._to_column(self._column - 1)
        elif char in "\n\v\f":
            self._grid.line_feed()
        elif char in "\x0e\x0f":
            self._grid.shifted = char == "\x0e"

    def escape(self, name: str) -> None:
        grid = self._grid
        match name:
            case "7":
                self._saved_x, self._saved_y = grid.x, grid.y
                self._saved_draws = grid.first_draws
            case "8":
                grid.x, grid.y = self._saved_x, min(self._saved_y, len(grid.rows) - 1)
                grid.first_draws = self._saved_draws
            case "D":
                grid.line_feed()
            case "E":
                grid.x = 0
                grid.line_feed()
            case "M" if grid.y == grid.top:
                self._insert_rows(grid.top, 1)
            case "M":
                self._up(1)
            case "c":
                self._set_region(1, len(grid.rows))
                grid.clear()
                grid.reset_modes()
                self._saved_x = self._saved_y = 0
                self._saved_draws = False
            case _ if name[0] == "(":
                grid.first_draws = name == "(0"
            case _ if name[0] == ")":
                grid.second_draws = name == ")0"

    def sequence(self, parameters: str, name: str) -> None:
        """Carry out `CSI parameters name`."""
        if name in "hl":
            self._set_modes(parameters, name == "h")
            return
        first, _, rest = parameters.partition(";")
        if first and not first.isdigit():
            return
        number = int(first or 0)
        if name in "Hfr":
            second = int(rest) if rest.isdigit() else 0
            if name == "r":
                self._set_region(number or 1, second or len(self._grid.rows))
            else:
                self._to_position(number or 1, second or 1)
        elif name == "K":
            self._grid.release_width()
            self._erase_in_row(number)
        elif name == "J":
            self._grid.release_width()
            self._erase_in_screen(number)
        elif name in "ABCDEFGZ`ade":
            self._move(name, number or 1)
        elif name in "su":
            self.escape("7" if name == "s" else "8")
        else:
            self._edit(name, number or 1)

    @property
    def _column(self) -> int:
        return min(self._grid.x, self._grid.cols - 1)

    def _move(self, name: str, count: int) -> None:
        grid = self._grid
        match name:
            case "A" | "F":
                self._up(count)
            case "B" | "E" | "e":
                limit = grid.bottom if grid.y <= grid.bottom else len(grid.rows) - 1
                grid.x, grid.y = self._column, min(grid.y + count, limit)
            case "C" | "a":
                self._to_column(grid.x + count)
            case "D":
                self._to_column(self._column - count)
            case "G" | "`":
                self._to_column(count - 1)
            case "Z":
                self._to_column(((self._column - 1) // TAB_WIDTH - count + 1) * TAB_WIDTH)
            case "d":
                self._to_position(count, grid.x + 1)
        if name in "EF":
            grid.x = 0

    def _up(self, count: int) -> None:
        grid = self._grid
        grid.x, grid.y = self._column, max(grid.y - count, grid.top if grid.y >= grid.top else 0)

    def _to_column(self, x: int) -> None:
        if x <= 0:
            self._grid.carriage_return()
        else:
            self._grid.x = min(x, self._grid.cols - 1)

    def _to_position(self, row: int, column: int) -> None:
        grid = self._grid
        grid.y = min(row, len(grid.rows)) - 1
        self._to_column(column - 1)
        grid.homed = grid.x == grid.y == 0

    def _edit(self, name: str, count: int) -> None:
        grid = self._grid
        in_region = grid.top <= grid.y <= grid.bottom
        match name:
            case "@":
                grid.edit().insert(self._column, min(count, grid.cols), grid.cols)
            case "P":
                grid.edit().delete(self._column, count)
            case "X":
                grid.edit().erase(self._column, self._column + count)
            case "L" if in_region:
                self._insert_rows(grid.y, count)
                grid.x = 0
            case "M" if in_region:
                self._delete_rows(grid.y, count)
                grid.x = 0
            case "S":
                for _ in range(min(count, grid.bottom - grid.top + 1)):
                    grid.scroll_up()
            case "T":
                self._insert_rows(grid.top, count)
            case "b":
                repeated = grid.rows[grid.y].cells[: grid.x].rstrip(FILLER)[-1:]
                if repeated:
                    grid.print(repeated * min(count, grid.cols * len(grid.rows)))

    def _erase_in_row(self, mode: int) -> None:
        grid = self._grid
        if mode == 0 and grid.x < grid.cols:
            # At a full row this erases nothing: gcc and grep send it after every colour.
            row = grid.edit()
            row.wrapped = False
            row.truncate(grid.x)
            row.sealed = row.sealed and grid.x > 0
        elif mode == 1:
            grid.edit().erase(0, grid.x + 1)
        elif mode == 2:
            grid.note_end_of_frame()
            ended = grid.edit().ended
            grid.rows[grid.y] = Row()
            grid.rows[grid.y].ended = ended
            self._break_line_above(grid.y)

    def _erase_in_screen(self, mode: int) -> None:
        grid = self._grid
        # A live display that goes up to the corner row by row is redrawing, not clearing.
        if mode == 2 or (mode == 0 and grid.homed and grid.x == grid.y == 0):
            grid.clear()
        elif mode == 0:
            self._erase_in_row(0)
            grid.rows[grid.y].ended = grid.rows[grid.y].wrapped = False
            grid.rows[grid.y + 1 :] = [Row() for _ in grid.rows[grid.y + 1 :]]
        elif mode == 1:
            grid.finalize_above(grid.y)
            self._erase_in_row(1)

    def _insert_rows(self, y: int, count: int) -> None:
        rows, end = self._grid.rows, self._grid.bottom + 1
        count = min(count, end - y)
        rows[y:end] = [Row() for _ in range(count)] + rows[y : end - count]
        self._grid.redraws.changed(y)
        self._break_line_above(y)

    def _delete_rows(self, y: int, count: int) -> None:
        rows, end = self._grid.rows, self._grid.bottom + 1
        count = min(count, end - y)
        rows[y:end] = rows[y + count : end] + [Row() for _ in range(count)]
        self._grid.redraws.changed(y)
        self._break_line_above(y)

    def _break_line_above(self, y: int) -> None:
        """What takes this row's place does not continue the line that wrapped into it."""
        if y:
            self._grid.rows[y - 1].wrapped = False
        else:
            self._grid.final.end_line()

    def _set_region(self, first: int, last: int) -> None:
        grid = self._grid
        last = min(last, len(grid.rows))
        if first < last or (first, last) == (1, len(grid.rows)):
            # What stands above the region was printed before anything that will scroll out of it.
            if first - 1 > grid.top:
                grid.finalize_above(first - 1)
            grid.top, grid.bottom = first - 1, last - 1
            self._to_position(1, 1)

    def _set_modes(self, parameters: str, on: bool) -> None:
        grid = self._grid
        modes = parameters.removeprefix("?").split(";")
        if not parameters.startswith("?"):
            if "4" in modes:
                grid.inserting = on
            return
        for mode in modes:
            if mode == "7":
                grid.autowrap = on
            elif mode == "25":
                grid.redraws.cursor_hidden = not on
            elif mode in ("47", "1047", "1049"):
                self.alternate = on
