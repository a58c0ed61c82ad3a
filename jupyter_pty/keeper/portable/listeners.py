"""Which process of a foreground job listens to the tty, and what else it waits for. Linux only."""

import contextlib
import os
import re
import signal
import sys
from pathlib import Path
from typing import Dict, Iterator, List, Optional

assert sys.platform != "win32"

from jupyter_pty.keeper.portable.processes import Processes
from jupyter_pty.keeper.portable.sights import Listener, Modes
from jupyter_pty.keeper.portable.syscalls import Blocked, ReadProc, blocked_in

OTHERWISE = ("nothing", "helpers", "unclear", "timer", "work", "relay")
"""What could move a listener on, other than input. Each makes a question less likely than the last.

helpers: it waits for the tty alone, but has a child or a thread that is up to something.
unclear: a timer that is far off, or threads whose parts cannot be told, as in Go and Java.
timer:   it will wake up soon.
work:    a child, a connection, a sleeping thread or another process of its job.
relay:   it passes each key on to another tty, whatever happens there.
"""

_LINUX = Processes()
_MOST_THREADS = 256
_OWN_SIGNALS = ("anon_inode:[eventfd]", "anon_inode:[signalfd]", "anon_inode:[eventpoll]")
_POWERSHELL_THREADS = (b"Pipeline Execut", b"PSReadLine Read")
"""Its first thread keeps waking up, but does nothing while one of these reads."""
_COMPILER_THREAD = b".NET Tiered Com"
"""It is busy for seconds after the start, whatever the program does."""


class Job:
    """A process group at one moment. Raises OSError if a process ends while it is looked at."""

    def __init__(self, root: int, group: int, device: str, modes: Modes, read: ReadProc) -> None:
        self._ttys = device, "/dev/tty", "/dev/console"  # The last is its name in bubblewrap.
        self._modes = modes
        self._threads: Dict[int, Dict[int, Blocked]] = {}
        self.is_partly_hidden = False
        """One of its processes is another user's, such as sudo."""
        for pid in members(_LINUX, root, group):
            try:
                ids = os.listdir(f"/proc/{pid}/task")[:_MOST_THREADS]
                self._threads[pid] = {int(each): blocked_in(pid, each, read) for each in ids}
            except PermissionError:
                self.is_partly_hidden = True

    @property
    def works(self) -> bool:
        return any(
            call.kind == "running" and _name(pid, thread) != _COMPILER_THREAD
            for pid, threads in self._threads.items()
            for thread, call in threads.items()
        )

    def listener(self) -> Optional[Listener]:
        """Of several, the one that is most likely to be asking."""
        found = [
            self._describe(pid, thread)
            for pid, threads in self._threads.items()
            for thread, call in threads.items()
            if any(_target(pid, descriptor) in self._ttys for descriptor in call.descriptors)
        ]
        return min(found, key=lambda each: OTHERWISE.index(each.otherwise), default=None)

    def _describe(self, pid: int, thread: int) -> Listener:
        threads, modes = self._threads[pid], self._modes
        call = threads[thread]
        if _name(pid, thread) in _POWERSHELL_THREADS:
            return Listener(pid, "nothing" if call.kind == "read" else "work")
        timer = modes.read_timeout if call.kind == "read" else call.timeout
        is_single = thread == pid and all(_target(pid, fd) in self._ttys for fd in call.descriptors)
        below = _LINUX.descendants(pid)
        # A shell's background jobs have groups of their own, and no part in its `read`.
        children = (child for child in below if not is_single or child in self._threads)
        has_helpers = self._sleeps(pid) or any(map(_is_under_way, children))
        is_connected = not is_single and any(self._sources(pid))
        if is_connected and modes.raw_output and not modes.signals:
            return Listener(pid, "relay")
        if is_connected or self._has_work_beside(pid, below):
            return Listener(pid, "work")
        # With helpers, to read single keys is to offer "q to quit" rather than to ask.
        reads_keys = call.kind == "read" and not modes.lines
        if is_single and timer is None and not reads_keys:
            return Listener(pid, "helpers" if has_helpers else "nothing")
        if has_helpers:
            return Listener(pid, "work")
        if thread != pid and pid in threads and threads[pid].timeout is not None:
            timer = threads[pid].timeout
        if timer is not None:
            return Listener(pid, "timer", timer)
        if thread != pid or any(each.timeout is not None for each in threads.values()):
            return Listener(pid, "unclear")
        return Listener(pid, "nothing", wakeups=_wakeups_if_alarmed(pid) if reads_keys else None)

    def _sleeps(self, pid: int) -> bool:
        return any(call.kind == "sleep" for call in self._threads[pid].values())

    def _has_work_beside(self, listener: int, below: List[int]) -> bool:
        """Those above a listener wait for it, and one that reads a pipe may be its `tee`."""
        return any(
            self._sleeps(pid) or any(each.startswith("socket:") for each in self._sources(pid))
            for pid in self._threads.keys() - {listener, *below}
            if listener not in _LINUX.descendants(pid)
        )

    def _sources(self, pid: int) -> Iterator[str]:
        """What it waits to read, less the tty and the ways in which an event loop wakes itself."""
        held = _descriptors(pid)
        for call in self._threads[pid].values():
            for descriptor in call.descriptors:
                target = held.get(descriptor, "")
                if target not in (*self._ttys, *_OWN_SIGNALS) and not _loops(pid, descriptor, held):
                    yield target


