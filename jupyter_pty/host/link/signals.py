"""Signals by name."""

from jupyter_pty.errors import PtyError
from jupyter_pty.system.signals import Signal as Signal

INTERRUPT = Signal.SIGINT
ENDING = (Signal.SIGINT, Signal.SIGTERM, Signal.SIGKILL)


def parse_signal(name: str) -> Signal:
    word = name.strip().upper().removeprefix("-").removeprefix("SIG")
    try:
        return Signal(int(word)) if word.isdigit() else Signal[f"SIG{word}"]
    except (KeyError, ValueError):
        raise PtyError(
            "invalid", f"There is no signal {name!r}. Use INT, TERM, HUP, KILL, TSTP or the like."
        ) from None
