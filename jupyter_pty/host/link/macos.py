"""Finding out on macOS whether a job reads its tty, which no system call there tells.

Each opening of a PTY's slave wakes the threads that wait to read it, inside the kernel, and they
go back to sleep. A job at rest that uses the processor just then, and only then, is reading.
"""

import contextlib
import fcntl
import os
import sys
import threading
import time
from typing import Any

assert sys.platform != "win32"

from jupyter_pty.keeper.portable.probe import Probe
from jupyter_pty.keeper.portable.sights import Listener, Modes

_TIOCPTYGNAME, _LONGEST_NAME = 0x40807453, 128
_TRIES, _TIME_TO_WAKE = 3, 0.02


class MacProbe(Probe):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._lock = threading.Lock()
        """Each look is in a thread, and would take another's waking for the job's own."""
        self._last: Listener | None = None
        self._verdict: Listener | None = None
        """It stands until the job runs of its own accord."""

    def _unseen(self, group: int, modes: Modes) -> Listener:
        with self._lock:
            now = super()._unseen(group, modes)
            if now != self._last or now.wakeups is None:
                self._last, self._verdict = now, None
            elif self._verdict is None:
                reads = all(self._wakes(group, modes) for _ in range(_TRIES))
                self._verdict = now._replace(otherwise="woken") if reads else now
            return self._verdict or now

    def _wakes(self, group: int, modes: Modes) -> bool:
        with contextlib.suppress(OSError):
            name = fcntl.ioctl(self.tty.descriptor, _TIOCPTYGNAME, bytes(_LONGEST_NAME))
            os.close(os.open(name.partition(b"\0")[0], os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK))
        time.sleep(_TIME_TO_WAKE)
        before, self._last = self._last, super()._unseen(group, modes)
        return self._last != before
