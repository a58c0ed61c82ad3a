"""A block: a stretch of one terminal's transcript or recording, and its stored form. No I/O.

Positions are line numbers in a transcript and byte offsets in a recording. Marks are rows of
integers that begin with a position, and times in them are milliseconds:

    transcript   line, time                        holds until the next mark
    recording    offset, line, time, cols, rows    a chunk; cols is 0 unless it is a resize

A recording mostly repeats the transcript, so its blocks are compressed against their base: the
lines that they drew, with the line ends that a tty gives them.
"""

import sqlite3
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jupyter_pty.system.compression import zstd

BLOCK_BYTES = 128 * 1024

_ZSTD_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}
# Level 1 has too small a table to find the start of a base again.
_ZSTD_OPTIONS_WITH_BASE = _ZSTD_OPTIONS | {zstd.CompressionParameter.hash_log: 16}


class DamagedBlockError(sqlite3.DatabaseError):
    pass


class Base(NamedTuple):
    """Transcript lines from `start` up to `stop`."""

    start: int
    stop: int
    text: bytes

    def as_prefix(self) -> tuple[zstd.ZstdDict, int] | None:
        if not self.text:
            return None
        return zstd.ZstdDict(self.text.replace(b"\n", b"\r\n"), is_raw=True).as_prefix


NO_BASE = Base(0, 0, b"")


class Stream(IntEnum):
    TRANSCRIPT = 0
    RECORDING = 1

    @property
    def mark_width(self) -> int:
        return 2 if self is Stream.TRANSCRIPT else 5


def pack_mark(*fields: int) -> bytes:
    return struct.pack(f"<{len(fields)}q", *fields)


def milliseconds(time: float) -> int:
    return round(time * 1000)


@dataclass
class Block:
    stream: Stream
    start: int
    stop: int
    """The position after the last."""
    packed_marks: bytes
    data: bytes

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Parts must follow one another with no gap."""
        marks = b"".join(part.packed_marks for part in parts)
        data = b"".join(part.data for part in parts)
        return cls(parts[0].stream, parts[0].start, parts[-1].stop, marks, data)

    @property
    def size(self) -> int:
        # Marks count, so that resizes and single keystrokes fill a block too.
        return len(self.packed_marks) + len(self.data)

    @property
    def marks(self) -> NDArray[np.int64]:
        return np.frombuffer(self.packed_marks, "<i8").reshape(-1, self.stream.mark_width)

    def compress(self, base: Base = NO_BASE) -> bytes:
        # Column by column, the differences between marks are small and much alike.
        steps = (marks := self.marks).copy()
        steps[1:] -= marks[:-1]
        content = b"".join([pack_mark(steps.nbytes), steps.T.tobytes(), self.data])
        options = _ZSTD_OPTIONS_WITH_BASE if base.text else _ZSTD_OPTIONS
        return zstd.compress(content, options=options, zstd_dict=base.as_prefix())

    @classmethod
    def decompress(cls, stream: Stream, start: int, stop: int, frame: bytes, base: Base) -> Self:
        try:
            content = zstd.decompress(frame, zstd_dict=base.as_prefix())
        except zstd.ZstdError as error:
            raise DamagedBlockError(f"a block is damaged ({error})") from error
        (length,) = struct.unpack_from("<q", content)
        steps = np.frombuffer(content, "<i8", length // 8, 8).reshape(stream.mark_width, -1)
        marks = steps.cumsum(axis=1).astype("<i8").T.tobytes()
        return cls(stream, start, stop, marks, content[8 + length :])

    def split(self) -> Iterator["Block"]:
        """Full blocks, then what is left (which may be empty). Lines and chunks stay whole."""
        return self._split_lines() if self.stream is Stream.TRANSCRIPT else self._split_chunks()

    def _split_lines(self) -> Iterator["Block"]:
        line, begin, marks = self.start, 0, self.marks
        while len(self.data) - begin >= BLOCK_BYTES:
            end = self.data.index(b"\n", begin + BLOCK_BYTES - 1) + 1
            data = self.data[begin:end]
            stop = line + count_lines(data)
            yield Block(self.stream, line, stop, marks_of_lines(marks, line, stop), data)
            line, begin = stop, end
        rest_marks = marks_of_lines(marks, line, self.stop)
        rest = Block(self.stream, line, self.stop, rest_marks, self.data[begin:])
        yield rest
        if rest.size >= BLOCK_BYTES:
            # Its marks have filled it.
            yield Block(self.stream, self.stop, self.stop, b"", b"")

    def _split_chunks(self) -> Iterator["Block"]:
        marks = self.marks
        offsets = np.append(marks[:, 0], self.stop)
        sizes = offsets + np.arange(len(offsets)) * marks.strides[0]
        first = 0
        while True:
            after = int(sizes.searchsorted(sizes[first] + BLOCK_BYTES))
            start, stop = int(offsets[first]), int(offsets[min(after, len(marks))])
            data = self.data[start - self.start : stop - self.start]
            yield Block(self.stream, start, stop, marks[first:after].tobytes(), data)
            if after > len(marks):
                return
            first = after

    def lines_drawn(self) -> range:
        """Roughly, the transcript lines that a recording block's output landed on."""
        chunks = self.marks[self.marks[:, 3] == 0]
        if not len(chunks):
            return range(0)
        offset, line = chunks[-1, :2].tolist()
        last = max(int(chunks[:, 1].max()), line + count_lines(self.data[offset - self.start :]))
        return range(int(chunks[:, 1].min()), last + 1)

    @cached_property
    def _line_ends(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))

    def offset_of(self, line: int) -> int:
        """Where a line starts in a transcript block's data; an edge, if it lies outside."""
        if line <= self.start:
            return 0
        if line >= self.stop:
            return len(self.data)
        return int(self._line_ends[line - self.start - 1]) + 1

    def line_at(self, offset: int) -> int:
        return self.start + int(self._line_ends.searchsorted(offset))

    def lines(self, first: int, last: int) -> bytes:
        return self.data[self.offset_of(first) : self.offset_of(last + 1)]

    def time_of(self, line: int) -> int:
        marks = self.marks
        return int(marks[marks[:, 0].searchsorted(line, "right") - 1, 1])


def count_lines(text: bytes) -> int:
    if len(text) < 4096:
        return text.count(b"\n")
    # Several times as fast as bytes.count on short lines.
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def marks_of_lines(marks: NDArray[np.int64], start: int, stop: int) -> bytes:
    if start == stop:
        return b""
    first, after = marks[:, 0].searchsorted([start, stop - 1], "right")
    return pack_mark(start, marks[first - 1, 1]) + marks[first:after].tobytes()
