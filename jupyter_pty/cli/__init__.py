"""`jupyter pty`. The magics share its parsing and rendering, and need none of the rest."""

import os
import sys
from collections.abc import Sequence

from jupyter_pty.system.loading import import_deep, loading

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Carry out a command line, and give its exit status."""
    if argv is None:
        _load_quickly()
    from jupyter_pty.cli.dispatch import dispatch
    from jupyter_pty.system import console

    console.prepare_streams()
    return dispatch(list(sys.argv[1:] if argv is None else argv))


def _load_quickly() -> None:
    """Only where the process is our own."""
    with loading():
        if _runs_a_command_here(sys.argv[1:]):
            from jupyter_pty.state.starting import start_ahead

            start_ahead()
        import_deep("jupyter_pty.cli.dispatch")


def _runs_a_command_here(words: list[str]) -> bool:
    """A guess, since the parser is not loaded yet. It errs toward no."""
    if os.environ.get("JUPYTER_PTY_URL"):
        return False
    is_plain = not any(word.startswith(("--url", "--help", "-h")) for word in words)
    return is_plain and len(words) > 1 and words[0] in ("run", "start")
