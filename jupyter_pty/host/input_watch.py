"""Whether a terminal's foreground job waits for input, told from the tty and its processes.

What the text looks like is no evidence. Where the evidence is weak, the answer is no.
"""

import asyncio
import contextlib
import fcntl
import os
import struct
import sys
import time
from typing import Literal

import psutil

from jupyter_pty import daemons
from jupyter_pty.host import processes
from jupyter_pty.host.pty import Modes, Pty
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.syscalls import ReadProc, blocked_in

Waiting = Literal["input", "password"]

QUIET = 0.05
"""A job must be silent for this long, and then be seen waiting twice, this far apart."""

_TIOCGPTN = 0x80045430
_MOST_THREADS = 256


class InputWatch:
    def __init__(self, pid: int, pty: Pty, recorder: Recorder, peek: ReadProc) -> None:
        self._pid, self._pty, self._recorder, self._peek = pid, pty, recorder, peek
        self._device = _device_of(pty.descriptor)
        self.last_input = 0.0
        self._first_seen: float | None = None

    @property
    def last_activity(self) -> float:
        return max(self._recorder.last_output, self.last_input)

    @property
    def _sign_of_work(self) -> float:
        """A full-screen program may redraw all the time that it listens."""
        return self.last_input if self._recorder.transcript.alternate else self.last_activity

    async def check(self) -> Waiting | None:
        began, modes, group = time.monotonic(), self._pty.modes(), self._pty.foreground()
        activity = self._sign_of_work
        if group is None or self._pty.unsent or began < activity + QUIET:
            return None
        if not await asyncio.to_thread(self._waits, group, modes):
            self._first_seen = None
            return None
        if self._first_seen is None or self._first_seen < activity:
            self._first_seen = began
        # Unread output may hold the command's end, and then it is the shell that waits.
        if began < self._first_seen + QUIET or self._sign_of_work > began or self._pty.has_unread():
            return None
        return "password" if modes.password else "input"

    def _waits(self, group: int, modes: Modes) -> bool:
        if self._device is None:
            return modes.password
        verdicts = set()
        for pid in (self._pid, *processes.descendants(self._pid)):
            try:
                if os.getpgid(pid) == group:
                    verdicts.add(self._verdict(pid, modes))
            except PermissionError:  # Another user's, such as sudo.
                verdicts.add("waits" if modes.password else None)
            except OSError:
                verdicts.add("works")
        return "waits" in verdicts and "works" not in verdicts

    def _verdict(self, pid: int, modes: Modes) -> Literal["waits", "works"] | None:
        threads = os.listdir(f"/proc/{pid}/task")[:_MOST_THREADS]
        calls = {thread: blocked_in(pid, thread, self._read) for thread in threads}
        if any(call.kind == "running" for call in calls.values()):
            return "works"
        on_tty = [
            call
            for call in calls.values()
            if any(_target(pid, fd) in (self._device, "/dev/tty") for fd in call.descriptors)
        ]
        if not on_tty:
            return None
        main = calls.get(str(pid))
        if main is not None and main.kind == "sleep":
            return None  # It has other work, and listens on the side.
        if modes.raw_output and _could_relay(pid):
            return None  # ssh, script and their like wait on the tty whatever the far side does.
        if modes.lines and modes.echo and on_tty[0].kind == "poll" and _serves(pid):
            return None  # A server that also takes a few keys.
        return "waits"

    def _read(self, path: str, offset: int, size: int) -> bytes:
        try:
            return daemons.read_proc(path, offset, size)
        except PermissionError:
            return self._peek(path, offset, size)


def _device_of(master: int) -> str | None:
    if sys.platform != "linux" or not os.path.exists("/proc/self/syscall"):
        return None
    with contextlib.suppress(OSError):
        return f"/dev/pts/{struct.unpack('I', fcntl.ioctl(master, _TIOCGPTN, bytes(4)))[0]}"
    return None


def _target(pid: int, descriptor: int | str) -> str:
    with contextlib.suppress(FileNotFoundError):
        return os.readlink(f"/proc/{pid}/fd/{descriptor}")
    return ""


def _could_relay(pid: int) -> bool:
    targets = (_target(pid, descriptor) for descriptor in os.listdir(f"/proc/{pid}/fd"))
    return any(target.startswith("socket:") or target.endswith("/ptmx") for target in targets)


def _serves(pid: int) -> bool:
    with contextlib.suppress(psutil.Error):
        connections = psutil.Process(pid).net_connections("tcp")
        return any(connection.status == psutil.CONN_LISTEN for connection in connections)
    return False
