"""Searching transcripts, newest line first.

Every line has a place in one order: its time, its terminal, its number. Neither sealing nor new
output changes a place, so a page token is just the place below which the search goes on.
"""

import heapq
import json
import re
import sqlite3
import time
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

from jupyter_pty.errors import PtyError
from jupyter_pty.history import commands, streams, transcript
from jupyter_pty.history.blocks import Block, Stream, milliseconds
from jupyter_pty.history.candidates import candidates
from jupyter_pty.history.patterns import Pattern

# A block is scanned from its end in growing windows, since a page needs few hits of a common word.
FIRST_WINDOW = 4096
# Sorting this many candidates is quicker than going through all blocks in order.
FEW_BLOCKS = 100
ALL_LINES = range(1, 2**62)


@dataclass(kw_only=True)
class Hit:
    """A matching line. The fields are those of `models.Match`."""

    terminal_id: str
    line: int
    text: str
    spans: list[list[int]]
    before: list[str]
    after: list[str]
    command_id: int | None
    command: str | None
    time: float

    @property
    def place(self) -> "Place":
        return Place(milliseconds(self.time), self.terminal_id, self.line)


class Place(NamedTuple):
    time: int
    terminal_id: str
    line: int

    def to_token(self) -> str:
        return f"{self.time:x}.{self.line:x}.{self.terminal_id}"

    @classmethod
    def from_token(cls, token: str) -> "Place":
        parts = re.fullmatch(r"(-?[0-9a-f]{1,15})\.([0-9a-f]{1,15})\.(.+)", token)
        if parts is None:
            raise PtyError(
                "invalid",
                "The page is not one that a search gave. Pass it as it came, "
                "or leave it out to start from the newest line.",
            )
        return cls(int(parts[1], 16), parts[3], int(parts[2], 16))


_Candidate = tuple[Place, Callable[[], Block | None]]
"""A place that no line of a block is above, and a way to load the block."""
_BlockRow = tuple[int, str, int, int]
"""The place of a sealed block's last line, then its id."""


@dataclass
class _Scan:
    """A block's next hit, and those after it. The newest sorts first."""

    place: Place
    block: Block
    rest: Iterator[Place]

    def __lt__(self, other: "_Scan") -> bool:
        return self.place > other.place


