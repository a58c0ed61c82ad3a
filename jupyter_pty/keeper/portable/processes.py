"""Finding, signalling and ending the processes of a terminal."""

import contextlib
import os
import re
import signal
import sys
import time
from typing import Dict, Iterator, List, NamedTuple, Optional

assert sys.platform != "win32"

from jupyter_pty.keeper.portable.sights import Spending
from jupyter_pty.keeper.portable.usage import Spenders

_GRACE = 2.0
_SINCE_BOOT = 7
"""CLOCK_BOOTTIME, which Python 3.6 does not name."""
_DELETED = b" (deleted)"
_TICKS, _PAGE = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGE_SIZE")


class Status(NamedTuple):
    parent: int
    started: float
    """With the pid, it tells a process from any later one."""
    is_stopped: bool


def read_proc(path: str, offset: int, size: int) -> bytes:
    """Part of a file below /proc."""
    descriptor = os.open(f"/proc/{path}", os.O_RDONLY)
    try:
        return os.pread(descriptor, size, offset)
    finally:
        os.close(descriptor)


class Processes(Spenders):
    """Those of a Linux machine. One that has gone, or may not be looked at, tells nothing."""

    def pids(self) -> List[int]:
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]

    def status(self, pid: int) -> Optional[Status]:
        """None once it has ended."""
        fields = _whole(f"{pid}/stat").rpartition(b")")[2].split()
        if not fields or fields[0] in b"ZX":
            return None
        return Status(int(fields[1]), int(fields[19]), fields[0] in b"Tt")

    def spending(self, pid: int) -> Optional[Spending]:
        head, _, rest = _whole(f"{pid}/stat").rpartition(b")")
        fields = rest.split()
        if not fields or fields[0] in b"ZX":
            return None
        return Spending(
            name=_text(head.partition(b"(")[2]),
            parent=int(fields[1]),
            group=int(fields[2]),
            is_stopped=fields[0] in b"Tt",
            age=time.clock_gettime(_SINCE_BOOT) - int(fields[19]) / _TICKS,
            cpu=sum(map(int, fields[11:15])) / _TICKS,
            memory=int(fields[21]) * _PAGE,
            peak_memory=_size(f"{pid}/status", b"VmHWM"),
        )

    def has_run(self, pid: int) -> object:
        stat = _whole(f"{pid}/stat").rpartition(b")")[2].split()
        # The first has nanoseconds, but of one thread; and not every kernel keeps it.
        exact = _whole(f"{pid}/schedstat")
        return (exact, stat[11:15]) if exact[:1] not in (b"", b"0") else object()

    def memory_share(self, pid: int) -> int:
        return _size(f"{pid}/smaps_rollup", b"Pss")

    def argv(self, pid: int) -> List[str]:
        text = _text(_whole(f"{pid}/cmdline")).rstrip("\0")
        # A program that sets its own title leaves spaces between the words.
        return text.split("\0") if "\0" in text else text.split()

    def variables(self, pid: int) -> Optional[Dict[str, str]]:
        """The environment with which its present program started."""
        with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb") as file:
            entries = (entry.partition("=") for entry in _text(file.read()).split("\0"))
            return {name: value for name, sign, value in entries if name and sign}
        return None

    def exec_mark(self, pid: int) -> bytes:
        """Changes at each exec, on a system that may hide the variables by which Linux shows it."""
        return b""

    def folder(self, pid: int) -> Optional[str]:
        with contextlib.suppress(OSError):
            path = os.readlink(b"/proc/%d/cwd" % pid)
            is_deleted = path.endswith(_DELETED) and not os.path.exists(path)
            return _text(path[: -len(_DELETED)] if is_deleted else path)
        return None

    def descendants(self, pid: int) -> List[int]:
        found = [pid]
        if _LISTS_CHILDREN:
            for parent in found:
                with contextlib.suppress(OSError):
                    for thread in os.listdir(f"/proc/{parent}/task"):
                        found += map(int, _whole(f"{parent}/task/{thread}/children").split())
        else:
            statuses = [(each, self.status(each)) for each in self.pids()]
            for parent in found:
                found += (each for each, status in statuses if status and status.parent == parent)
        return found[1:]

    def jobs(self, leader: int) -> Dict[int, Status]:
        """Descendants, and orphans that still belong to the terminal."""
        pids = set(self.descendants(leader))
        for pid in self.pids():
            with contextlib.suppress(OSError):
                if pid and os.getsid(pid) == leader:
                    pids.add(pid)
        return self._statuses(sorted(pids - {leader}))

    def end_all(self, leader: int, first: int) -> Iterator[bool]:
        """End a shell and all that it started, by force where a signal is not enough.

        It yields whenever it has to wait a moment.
        """
        shell, jobs = self._statuses([leader]), self.jobs(leader)
        self._send({**shell, **jobs}, first)
        yield from self._until_gone(jobs)
        if first != signal.SIGHUP:
            yield from self._until_gone(shell, 0.2)
            self._send(shell, signal.SIGHUP)  # An interactive shell ignores most others.
        yield from self._until_gone(shell)
        survivors = {**shell, **jobs, **self.jobs(leader)}
        self._send(survivors, signal.SIGKILL)
        yield from self._until_gone(survivors)

    def _statuses(self, pids: List[int]) -> Dict[int, Status]:
        return {pid: status for pid, status in zip(pids, map(self.status, pids)) if status}

    def _alive(self, known: Dict[int, Status]) -> List[int]:
        now = self._statuses(list(known))
        return [pid for pid, status in now.items() if status.started == known[pid].started]

    def _send(self, known: Dict[int, Status], number: int) -> None:
        for pid in self._alive(known):
            with contextlib.suppress(OSError):
                os.kill(pid, number)
                os.kill(pid, signal.SIGCONT)

    def _until_gone(self, known: Dict[int, Status], timeout: float = _GRACE) -> Iterator[bool]:
        deadline = time.monotonic() + timeout
        while self._alive(known) and time.monotonic() < deadline:
            yield True


_LISTS_CHILDREN = os.path.exists(f"/proc/self/task/{os.getpid()}/children")


def _whole(path: str) -> bytes:
    with contextlib.suppress(OSError), open(f"/proc/{path}", "rb", buffering=0) as file:
        return file.read()
    return b""


def _size(path: str, field: bytes) -> int:
    found = re.search(rb"\n%b:\s*(\d+) kB" % field, _whole(path))
    return 1024 * int(found.group(1)) if found else 0


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")
