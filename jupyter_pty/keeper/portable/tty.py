"""What the master side of a PTY tells of it. The keeper does the reading and the writing."""

import contextlib
import fcntl
import os
import signal
import struct
import sys
import termios
from typing import Optional

assert sys.platform != "win32"

from jupyter_pty.keeper.portable.sights import UNKNOWN_MODES, Modes

_IUTF8 = 0x4000  # The same on Linux and macOS; `termios` names it only from Python 3.13.
_TIOCGPTN = 0x80045430


def set_size(descriptor: int, cols: int, rows: int) -> None:
    """Programs fit images to the size in pixels, of which a cell has 8 by 16."""
    size = struct.pack("HHHH", rows, cols, 8 * cols, 16 * rows)
    fcntl.ioctl(descriptor, termios.TIOCSWINSZ, size)


class Tty:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.device = _device_of(descriptor)
        """The other side's path, where /proc can tell who waits for it."""
        self._closed = False

    def resize(self, cols: int, rows: int) -> None:
        if not self._closed:
            set_size(self.descriptor, cols, rows)

    def modes(self) -> Modes:
        if self._closed:
            return UNKNOWN_MODES
        _, output, _, local, _, _, controls = termios.tcgetattr(self.descriptor)
        lines = bool(local & termios.ICANON)
        return Modes(
            lines=lines,
            echo=bool(local & termios.ECHO),
            raw_output=not output & termios.OPOST,
            signals=bool(local & termios.ISIG),
            read_timeout=None if lines or controls[termios.VMIN] else controls[termios.VTIME] / 10,
        )

    def foreground(self) -> Optional[int]:
        """The process group that has the terminal."""
        with contextlib.suppress(OSError):
            return None if self._closed else os.tcgetpgrp(self.descriptor) or None
        return None

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            os.close(self.descriptor)


def prepare_for_exec() -> None:
    """Undo what the keeper inherited or changed, such as the SIGHUP that nohup ignores."""
    for number in range(1, signal.NSIG):
        with contextlib.suppress(OSError, ValueError):
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    if sys.platform in ("linux", "darwin"):
        modes = termios.tcgetattr(0)
        modes[0] |= _IUTF8
        termios.tcsetattr(0, termios.TCSANOW, modes)


def _device_of(master: int) -> Optional[str]:
    if sys.platform != "linux" or not os.path.exists("/proc/self/syscall"):
        return None
    with contextlib.suppress(OSError):
        return f"/dev/pts/{struct.unpack('I', fcntl.ioctl(master, _TIOCGPTN, bytes(4)))[0]}"
    return None
