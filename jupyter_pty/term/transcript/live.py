"""Reading the lines that are still in the grid, by the rules that will make them final."""

from jupyter_pty.term import CUT_MARK
from jupyter_pty.term.transcript.grid import Grid


def text(grid: Grid) -> str:
    """The grid's lines, each with its line end but for an unfinished last one."""
    rows = grid.rows[: grid.used_rows()]
    started = grid.final.started
    continued = started is not None
    parts = [started.decode()] if started else []
    lines = []
    if (cut := grid.final.cut_among(rows)) is not None:
        lines.append("".join([*parts, *(row.text() for row in rows[:cut]), CUT_MARK]))
        parts.clear()
    for row in rows[cut:]:
        if continued or row.ended or row.cells or row.wrapped or row.marks:
            parts.append(row.text())
            continued = row.wrapped
            if not continued:
                line = "".join(parts)
                lines.append(line.rstrip(" ") if row.wiped else line)
                parts.clear()
    if continued:
        lines.append("".join(parts))
    elif lines and grid.y != len(rows) - 1 and (grid.y >= len(rows) or rows[-1].ended):
        lines.append("")
    return "\n".join(lines)


def lines_above(grid: Grid, y: int) -> int:
    """How many lines end above a row."""
    continued = grid.final.started is not None
    count = int(continued and grid.final.cut_among(grid.rows[: y + 1]) is not None)
    for row in grid.rows[:y]:
        if not row.wrapped and (row.ended or continued or row.cells or row.marks):
            count += 1
        continued = row.wrapped
    return count