@dataclass(kw_only=True)
class Search:
    pattern: Pattern
    terminal_id: str | None
    after_time: float | None
    context: int
    limit: int
    below: Place | None
    seconds: float
    hidden: Collection[str]
    """Terminals to leave out."""
    lines: range
    """Only these lines of a terminal."""

    def run(self, db: sqlite3.Connection) -> tuple[list[Hit], str | None]:
        deadline = time.monotonic() + self.seconds
        hits: list[Hit] = []
        scans: list[_Scan] = []
        waiting = self._candidates(db)
        candidate, started = next(waiting, None), None
        while candidate or scans:
            is_hit = bool(scans) and (candidate is None or scans[0].place > candidate[0])
            place = candidate[0] if candidate and not is_hit else scans[0].place
            resume = place._replace(line=place.line + 1)
            if self.below is None or resume < self.below:
                started = started or resume
            # A page never ends before it has made headway, however short the deadline.
            is_late = started is not None and resume < started and time.monotonic() > deadline
            if is_late or (is_hit and len(hits) >= self.limit):
                return hits, resume.to_token()
            if is_hit:
                scan = heapq.heappop(scans)
                hits.append(self._hit(db, scan))
                _advance(scans, scan.block, scan.rest)
            elif candidate:
                if block := candidate[1]():
                    _advance(scans, block, self._places(block, place.terminal_id))
                candidate = next(waiting, None)
        return hits, None

    @property
    def _earliest(self) -> int:
        return -(1 << 62) if self.after_time is None else milliseconds(self.after_time)

    def _candidates(self, db: sqlite3.Connection) -> Iterator[_Candidate]:
        chosen = "(:terminal IS NULL OR terminal = :terminal) AND last_time >= :earliest"
        chosen += " AND terminal NOT IN (SELECT value FROM json_each(:hidden))"
        hidden = json.dumps(list(self.hidden))
        values = {"terminal": self.terminal_id, "earliest": self._earliest, "hidden": hidden}
        values |= {"start": self.lines.start, "stop": self.lines.stop}
        unsealed: list[_Candidate] = []
        for last_time, terminal, last_line in db.execute(
            f"SELECT last_time, terminal, lines + length(tail) FROM extents WHERE {chosen}", values
        ):
            top = Place(last_time, terminal, last_line)
            unsealed.append((top, partial(transcript.tail_block, db, terminal)))
            unsealed.append((top, partial(streams.open_block, db, terminal, Stream.TRANSCRIPT)))
        unsealed.sort(key=_top, reverse=True)
        ids = candidates(db, self.pattern.required)
        query = (
            "SELECT last_time, terminal, stop - 1, id FROM blocks {}"
            f" WHERE stream = {Stream.TRANSCRIPT} AND {chosen} {{}}"
            " AND stop > :start AND start < :stop"
            " ORDER BY last_time DESC, terminal DESC, stop DESC"
        )
        rows: Iterator[_BlockRow]
        if len(ids) <= FEW_BLOCKS:
            query = query.format("NOT INDEXED", "AND id IN (SELECT value FROM json_each(:ids))")
            rows = db.execute(query, values | {"ids": json.dumps(ids)})
        else:
            # The index gives the order, so a common word reads only the first few of these rows.
            wanted, query = set(ids), query.format("INDEXED BY blocks_by_time", "")
            rows = (row for row in db.execute(query, values) if row[3] in wanted)
        sealed = (
            (Place(*row[:3]), partial(streams.sealed_block, db, row[3]))
            for row in self._without_searched(rows)
        )
        return heapq.merge(unsealed, sealed, key=_top, reverse=True)

    def _without_searched(self, rows: Iterator[_BlockRow]) -> Iterator[_BlockRow]:
        """Of a terminal's blocks that end above the token, only the oldest can reach below it."""
        straddling: dict[str, _BlockRow] = {}
        first_below = []
        for row in rows:
            if self.below is None or row[:3] < self.below:
                first_below.append(row)
                break
            straddling[row[1]] = row
        return chain(sorted(straddling.values(), reverse=True), first_below, rows)

    def _places(self, block: Block, terminal_id: str) -> Iterator[Place]:
        def place(line: int) -> Place:
            return Place(block.time_of(line), terminal_id, line)

        stop, window = len(block.data), FIRST_WINDOW
        lines = range(block.start, max(block.start, min(block.stop, self.lines.stop)))
        left = bisect_left(lines, self.below, key=place) if self.below else len(lines)
        if block.start + left < block.stop:
            stop = block.offset_of(block.start + left)
        while stop:
            start = block.data.rfind(b"\n", 0, max(stop - window, 0)) + 1
            for offset, _ in reversed(list(self.pattern.matching_lines(block.data, start, stop))):
                found = place(block.line_at(offset))
                if found.time < self._earliest or found.line < self.lines.start:
                    return
                yield found
            stop, window = start, window * 8

    def _hit(self, db: sqlite3.Connection, scan: _Scan) -> Hit:
        moment, terminal_id, line = scan.place
        text, spans = self.pattern.excerpt(scan.block.lines(line, line)[:-1])
        command = commands.at_line(db, terminal_id, line)
        before = range(line - 1, max(line - self.context, 1) - 1, -1)
        after = range(line + 1, line + self.context + 1)
        return Hit(
            terminal_id=terminal_id,
            line=line,
            text=text,
            spans=spans,
            before=transcript.context(db, terminal_id, scan.block, before)[::-1],
            after=transcript.context(db, terminal_id, scan.block, after),
            command_id=command.id if command else None,
            command=command.command if command else None,
            time=moment / 1000,
        )


def merge_pages(
    pages: list[tuple[list[Hit], str | None]], limit: int
) -> tuple[list[Hit], str | None]:
    """One page from those of several databases. It ends where the first of them left off."""
    if len(pages) == 1:
        return pages[0]
    resume = max((Place.from_token(token) for _, token in pages if token), default=None)
    hits = sorted(
        (hit for found, _ in pages for hit in found), key=lambda hit: hit.place, reverse=True
    )
    hits = [hit for hit in hits if resume is None or hit.place >= resume]
    if len(hits) > limit:
        return hits[:limit], hits[limit - 1].place.to_token()
    return hits, resume.to_token() if resume else None


def _top(candidate: _Candidate) -> Place:
    return candidate[0]


def _advance(scans: list[_Scan], block: Block, places: Iterator[Place]) -> None:
    if place := next(places, None):
        heapq.heappush(scans, _Scan(place, block, places))
