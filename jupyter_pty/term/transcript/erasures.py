"""The fast path for lines among a live display, which erases its rows before it draws them again.

Such output treats its lines as a stack: printing pushes some, and going up and erasing pops one.
So the run is worked out on a list of strings, and only what is left of it is printed.
"""

import copy
import re
from functools import lru_cache

from jupyter_pty.term.transcript import bulk
from jupyter_pty.term.transcript.cells import NARROW
from jupyter_pty.term.transcript.grid import Grid
from jupyter_pty.term.transcript.row import Row

_RETURN, _ERASE = r"(?:\r(?!\n)|\x1b\[1?G)", r"\x1b\[[02]?K"


@lru_cache(8)
def _step(cols: int) -> re.Pattern[str]:
    """It begins and ends at the start of an empty row."""
    return re.compile(
        rf"((?:\x1b\[1?A\r?{_ERASE})*+)((?:{NARROW}*+\r\n)*+)(?:\x1b\[\?25([hl]))?"
        rf"(?:{NARROW}{{0,{cols}}}+{_RETURN}++{_ERASE}|{_RETURN}|{_ERASE})*+"
    )


def take(grid: Grid, text: str, position: int) -> int:
    """Print such output from a position on, and say where it ends."""
    if not _is_ready(grid):
        return position
    cols, y, redraws = grid.cols, grid.y, copy.copy(grid.redraws)
    lines: list[str] = []
    # Here `y` and the frontier count on past the screen's last row, as if it never scrolled.
    for step in _step(cols).finditer(text, position):
        erased, printed, cursor = step.groups()
        if step.end() == position:
            break
        if count := erased.count("A"):
            is_in_reach = count <= len(lines) and redraws.frontier - y + count < len(grid.rows)
            if not is_in_reach or max(map(len, lines[-count:])) > cols:
                break
            del lines[-count:]
            redraws.changed(y := y - count)
        if printed:
            lines += (new := printed[:-2].split("\r\n"))
            y += len(new)
            if len(printed) > cols and max(map(len, new)) > cols:
                y += sum((len(line) - 1) // cols for line in new if line)
            if y > redraws.frontier:
                redraws.advanced(y, y - redraws.frontier)
        if cursor:
            redraws.cursor_hidden = cursor == "l"
        position = step.end()
    grid.rows[grid.y :] = [Row() for _ in grid.rows[grid.y :]]
    below = redraws.frontier - y
    bulk.print_lines(grid, "\n".join([*lines, "\n" * below]).encode())
    grid.redraws, redraws.frontier = redraws, grid.y
    grid.y -= below
    return position


def _is_ready(grid: Grid) -> bool:
    """Whether below the cursor are only rows that have just been erased, and then unused ones."""
    return (
        bulk.starts_line(grid)
        and grid.redraws.has_reached(grid.y)
        and not (grid.homed or grid.frame)
        and all(
            row.ended == (y < grid.redraws.frontier)
            and not (row.cells or row.marks or row.wrapped or row.sealed or row.indent)
            for y, row in enumerate(grid.rows[grid.y :], grid.y)
        )
    )
