"""What can be seen of a terminal on Windows, which does not show who reads a console.

So a question is only ever a guess, and no program is taken for a shell that could get our hooks.
"""

import contextlib
import re
import subprocess
import sys
import time

assert sys.platform == "win32"

from jupyter_pty.host.link.windows.job import Job
from jupyter_pty.keeper.portable.sights import UNKNOWN_MODES, Listener, Modes, Spending
from jupyter_pty.keeper.portable.usage import Group, Meter

_ASKING = Modes(lines=True, echo=False, raw_output=False)
# Only a process that is attached to a console can ask for its mode, and it ends if that is closed.
_IS_ECHO_OFF = """
import ctypes, msvcrt, os, sys
kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong(4)
if kernel.AttachConsole(int(sys.argv[1])):
    keys = ctypes.c_void_p(msvcrt.get_osfhandle(os.open("CONIN$", os.O_RDWR)))
    kernel.GetConsoleMode(keys, ctypes.byref(mode))
os._exit(0 if mode.value & 4 else 42)
"""
_ECHO_TIMEOUT = 30
_SAME_TIME = 0.02
_GITS_LAUNCHER = re.compile(r"(?<!\\usr)\\bin\\(ba)?sh\.exe$", re.IGNORECASE)
"""It starts the real shell, and waits for it."""


class WindowsProbe:
    hides_input = False
    shell_process = newest_program = None
    folder = None
    """PowerShell's process stays where it started, whatever its prompt says."""

    def __init__(self, pid: int, job: Job, *, is_login: bool) -> None:
        self._pid, self._job, self._is_login = pid, job, is_login
        self._meter = Meter(job)
        self._shell = None if _GITS_LAUNCHER.search("".join(job.argv(pid)[:1])) else pid

    @property
    def modes(self) -> Modes:
        """Whatever a login asks is treated as a password."""
        return _ASKING if self._is_login else UNKNOWN_MODES

    @property
    def shell_pid(self) -> int:
        if self._shell is None:
            self._shell = next(iter(self._by_age([*{*self._job.pids()} - {self._pid}])), None)
        return self._shell or self._pid

    @property
    def foreground(self) -> int:
        """The shell while it is alone. Any other process may be the one that reads."""
        return next(reversed(self._others), self.shell_pid)

    @property
    def has_jobs(self) -> bool:
        return bool(self._others)

    @property
    def first_variables(self) -> dict[str, str]:
        return self._job.variables(self._pid) or {}

    @property
    def job_variables(self) -> dict[str, str] | None:
        return self._job.variables(self.foreground)

    def usage(self, is_shell: bool) -> tuple[float, list[Group]] | None:
        if self._is_login:
            return None
        shell, others = self.shell_pid, self._others
        # No job is known to be in front, so each counts for the command in which it began.
        return self._meter.read(others if is_shell else [shell, *others], shell, None)

    def is_at_rest(self) -> bool:
        return False

    def was_killed_for_memory(self) -> bool:
        return False

    def program(self, pid: int) -> tuple[list[str], bool]:
        return [], False

    def relay(self) -> None:
        return None

    def listener(self, group: int) -> Listener:
        if self._is_login:  # It asks if it has left the cursor after some text.
            return Listener(group, "work")
        return Listener(group, "unseen", wakeups=self._job.time_spent())

    def echo_is_off(self) -> bool:
        # A virtual environment's launcher would open a window.
        argv = [vars(sys)["_base_executable"], "-I", "-S", "-c", _IS_ECHO_OFF, str(self._pid)]
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            flags = subprocess.DETACHED_PROCESS
            return subprocess.call(argv, creationflags=flags, timeout=_ECHO_TIMEOUT) == 42
        return False

    def started_since(self, since: float) -> list[int]:
        """The processes of the shell's jobs that are so new, the oldest first."""
        spent, now, found = self._by_age(self._others), time.time(), list[int]()
        for pid, each in spent.items():
            # A parent is older. Any other has only got the pid of one that has ended.
            has_parent = each.parent in spent and spent[each.parent].age >= each.age - _SAME_TIME
            if each.parent in found or not (has_parent or now - each.age < since - _SAME_TIME):
                found.append(pid)
        return found

    def _by_age(self, pids: list[int]) -> dict[int, Spending]:
        found = [(pid, each) for pid in pids if (each := self._job.spending(pid))]
        return dict(sorted(found, key=lambda pair: -pair[1].age))

    @property
    def _others(self) -> list[int]:
        own = self._pid, self.shell_pid
        return [pid for pid in self._job.pids() if pid not in own]