def members(processes: Processes, root: int, group: int) -> List[int]:
    found = []
    for pid in (root, *processes.descendants(root)):
        with contextlib.suppress(OSError):
            if os.getpgid(pid) == group:
                found.append(pid)
    return found


def could_relay(pid: int) -> bool:
    """Whether it has a connection, or a tty of its own making. Yes, where that cannot be seen."""
    try:
        held = _descriptors(pid)
        return any(
            target.endswith("/ptmx") or (target.startswith("socket:") and not _loops(pid, fd, held))
            for fd, target in held.items()
        )
    except OSError as error:
        return isinstance(error, PermissionError) or not os.path.exists("/proc/self")


def has_pinentry(device: str) -> bool:
    """GnuPG asks through a child of its agent, which opens the tty from outside the job."""
    for pid in _LINUX.pids():
        with contextlib.suppress(OSError):
            is_pinentry = Path(f"/proc/{pid}/comm").read_bytes().startswith(b"pinentry")
            held = (f"/proc/{pid}/fd/{fd}" for fd in (_descriptors(pid) if is_pinentry else ()))
            if any(os.path.samefile(path, device) for path in held):  # A sandbox renames it.
                return True
    return False


def _name(pid: int, thread: int) -> bytes:
    return Path(f"/proc/{pid}/task/{thread}/comm").read_bytes().rstrip(b"\n")


def _target(pid: int, descriptor: int) -> str:
    with contextlib.suppress(FileNotFoundError):
        return os.readlink(f"/proc/{pid}/fd/{descriptor}")
    return ""


def _descriptors(pid: int) -> Dict[int, str]:
    return {fd: _target(pid, fd) for fd in map(int, os.listdir(f"/proc/{pid}/fd"))}


def _loops(pid: int, descriptor: int, held: Dict[int, str]) -> bool:
    """Whether the process holds both ends of this pipe or socket."""
    kind, _, inode = held.get(descriptor, "").rstrip("]").partition(":[")
    if kind == "pipe":
        return list(held.values()).count(held[descriptor]) > 1
    if kind != "socket" or sys.platform != "linux":
        return False
    # /proc names no socket's peer, but the two ends of a pair get consecutive numbers.
    twins = {f"socket:[{int(inode) + step}]" for step in (-1, 1)}
    pair = [fd for fd, target in held.items() if target in twins or fd == descriptor]
    families = [os.getxattr(f"/proc/{pid}/fd/{fd}", "system.sockprotoname") for fd in pair]
    return len(pair) > 1 and all(family.startswith(b"UNIX") for family in families)


def _is_under_way(pid: int) -> bool:
    status = _LINUX.status(pid)
    return status is not None and not status.is_stopped


def _wakeups_if_alarmed(pid: int) -> Optional[int]:
    """Before 5.2, bash times `read -t` with an alarm."""
    status = dict(re.findall(rb"(\w+):\s+(\w+)\n", Path(f"/proc/{pid}/status").read_bytes()))
    catches = int(status.get(b"SigCgt", b"0"), 16) >> (signal.SIGALRM - 1) & 1
    return int(status.get(b"voluntary_ctxt_switches", 0)) if catches else None
