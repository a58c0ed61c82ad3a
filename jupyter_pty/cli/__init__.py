"""`jupyter pty`. The magics share its parsing and rendering, and need none of the rest."""

import contextlib
import sys
from collections.abc import Sequence

from jupyter_pty.system.loading import loading

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Carry out a command line, and give its exit status."""
    with loading() if argv is None else contextlib.nullcontext():
        from jupyter_pty.cli.dispatch import dispatch

    return dispatch(list(sys.argv[1:] if argv is None else argv))
