"""A terminal's output, from when it is read until history has it. It is only ever in memory."""

from collections import deque
from typing import Deque, NamedTuple

LIMIT = 256 * 2**20
"""With this much waiting, the PTY is not read, and so its program waits."""
_COST_OF_A_CHUNK = 150


class Chunk(NamedTuple):
    time: float
    data: bytes


class Spool:
    def __init__(self) -> None:
        self.start = self.end = 0
        """Offsets, which count from the program's first byte."""
        self.unsent = 0
        self._sent: Deque[Chunk] = deque()
        self._unsent: Deque[Chunk] = deque()

    @property
    def is_full(self) -> bool:
        chunks = len(self._sent) + len(self._unsent)
        return self.end - self.start + chunks * _COST_OF_A_CHUNK >= LIMIT

    def append(self, time: float, data: bytes) -> None:
        self._unsent.append(Chunk(time, data))
        self.end += len(data)
        self.unsent += len(data)

    def take(self) -> Chunk:
        """The next to send. It is kept until it is acknowledged."""
        self._sent.append(self._unsent.popleft())
        self.unsent -= len(self._sent[-1].data)
        return self._sent[-1]

    def acknowledge(self, offset: int) -> None:
        """Forget what was sent, up to an offset."""
        while self._sent and self.start < offset:
            time, data = self._sent.popleft()
            rest = data[offset - self.start :]
            if rest:
                self._sent.appendleft(Chunk(time, rest))
            self.start += len(data) - len(rest)

    def rewind(self, offset: int) -> None:
        """Send again from an offset, or from the start if that is later."""
        self._sent += self._unsent
        self.acknowledge(offset)
        self._sent, self._unsent = deque(), self._sent
        self.unsent = self.end - self.start
