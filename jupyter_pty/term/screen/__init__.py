"""What a terminal shows now.

`Screen` does all that is the same on every engine: framing, modes, answers and snapshots. An
engine supplies only a `Grid`, the cells and the cursor. A host's screens, which put drawing off,
are in `screens.py`.
"""

from jupyter_pty.term.screen.engines import Engine, load_engine, render_ansi
from jupyter_pty.term.screen.screen import Screen

__all__ = ["Engine", "Screen", "load_engine", "render_ansi"]
