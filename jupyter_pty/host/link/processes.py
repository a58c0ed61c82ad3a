"""This machine's processes. Where it has no /proc, psutil tells of them."""

import contextlib
import os
import sys
import time

assert sys.platform != "win32"

import psutil

from jupyter_pty.keeper.portable.processes import Processes, Status
from jupyter_pty.keeper.portable.sights import Spending

_IDENTIFIERS, _IDENTIFIERS_SIZE, _PID_VERSION = 17, 56, slice(32, 36)
"""macOS's PROC_PIDUNIQIDENTIFIERINFO, and the place of `p_idversion` in it."""


class PsutilProcesses(Processes):
    def pids(self) -> list[int]:
        return psutil.pids()

    def status(self, pid: int) -> Status | None:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            if (state := process.status()) != psutil.STATUS_ZOMBIE:
                return Status(process.ppid(), process.create_time(), state == psutil.STATUS_STOPPED)
        return None

    def spending(self, pid: int) -> Spending | None:
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            with process.oneshot():
                memory = process.memory_info().rss
                return Spending(
                    name=process.name(),
                    parent=process.ppid(),
                    group=os.getpgid(pid),
                    is_stopped=process.status() == psutil.STATUS_STOPPED,
                    age=time.time() - process.create_time(),
                    cpu=sum(process.cpu_times()[:4]),
                    memory=memory,
                    peak_memory=memory,
                )
        return None

    def argv(self, pid: int) -> list[str]:
        with contextlib.suppress(psutil.Error, OSError):
            return psutil.Process(pid).cmdline()
        return []

    def variables(self, pid: int) -> dict[str, str] | None:
        with contextlib.suppress(psutil.Error, OSError):
            return psutil.Process(pid).environ()
        return None

    def exec_mark(self, pid: int) -> bytes:
        if sys.platform != "darwin":
            return b""
        import ctypes

        told = ctypes.create_string_buffer(_IDENTIFIERS_SIZE)
        ctypes.CDLL(None).proc_pidinfo(pid, _IDENTIFIERS, ctypes.c_uint64(0), told, len(told))
        return told.raw[_PID_VERSION]

    def folder(self, pid: int) -> str | None:
        with contextlib.suppress(psutil.Error, OSError):
            return psutil.Process(pid).cwd()
        return None

    def descendants(self, pid: int) -> list[int]:
        with contextlib.suppress(psutil.Error, OSError):
            return [each.pid for each in psutil.Process(pid).children(recursive=True)]
        return []


PROCESSES = Processes() if os.path.exists("/proc/self/task") else PsutilProcesses()
