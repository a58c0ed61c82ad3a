"""Whether a terminal's foreground job waits for input, told from the tty and its processes.

`listeners` gathers the evidence and `asking` weighs it. Here it has to stand for a while.
"""

import asyncio
import contextlib
import fcntl
import os
import struct
import sys
import time

from jupyter_pty.host.link import listeners
from jupyter_pty.host.link.asking import LISTENING, PASSWORD, Display, Otherwise, Waiting, judge
from jupyter_pty.host.link.keeper import Child
from jupyter_pty.host.link.listeners import Job, Listener
from jupyter_pty.host.link.syscalls import ReadProc
from jupyter_pty.host.link.tty import Modes
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.system import daemons

QUIET = 0.05
"""A job must be silent for this long, and then be seen waiting twice, this far apart."""

_LONGEST_TICK = 1.2
"""A loop that looks for keys between its steps wakes up more often than this."""
_FAR_OFF = 5.0
"""A timer of this many seconds may be a question's time limit, or a garbage collector's."""
_TIOCGPTN = 0x80045430
_CURSOR, _BRACKETED_PASTE = 25, 2004


class InputWaitDetector:
    def __init__(self, child: Child, recorder: Recorder, peek: ReadProc) -> None:
        self._pid, self._tty, self._stream = child.pid, child.tty, child.stream
        self._recorder, self._peek = recorder, peek
        self._device = _device_of(child.tty.descriptor)
        self.last_input = 0.0
        self._seen: object = None
        self._first_seen = 0.0
        self._far_timer = (0, 0.0)
        """The process whose timer was last found far off, and when that will have run out."""

    @property
    def last_activity(self) -> float:
        return max(self._recorder.last_output, self.last_input)

    @property
    def _sign_of_work(self) -> float:
        """A full-screen program may redraw all the time that it listens."""
        return self.last_input if self._recorder.transcript.alternate else self.last_activity

    def display(self) -> Display:
        transcript, screen = self._recorder.transcript, self._recorder.screen
        return Display(
            full_screen=transcript.alternate,
            cursor_hidden=not screen.mode(_CURSOR),
            cursor_after_text=transcript.after_text,
            takes_pastes=screen.mode(_BRACKETED_PASTE),
        )

    def hides_input(self) -> bool:
        """Whether a password prompt has the tty."""
        modes = self._tty.modes()
        if modes.password or modes.echo or self._device is None:
            return modes.password
        return listeners.has_pinentry(self._device)

    def relay(self) -> int | None:
        """The process, such as ssh, that takes Ctrl-C as a key in order to pass it on."""
        group = self._tty.foreground()
        return None if group is None else self._relay(group, self._tty.modes())

    async def check(self) -> Waiting | None:
        began, modes, group = time.monotonic(), self._tty.modes(), self._tty.foreground()
        activity = self._sign_of_work
        if group is None or self._stream.unsent or began < activity + QUIET:
            return None
        found = await asyncio.to_thread(self._look, group, modes)
        wakeups = found.wakeups if isinstance(found, Listener) else None
        seen = found._replace(timer=None) if isinstance(found, Listener) else found
        if seen != self._seen or self._first_seen < activity:
            self._seen, self._first_seen = seen, began
        if began < self._first_seen + (QUIET if wakeups is None else _LONGEST_TICK):
            return None
        # Unread output may hold the command's end, and then it is the shell that waits.
        if found is None or not await self._stream.catch_up() or self._stream.unsent:
            return None
        if self._sign_of_work > began or self._tty.foreground() != group:
            return None
        if not isinstance(found, Listener):
            return found
        if found.otherwise == "relay" and self._recorder.last_output < self.last_input:
            return LISTENING  # The far side has yet to answer, so its prompt is an old one.
        return judge(self._otherwise(found), modes, self.display())

    def _otherwise(self, listener: Listener) -> Otherwise:
        if listener.timer is None:
            return listener.otherwise
        now = time.monotonic()
        if listener.timer >= _FAR_OFF:
            self._far_timer = listener.pid, now + listener.timer
        # After a key, an event loop waits for what is left of the same timer.
        pid, end = self._far_timer
        return "unclear" if pid == listener.pid and now < end else "timer"

    def _look(self, group: int, modes: Modes) -> Listener | Waiting | None:
        if self._device is None:
            return _by_modes(modes)
        try:
            job = Job(self._pid, group, self._device, modes, self._read)
            if job.works:
                return None
            if listener := job.listener():
                return listener
        except OSError:
            return None
        if not modes.echo and listeners.has_pinentry(self._device):
            return PASSWORD
        # A client of tmux, or of a shared ssh connection, leaves the reading to its server.
        return _by_modes(modes) if job.is_partly_hidden or self._relay(group, modes) else None

    def _relay(self, group: int, modes: Modes) -> int | None:
        members = [] if modes.signals else listeners.members(self._pid, group)
        return next(filter(listeners.could_relay, reversed(members)), None)

    def _read(self, path: str, offset: int, size: int) -> bytes:
        try:
            return daemons.read_proc(path, offset, size)
        except PermissionError:
            return self._peek(path, offset, size)


def _by_modes(modes: Modes) -> Waiting | None:
    """All that can be said of a reader that cannot be looked at."""
    if modes.password:
        return PASSWORD
    return None if modes.lines else LISTENING


def _device_of(master: int) -> str | None:
    if sys.platform != "linux" or not os.path.exists("/proc/self/syscall"):
        return None
    with contextlib.suppress(OSError):
        return f"/dev/pts/{struct.unpack('I', fcntl.ioctl(master, _TIOCGPTN, bytes(4)))[0]}"
    return None
