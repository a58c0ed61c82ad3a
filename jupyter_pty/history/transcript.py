"""Reading stored transcript lines."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jupyter_pty.history import streams
from jupyter_pty.history.blocks import Block, Stream, count_lines
from jupyter_pty.history.patterns import shorten

# One stands for each line of a gap, so that a reader who counts lines stays right.
MISSING_LINE = b"[line not kept]\n"


class Passage(NamedTuple):
    """Final lines that share one time."""

    start: int
    stop: int
    """The line after the last."""
    time: float
    text: bytes


def read_lines(
    db: sqlite3.Connection, terminal_id: str, first: int, last: int, max_bytes: int, backwards: bool
) -> bytes:
    def gap(lines: int) -> bytes:
        return MISSING_LINE * min(lines, max_bytes // len(MISSING_LINE) + 1)

    def onward(line: int) -> Iterator[bytes]:
        for block in streams.blocks_from(db, terminal_id, Stream.TRANSCRIPT, line):
            yield gap(min(block.start, last + 1) - line) + block.lines(line, last)
            if (line := block.stop) > last:
                return
        yield gap(last + 1 - line)

    def back(line: int) -> Iterator[bytes]:
        for block in streams.blocks_back_from(db, terminal_id, Stream.TRANSCRIPT, line):
            yield block.lines(first, line) + gap(line + 1 - max(block.stop, first))
            if (line := block.start - 1) < first:
                return
        yield gap(line + 1 - first)

    parts, size = [], 0
    for part in back(last) if backwards else onward(first):
        parts.append(part)
        size += len(part)
        if size >= max(max_bytes, 1):
            break
    return fit(b"".join(reversed(parts) if backwards else parts), max_bytes, backwards)


def read_passages(
    db: sqlite3.Connection, terminal_id: str, first: int, last: int, max_bytes: int
) -> list[Passage]:
    passages: list[Passage] = []
    for block in streams.blocks_from(db, terminal_id, Stream.TRANSCRIPT, first):
        marks = block.marks.tolist()
        stops = [mark[0] for mark in marks[1:]] + [block.stop]
        for (start, time), stop in zip(marks, stops, strict=True):
            start, stop = max(start, first), min(stop, last + 1)
            if start < stop:
                passages.append(Passage(start, stop, time / 1000, block.lines(start, stop - 1)))
        max_bytes -= block.size
        if block.stop > last or max_bytes <= 0:
            break
    return passages


def read_times(
    db: sqlite3.Connection, terminal_id: str, first: int, last: int
) -> list[float | None]:
    """When each line of a range was printed, the tail's too. None for one that is not kept."""
    times: list[float | None] = [None] * (last - first + 1)
    for block in _all_blocks(db, terminal_id, first):
        if block.start > last:
            break
        lines = np.arange(max(block.start, first), min(block.stop, last + 1))
        marks = block.marks[block.marks[:, 0].searchsorted(lines, "right") - 1]
        start = max(block.start - first, 0)
        times[start : start + len(lines)] = (marks[:, 1] / 1000).tolist()
    return times


def line_at(db: sqlite3.Connection, terminal_id: str, time: float) -> int | None:
    """The first line that was printed at a time or later."""
    (passed,) = db.execute(
        "SELECT max(stop) FROM blocks WHERE terminal = ? AND stream = ? AND last_time < ?",
        (terminal_id, Stream.TRANSCRIPT, time * 1000),
    ).fetchone()
    for block in _all_blocks(db, terminal_id, passed or 1):
        if len(later := block.marks[block.marks[:, 1] / 1000 >= time]):
            return int(later[0, 0])
    return None


def _all_blocks(db: sqlite3.Connection, terminal_id: str, line: int) -> Iterator[Block]:
    yield from streams.blocks_from(db, terminal_id, Stream.TRANSCRIPT, line)
    if tail := tail_block(db, terminal_id):
        yield tail


def fit(lines: bytes, max_bytes: int, backwards: bool) -> bytes:
    """As many whole lines from one end as fit, but at least one."""
    max_bytes = max(max_bytes, 1)
    if len(lines) <= max_bytes:
        return lines
    if backwards:
        newline = lines.find(b"\n", len(lines) - max_bytes - 1, -1)
        return lines[(newline if newline >= 0 else lines.rfind(b"\n", 0, -1)) + 1 :]
    newline = lines.rfind(b"\n", 0, max_bytes)
    return lines[: (newline if newline >= 0 else lines.find(b"\n")) + 1]


def tail_block(db: sqlite3.Connection, terminal_id: str) -> Block | None:
    """The lines after the final ones, the last of them ended like the rest."""
    row = db.execute(
        "SELECT lines, tail_marks, tail FROM extents WHERE terminal = ? AND length(tail)",
        (terminal_id,),
    ).fetchone()
    if row is None:
        return None
    lines, marks, tail = row
    tail = tail.removesuffix(b"\n") + b"\n"
    return Block(Stream.TRANSCRIPT, lines + 1, lines + 1 + count_lines(tail), marks, tail)


def context(db: sqlite3.Connection, terminal_id: str, near: Block, numbers: range) -> list[str]:
    """The lines that lead away from a hit in `near`, as far as a gap or the transcript's edge."""
    lines = []
    block: Block | None = near
    for number in numbers:
        if not (block and block.start <= number < block.stop):
            later = streams.blocks_from(db, terminal_id, Stream.TRANSCRIPT, number)
            block = next(later, None) or tail_block(db, terminal_id)
        if not (block and block.start <= number < block.stop):
            break
        lines.append(shorten(block.lines(number, number)[:-1]))
    return lines
