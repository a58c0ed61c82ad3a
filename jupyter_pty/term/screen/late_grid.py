"""A grid that keeps its output as text, and has an emulator only once one is needed."""

import time
import zlib
from collections.abc import Callable

from jupyter_pty.term.screen.grid import Grid, Picture, Row
from jupyter_pty.term.screen.screen import Screen

_MOST_HELD = 2**14
"""Characters. Catching up on this many holds no one up."""


class LateGrid:
    def __init__(self, make: Callable[[int, int], Grid], cols: int, rows: int) -> None:
        self._make, self._size = make, (cols, rows)
        self._grid: Grid | None = None
        self._packed, self._held, self._room = b"", "", _MOST_HELD
        self.used_at: float | None = None
        """When the emulator was last used. None while there is none."""

    def make_room(self, size: int) -> None:
        """Hold this much more, until the emulator is first needed."""
        self._room += size

    def rest(self, snapshot: bytes) -> None:
        """Give the emulator up, for a snapshot of the screen that it stands behind."""
        self.close()
        self._packed = zlib.compress(snapshot, 1)

    def write(self, text: str, *, simple: bool = False) -> None:
        if self._grid is None and len(self._held) + len(text) <= self._room:
            self._held += text
        else:
            self._awake().write(text, simple=simple)

    def resize(self, cols: int, rows: int) -> None:
        self._awake().resize(cols, rows)
        self._size = cols, rows

    def caret(self, *, from_origin: bool = False) -> tuple[int, int]:
        return self._awake().caret(from_origin=from_origin)

    def visible(self) -> list[Row]:
        return self._awake().visible()

    def picture(self, *, scrollback: bool = True) -> Picture:
        return self._awake().picture(scrollback=scrollback)

    def close(self) -> None:
        if self._grid is not None:
            self._grid.close()
        self._grid = self.used_at = None

    def _awake(self) -> Grid:
        if self._grid is None:
            self._grid, self._room = self._make(*self._size), _MOST_HELD
            packed, held, self._packed, self._held = self._packed, self._held, b"", ""
            if packed:
                Screen(self._grid, *self._size).feed(zlib.decompress(packed))
            self._grid.write(held)
        self.used_at = time.monotonic()
        return self._grid
