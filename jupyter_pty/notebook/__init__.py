"""The `%pty` magics and the widgets. `docs/notebooks.md` describes them."""

from jupyter_pty.notebook.results import CommandFailed, RunOutcome

__all__ = ["CommandFailed", "RunOutcome"]
