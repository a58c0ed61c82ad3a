"""The frames in which host and keeper talk, over any stream of bytes."""

import struct
from enum import IntEnum
from typing import List, NamedTuple

_HEADER = struct.Struct("<BqdI")


class Kind(IntEnum):
    # On a terminal's stream, from the keeper.
    OUTPUT = 1
    """Bytes that the program printed at that time."""
    EXIT = 2
    """The number is the exit code, and the data any cause. It follows the last output."""
    BACKLOG = 3
    """The number is how much input the program has yet to make room for."""
    SYNCED = 4
    """All that was printed before the SYNC with this number has been sent."""

    # On a terminal's stream, from the host.
    ACK = 5
    """History has the output up to this offset."""
    SYNC = 6
    # Each of the next four counts by itself. The keeper drops one whose number it has seen.
    KEYS = 7
    """What a person, a program or an agent types."""
    SHELL = 8
    """What the host types to a shell. An empty one withdraws input that is still waiting."""
    ANSWER = 9
    """The screen's answer to a query. Its number is the offset at which it was given."""
    ENTRY = 10
    """The script that starts a shell in a sandbox."""

    # On the host's own connection.
    DEPOSIT = 11
    """Part of the private terminals' history."""
    REPLACE = 12
    """A deposit that takes the place of all up to its number."""
    MEND = 13
    """The keeper's socket may be gone."""
    STOP = 14
    WANT_HOST = 15
    """Unless the number is 0, a host that ends is brought back even with no terminal here."""

    # On the stream of a far terminal, or of one on Windows, as JSON.
    SIGHT = 16
    """What has changed in the probe's properties."""
    ASK = 17
    """The name of a method of the probe, and its arguments."""
    REPLY = 18


INPUT = (Kind.KEYS, Kind.SHELL, Kind.ANSWER, Kind.ENTRY)


class Frame(NamedTuple):
    kind: int
    number: int = 0
    data: bytes = b""
    time: float = 0.0

    def encode(self) -> bytes:
        return _HEADER.pack(self.kind, self.number, self.time, len(self.data)) + self.data


class FrameReader:
    """A frame that its sender died in the middle of is never given."""

    def __init__(self) -> None:
        self._unread = bytearray()

    @property
    def unread(self) -> int:
        return len(self._unread)

    def feed(self, data: bytes) -> List[Frame]:
        unread, frames, start = self._unread, [], 0
        unread += data
        while start + _HEADER.size <= len(unread):
            body = start + _HEADER.size
            kind, number, time, size = _HEADER.unpack_from(unread, start)
            if body + size > len(unread):
                break
            start = body + size
            frames.append(Frame(kind, number, bytes(unread[body:start]), time))
        del unread[:start]
        return frames
