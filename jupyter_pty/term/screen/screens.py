"""The screens of one host, which cost little until someone looks at them."""

import re
from collections.abc import Iterable
from functools import cached_property

from jupyter_pty.term.screen.engines import SCROLLBACK, Engine, load_engine
from jupyter_pty.term.screen.grid import Grid
from jupyter_pty.term.screen.late_grid import LateGrid, packed
from jupyter_pty.term.screen.screen import Screen

MOST_AWAKE = 32
"""A full scrollback takes libghostty about 1 MB, and a tenth of that at rest."""
_UNUSED = 1.0
_SEQUENCE_OR_LINE = re.compile(rb"[\r\x1b]|\Z")
_CURSOR = b"\x1b[?25"
_LEAST_READ = 256
"""Other sequences come in clusters, such as a program's modes."""


class LateScreen(Screen):
    _grid: LateGrid

    @property
    def used_at(self) -> float | None:
        return self._grid.used_at

    def feed(self, data: bytes) -> bytes:
        """Paint holds no query, so it goes to the backlog unread."""
        answers, start = [], 0
        while start < len(data):
            if len(data) - start > _LEAST_READ and self._framer.is_between:
                paint, start = start, self._grid.write_leading_paint(data, start)
                if data.find(b"?", paint) >= 0 and (at := data.rfind(_CURSOR, paint, start)) >= 0:
                    self._modes.set_private(25, data[at + len(_CURSOR)] == ord("h"))
            cut = _SEQUENCE_OR_LINE.search(data, start + _LEAST_READ)
            assert cut is not None
            answers.append(super().feed(data[start : cut.start()]))
            start = cut.start()
        return b"".join(answers)

    def saved(self) -> bytes:
        """As good as a snapshot once it is decompressed. At rest, it costs next to nothing."""
        if self._grid.has_emulator:
            return packed(self.snapshot())
        modes = _CURSOR + b"h" + self._modes.sequences().encode()
        return self._grid.undrawn() + packed(modes + self._framer.unfinished)

    def rest(self) -> None:
        """Give the emulator up, and compress what there is to draw."""
        if self._grid.has_emulator:
            snapshot = self.snapshot()
            self._grid.start_anew(len(snapshot))
            LateScreen(self._grid, self.cols, self.rows).feed(snapshot)
        self._grid.pack()


class Screens:
    def __init__(self, engine: str | None) -> None:
        self._wanted = engine
        load_engine("pyte")  # It is at hand then, should the environment be removed meanwhile.

    @cached_property
    def engine(self) -> Engine:
        """libghostty's binding is slow to load, and a first command needs none."""
        return load_engine(self._wanted)

    def new(self, cols: int, rows: int) -> LateScreen:
        return LateScreen(LateGrid(self._make_grid, cols, rows, SCROLLBACK), cols, rows)

    def to_rest(self, screens: Iterable[LateScreen], now: float) -> list[LateScreen]:
        """Of those that have an emulator or hold much output, the ones that should rest."""
        awake = {screen: screen.used_at for screen in screens if screen.used_at is not None}
        # pyte needs less memory, and would be slow to wake.
        if len(awake) <= MOST_AWAKE or self.engine.name == "pyte":
            return []
        spare = sorted(awake, key=awake.__getitem__)[:-MOST_AWAKE]
        return [screen for screen in spare if awake[screen] <= now - _UNUSED]

    def _make_grid(self, cols: int, rows: int, scrollback: int) -> Grid:
        return self.engine.make_grid(cols, rows, scrollback)
