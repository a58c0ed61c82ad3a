"""The growing end of a terminal's history, kept in memory on the event loop.

Positions are given out here and not by the writer, so a failed write cannot shift later output.
"""

import sqlite3
import struct
from dataclasses import dataclass, field

from jupyter_pty.history.blocks import Block, Stream, count_lines, milliseconds, pack_mark
from jupyter_pty.history.transcript import fit

RECENT_BYTES = 32 * 1024

SAVE = (
    "INSERT INTO extents VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (terminal) DO UPDATE SET"
    " (lines, text_bytes, recording_bytes, last_time, tail_marks, tail) = (?2, ?3, ?4, ?5, ?6, ?7)"
)
"""REPLACE would write a page of the index too."""


@dataclass(slots=True)
class Head:
    lines: int = 0
    text_bytes: int = 0
    recording_bytes: int = 0
    last_time: int = 0
    """Of any line. Times never fall within a transcript, since a search pages by them."""
    tail: bytes = b""
    tail_marks: bytes = b""
    inherited_env: dict[str, str | None] | None = None
    """As last saved."""
    _unsettled: list[tuple[bytes, int]] = field(default_factory=list)
    """The lines last seen after the final ones, with their times."""
    _recent: bytearray = field(default_factory=bytearray)
    _recent_lines: int = 0

    def __post_init__(self) -> None:
        self._note_tail()

    def _note_tail(self) -> None:
        times, time = dict(struct.iter_unpack("<2q", self.tail_marks)), 0
        self._unsettled = []
        lines = self.tail.removesuffix(b"\n").split(b"\n") if self.tail else []
        for number, line in enumerate(lines, self.lines + 1):
            time = times.get(number, time)
            self._unsettled.append((line, time))

    def to_row(self, terminal_id: str) -> tuple[object, ...]:
        counts = (self.lines, self.text_bytes, self.recording_bytes)
        return (terminal_id, *counts, self.last_time, self.tail_marks, self.tail)

    def add_lines(self, text: bytes, time: float) -> Block:
        start, count = self.lines + 1, count_lines(text)
        # The rest of the tail stays until it is set again: a reply may have reported it.
        rest = self._unsettled[count:]
        times = self._times(text, count, time)
        del self._unsettled[:count]
        self.lines += count
        self.text_bytes += len(text)
        self.tail = self.tail.split(b"\n", count)[-1] if rest else b""
        latest = times[-1] if times else 0
        self.tail_marks = _marks(self.lines + 1, [max(seen, latest) for _, seen in rest])
        self._remember(text, count)
        return Block(Stream.TRANSCRIPT, start, start + count, _marks(start, times), text)

    def set_tail(self, text: bytes, time: float) -> None:
        ended = text.removesuffix(b"\n") + b"\n" if text else b""
        times = self._times(ended, count_lines(ended), time)
        self.tail, self.tail_marks = text, _marks(self.lines + 1, times)
        self._note_tail()

    def _times(self, text: bytes, count: int, time: float) -> list[int]:
        """The times of the next lines; the last holds for the rest.

        A line can sit on the screen for hours before it is final. It keeps the time at which it
        appeared, unless it or a line above it has changed since.
        """
        times: list[int] = []
        offset = 0
        for line, seen in self._unsettled[:count]:
            if not text.startswith(line + b"\n", offset):
                self._unsettled = []
                break
            times.append(seen)
            offset += len(line) + 1
        if len(times) < count:
            self.last_time = max(self.last_time, milliseconds(time))
            times.append(self.last_time)
        return times

    def add_output(self, data: bytes, time: float, line: int) -> Block:
        start = self.recording_bytes
        self.recording_bytes += len(data)
        mark = pack_mark(start, line, milliseconds(time), 0, 0)
        return Block(Stream.RECORDING, start, self.recording_bytes, mark, data)

    def add_resize(self, cols: int, rows: int, time: float) -> Block:
        offset = self.recording_bytes
        mark = pack_mark(offset, 0, milliseconds(time), cols, rows)
        return Block(Stream.RECORDING, offset, offset, mark, b"")

    def _remember(self, text: bytes, count: int) -> None:
        if len(self._recent) + len(text) <= 2 * RECENT_BYTES:
            self._recent += text
            self._recent_lines += count
            return
        latest = (bytes(self._recent) + text[-RECENT_BYTES:])[-RECENT_BYTES:].partition(b"\n")[2]
        self._recent, self._recent_lines = bytearray(latest), count_lines(latest)

    def forget_recent(self) -> None:
        self._recent, self._recent_lines = bytearray(), 0

    def read_recent(self, first: int, last: int, max_bytes: int, backwards: bool) -> bytes | None:
        """What `read_lines` gives, if the lines in memory are enough to tell."""
        start = self.lines - self._recent_lines + 1
        if last < start or (first < start and not backwards):
            return None
        # Counted from the end, which is where a command's output is.
        lines = self._recent.rsplit(b"\n", self.lines - max(first, start) + 2)[:-1]
        wanted = lines[first > start :][: last - max(first, start) + 1]
        text = b"\n".join([*wanted, b""])
        return fit(text, max_bytes, backwards) if first >= start or len(text) >= max_bytes else None


def _marks(start: int, times: list[int]) -> bytes:
    return b"".join(
        pack_mark(start + place, time)
        for place, time in enumerate(times)
        if place == 0 or time != times[place - 1]
    )


def load(db: sqlite3.Connection) -> dict[str, Head]:
    rows = db.execute(
        "SELECT terminal, lines, text_bytes, recording_bytes, last_time, tail, tail_marks"
        " FROM extents"
    )
    return {terminal_id: Head(*fields) for terminal_id, *fields in rows}
