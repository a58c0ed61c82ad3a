"""The processes of one terminal, which its job object holds."""

import contextlib
import sys
import time
from pathlib import Path

assert sys.platform == "win32"

import psutil
import pywintypes
import win32api
import win32con
import win32job
import win32process

from jupyter_pty.keeper.portable.sights import Spending
from jupyter_pty.keeper.portable.usage import Spenders

_UNSEEN = (psutil.Error, OSError)
"""Raised for a process that has gone, or is an administrator's."""


class Job(Spenders):
    def __init__(self, keeper: int, handle: int) -> None:
        """It takes its own copy of a handle that the keeper has."""
        theirs = win32api.OpenProcess(win32con.PROCESS_DUP_HANDLE, False, keeper)
        self._handle = win32api.DuplicateHandle(
            theirs, handle, win32api.GetCurrentProcess(), 0, False, win32con.DUPLICATE_SAME_ACCESS
        )

    def pids(self) -> list[int]:
        kind = win32job.JobObjectBasicProcessIdList
        return list(win32job.QueryInformationJobObject(self._handle, kind))

    def time_spent(self) -> int:
        """By all that have ever been in it, in units of 100 ns."""
        kind = win32job.JobObjectBasicAccountingInformation
        spent = win32job.QueryInformationJobObject(self._handle, kind)
        return int(spent["TotalUserTime"] + spent["TotalKernelTime"])

    def spending(self, pid: int) -> Spending | None:
        """Each process is a group of its own, since Windows has none."""
        with contextlib.suppress(*_UNSEEN):
            process = psutil.Process(pid)
            with process.oneshot():
                memory = process.memory_info()
                return Spending(
                    name=Path("".join(self.argv(pid)[:1])).stem.lower(),
                    parent=process.ppid(),
                    group=pid,
                    is_stopped=False,
                    age=time.time() - process.create_time(),
                    cpu=sum(process.cpu_times()[:2]),
                    memory=memory.rss,
                    peak_memory=memory.peak_wset,
                )
        return None

    def argv(self, pid: int) -> list[str]:
        with contextlib.suppress(*_UNSEEN):
            return psutil.Process(pid).cmdline()
        return []

    def variables(self, pid: int) -> dict[str, str] | None:
        with contextlib.suppress(*_UNSEEN):
            return psutil.Process(pid).environ()
        return None

    def end_one(self, pid: int, exit_code: int) -> None:
        rights = win32con.PROCESS_TERMINATE | win32con.PROCESS_QUERY_INFORMATION
        with contextlib.suppress(pywintypes.error):
            process = win32api.OpenProcess(rights, False, pid)
            if win32job.IsProcessInJob(process, self._handle):  # Pids are soon used again.
                win32process.TerminateProcess(process, exit_code)

    def end_all(self, exit_code: int) -> None:
        win32job.TerminateJobObject(self._handle, exit_code)
