"""The screens of one host, which cost little until someone looks at them."""

from collections.abc import Iterable
from functools import cached_property

from jupyter_pty.term.screen.engines import SCROLLBACK, Engine, load_engine
from jupyter_pty.term.screen.grid import Grid
from jupyter_pty.term.screen.late_grid import LateGrid
from jupyter_pty.term.screen.screen import Screen

MOST_AWAKE = 32
"""A full scrollback takes libghostty about 1 MB, and a tenth of that at rest."""
_UNUSED = 1.0


class LateScreen(Screen):
    _grid: LateGrid

    @property
    def used_at(self) -> float | None:
        return self._grid.used_at

    def feed_later(self, data: bytes) -> None:
        """Take earlier output, which may never be looked at."""
        self._grid.make_room(len(data))
        self.feed(data)

    def rest(self) -> None:
        self._grid.rest(self.snapshot())


class Screens:
    def __init__(self, engine: str | None) -> None:
        self._wanted = engine
        load_engine("pyte")  # It is at hand then, should the environment be removed meanwhile.

    @cached_property
    def engine(self) -> Engine:
        """libghostty's binding is slow to load, and a first command needs none."""
        return load_engine(self._wanted)

    def new(self, cols: int, rows: int) -> LateScreen:
        return LateScreen(LateGrid(self._make_grid, cols, rows), cols, rows)

    def to_rest(self, screens: Iterable[LateScreen], now: float) -> list[LateScreen]:
        """Those that should give their emulators up."""
        awake = {screen: screen.used_at for screen in screens if screen.used_at is not None}
        # pyte needs less memory, and would be slow to wake.
        if len(awake) <= MOST_AWAKE or self.engine.name == "pyte":
            return []
        spare = sorted(awake, key=awake.__getitem__)[:-MOST_AWAKE]
        return [screen for screen in spare if awake[screen] <= now - _UNUSED]

    def _make_grid(self, cols: int, rows: int) -> Grid:
        return self.engine.make_grid(cols, rows, SCROLLBACK)
