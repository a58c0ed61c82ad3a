"""Chooses the emulator behind a screen."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass

from jupyter_pty.errors import PtyError
from jupyter_pty.term.screen.grid import Grid
from jupyter_pty.term.screen.screen import Screen

SCROLLBACK = 2000


@dataclass(frozen=True)
class Engine:
    name: str
    make_grid: Callable[[int, int, int], Grid]
    problem: str | None = None
    """Why this is pyte, where libghostty is installed or was asked for."""

    def new(self, cols: int, rows: int, scrollback: int = SCROLLBACK) -> Screen:
        return Screen(self.make_grid(cols, rows, scrollback), cols, rows)


def load_engine(name: str | None) -> Engine:
    """The named engine, or the best one. It imports nothing more once this has returned."""
    if name not in (None, "ghostty", "pyte"):
        raise PtyError("invalid", f"Unknown screen engine {name!r}. Use ghostty or pyte.")
    problem = None
    # An old system has no pyghostty, and nothing there is amiss.
    if name == "ghostty" or (name is None and importlib.util.find_spec("pyghostty")):
        try:
            return _load_ghostty()
        except Exception as error:  # a native binding has many ways to fail
            problem = f"libghostty did not load ({type(error).__name__}: {error})"
    from jupyter_pty.term.screen.pyte_grid import PyteGrid

    return _tried(Engine("pyte", PyteGrid, problem))


def render_ansi(
    data: bytes, cols: int, rows: int, max_lines: int = 2000, *, engine: Engine | None = None
) -> str:
    """The last lines that `data` leaves on a fresh screen and in its scrollback, with SGR only."""
    screen = (engine or load_engine(None)).new(cols, rows, scrollback=max_lines)
    try:
        screen.feed(data)
        lines = screen.lines()
    finally:
        screen.close()
    return "\n".join(lines[max(len(lines) - max_lines, 0) :])


def _load_ghostty() -> Engine:
    from jupyter_pty.term.screen.ghostty_grid import GhosttyGrid

    return _tried(Engine("ghostty", GhosttyGrid))


def _tried(engine: Engine) -> Engine:
    """Use the engine once, so that a missing symbol or a lazy import shows itself now."""
    screen = engine.new(4, 2)
    screen.feed("\x1b[31m日本語\r\n\r\n\x1b[?1049he\u0301".encode())
    screen.snapshot()
    screen.close()
    return engine
