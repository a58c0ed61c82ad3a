"""Reading the stored recording."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from jupyter_pty.history import streams
from jupyter_pty.history.blocks import Block, Stream


@dataclass(kw_only=True)
class Chunk:
    """Output that arrived at one time, or a resize."""

    offset: int
    time: float
    data: bytes
    size: tuple[int, int] | None
    """Columns and rows, for a resize."""
    line: int = field(default=0, compare=False)
    """The transcript line on which the output began."""


def read_recording(
    db: sqlite3.Connection, terminal_id: str, offset: int, max_bytes: int
) -> list[Chunk]:
    """A resize comes with the output that follows it, or else with the last output."""
    chunks: list[Chunk] = []
    resizes: list[Chunk] = []
    room = max_bytes
    for chunk in _chunks_from(db, terminal_id, offset):
        if chunk.size:
            resizes.append(chunk)
            continue
        if room <= 0:
            return chunks
        chunks += [*resizes, chunk]
        resizes = []
        if len(chunk.data) > room:
            chunk.data = chunk.data[:room]
            return chunks
        room -= len(chunk.data)
    return chunks + resizes if chunks else []


def read_bytes(db: sqlite3.Connection, terminal_id: str, start: int, end: int) -> bytes:
    pieces = []
    for block in streams.blocks_from(db, terminal_id, Stream.RECORDING, start):
        pieces.append(block.data[max(start - block.start, 0) : max(end - block.start, 0)])
        if block.stop >= end:
            break
    return b"".join(pieces)


def _chunks_from(db: sqlite3.Connection, terminal_id: str, offset: int) -> Iterator[Chunk]:
    # A block that ends at the offset may end with a resize.
    for block in streams.blocks_from(db, terminal_id, Stream.RECORDING, offset - 1):
        marks = block.marks.tolist()
        stops = [mark[0] for mark in marks[1:]] + [block.stop]
        for (start, line, time, cols, rows), stop in zip(marks, stops, strict=True):
            if start == stop >= offset:
                yield Chunk(offset=start, time=time / 1000, data=b"", size=(cols, rows))
            elif stop > offset:
                start = max(start, offset)
                data = block.data[start - block.start : stop - block.start]
                yield Chunk(offset=start, time=time / 1000, data=data, size=None, line=line)


def offset_of_line(db: sqlite3.Connection, terminal_id: str, line: int, end: int) -> int:
    """The line starts inside the chunk before the first that lands on it or beyond, or with it."""
    row = db.execute(
        "SELECT id FROM blocks WHERE terminal = ? AND stream = ? AND reach >= ?"
        " ORDER BY reach, id LIMIT 1",
        (terminal_id, Stream.RECORDING, line),
    ).fetchone()
    block = (
        streams.sealed_block(db, row[0])
        if row
        else streams.open_block(db, terminal_id, Stream.RECORDING)
    )
    reached = end
    if block and len(landings := np.flatnonzero(block.marks[:, 1] >= line)):
        reached = int(block.marks[landings[0], 0])
    if not (block and block.start < reached <= block.stop):
        earlier = streams.blocks_back_from(db, terminal_id, Stream.RECORDING, reached - 1)
        block = next(earlier, None)
    return _count_into_chunk(block, reached, line) if block else reached


def _count_into_chunk(block: Block, stop: int, line: int) -> int:
    marks = block.marks
    start, first_line = marks[marks[:, 0].searchsorted(stop) - 1, :2].tolist()
    data = np.frombuffer(block.data[start - block.start : stop - block.start], np.uint8)
    newlines = np.flatnonzero(data == ord("\n"))
    wanted = line - first_line - 1
    return int(start + newlines[wanted] + 1) if wanted < len(newlines) else stop
