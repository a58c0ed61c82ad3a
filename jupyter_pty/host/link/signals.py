"""Signals by name."""

import signal

from jupyter_pty.errors import PtyError

Signal = signal.Signals
INTERRUPT = signal.SIGINT
ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGKILL)


def parse_signal(name: str) -> signal.Signals:
    word = name.strip().upper().removeprefix("-").removeprefix("SIG")
    try:
        return signal.Signals(int(word)) if word.isdigit() else signal.Signals[f"SIG{word}"]
    except (KeyError, ValueError):
        raise PtyError(
            "invalid", f"There is no signal {name!r}. Use INT, TERM, HUP, KILL, TSTP or the like."
        ) from None
