"""A grid that keeps its output in a backlog, and has an emulator only once one is needed."""

import time
from collections.abc import Callable

from jupyter_pty.system.compression import zstd
from jupyter_pty.term.screen.backlog import Backlog
from jupyter_pty.term.screen.grid import Grid, Picture, Row

_MOST_HELD = 2**19
"""Enough for a scrollback of long lines. Beyond it, as much is drawn as arrives."""
_LITTLE = 2**14


def packed(output: bytes) -> bytes:
    return zstd.compress(output, 3)


class LateGrid:
    def __init__(
        self, make: Callable[[int, int, int], Grid], cols: int, rows: int, scrollback: int
    ) -> None:
        self._make, self._shape = make, (cols, rows, scrollback)
        self._grid: Grid | None = None
        self._packed, self._packed_size, self._backlog = b"", 0, Backlog(rows, scrollback)
        self._room = _MOST_HELD
        self.used_at: float | None = None
        """When it was last used. None while it takes little memory."""

    @property
    def has_emulator(self) -> bool:
        return self._grid is not None

    def undrawn(self) -> bytes:
        """With no emulator, output that gives its whole state, in frames of zstd."""
        return self._packed + packed(self._backlog.peek())

    def pack(self) -> None:
        """Compress what it holds. It has no emulator."""
        held = self._unpack() + self._backlog.take(self._backlog.size)
        self._packed, self._packed_size, self.used_at = packed(held), len(held), None

    def write(self, output: bytes) -> None:
        self._backlog.add(output)
        self._limit_backlog()

    def write_leading_paint(self, output: bytes, start: int) -> int:
        end = self._backlog.add_leading_paint(output, start)
        self._limit_backlog()
        return end

    def resize(self, cols: int, rows: int) -> None:
        self._current().resize(cols, rows)
        self._shape = cols, rows, self._shape[2]
        self._backlog = self._backlog.resized(*self._shape[1:])

    def caret(self, *, from_origin: bool = False) -> tuple[int, int]:
        return self._current().caret(from_origin=from_origin)

    def visible(self) -> list[Row]:
        return self._current().visible()

    def picture(self, *, scrollback: bool = True) -> Picture:
        return self._current().picture(scrollback=scrollback)

    def close(self) -> None:
        if self._grid is not None:
            self._grid.close()
        self._grid = self.used_at = None

    def start_anew(self, more_room: int) -> None:
        """Become blank, and take that much more output than usual with no emulator."""
        self.close()
        self._packed, self._packed_size, self._backlog = b"", 0, Backlog(*self._shape[1:])
        self._room = _MOST_HELD + more_room

    def _unpack(self) -> bytes:
        return self._packed and zstd.decompress(self._packed)

    def _limit_backlog(self) -> None:
        if (excess := self._packed_size + self._backlog.size - self._room) > 0:
            self._draw(excess + _LITTLE // 4)  # A little more, so that not each write has to.
        elif self._backlog.size > _LITTLE:
            self.used_at = time.monotonic()

    def _current(self) -> Grid:
        return self._draw(self._backlog.size)

    def _draw(self, size: int) -> Grid:
        if self._grid is None:
            self._grid, self._room = self._make(*self._shape), _MOST_HELD
        if output := self._unpack() + self._backlog.take(size):
            self._packed, self._packed_size = b"", 0
            self._grid.write(output)
        self.used_at = time.monotonic()
        return self._grid
