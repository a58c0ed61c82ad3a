"""The `%pty` magics and the widgets. `docs/guide/notebooks.md` describes them."""

from jupyter_pty.notebook.results import CommandFailed, RunOutcome

__all__ = ["CommandFailed", "RunOutcome"]
