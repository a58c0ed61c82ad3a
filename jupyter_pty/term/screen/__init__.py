"""What a terminal shows now.

`Screen` does all that is the same on every engine: framing, modes, answers and snapshots. An
engine supplies only a `Grid`, the cells and the cursor.
"""

from jupyter_pty.term.screen.engines import Engine, load_engine, render_ansi
from jupyter_pty.term.screen.screen import Screen
from jupyter_pty.term.screen.screens import LateScreen, Screens

__all__ = ["Engine", "LateScreen", "Screen", "Screens", "load_engine", "render_ansi"]
