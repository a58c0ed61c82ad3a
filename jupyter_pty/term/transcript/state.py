"""All that a transcript holds beyond its final lines, as plain values.

The plain attributes of its parts are stored by name. So a new one needs only its default, and one
that is renamed starts from its default once, after the upgrade.
"""

from dataclasses import dataclass

from jupyter_pty.term.transcript.grid import Grid
from jupyter_pty.term.transcript.parser import Parser
from jupyter_pty.term.transcript.row import Row

Attributes = dict[str, bool | int | str]
_PLAIN = (bool, int, str)
RowState = tuple[str, dict[int, str], int, int, bool, bool, bool]


@dataclass(kw_only=True)
class TranscriptState:
    parts: list[Attributes]
    height: int
    rows: dict[int, RowState]
    """Those that hold text."""
    sealed: list[int]
    frame: tuple[list[int], str] | None
    started: int | None
    """The length of a wrapped line's start that has left the grid. The tail begins with it."""
    undecoded: list[int]


def dump(grid: Grid, parser: Parser) -> TranscriptState:
    frame, rows = grid.frame, grid.rows
    # A frame whose rows have left the grid can no longer be drawn over.
    is_here = frame is not None and all(row in rows for row in frame[0])
    return TranscriptState(
        parts=[
            {name: value for name, value in vars(part).items() if type(value) in _PLAIN}
            for part in _parts(grid, parser)
        ],
        height=len(rows),
        rows={
            y: (row.cells, dict(row.marks), row.ink, row.indent, row.wrapped, row.ended, row.sealed)
            for y, row in enumerate(rows)
            if row.cells or row.ended or row.wrapped or row.marks or row.ink or row.indent
        },
        sealed=[y for y, row in enumerate(rows) if row.sealed],
        frame=([*map(rows.index, frame[0])], frame[1]) if frame and is_here else None,
        started=None if grid.final.started is None else len(grid.final.started),
        undecoded=list(parser.decoder.getstate()[0]),
    )


def restore(state: TranscriptState, tail: str, grid: Grid, parser: Parser) -> None:
    for part, attributes in zip(_parts(grid, parser), state.parts, strict=True):
        vars(part).update({name: attributes[name] for name in attributes.keys() & vars(part)})
    grid.rows = rows = [Row() for _ in range(state.height)]
    for y in state.sealed:
        rows[y].sealed = True
    for y, (cells, marks, *_) in state.rows.items():
        row = rows[y]
        row.cells, row.marks = cells, dict(marks)
        row.ink, row.indent, row.wrapped, row.ended, row.sealed = state.rows[y][2:]
    grid.frame = state.frame and ([rows[y] for y in state.frame[0]], state.frame[1])
    if state.started is not None:
        # The tail leaves out the blanks that wipe a line.
        start = tail.encode().partition(b"\n")[0][: state.started]
        grid.final.started = bytearray(start.ljust(state.started))
    parser.decoder.setstate((bytes(state.undecoded), 0))


def _parts(grid: Grid, parser: Parser) -> list[object]:
    return [grid, grid.redraws, parser, parser.controls]
