"""A far keeper as a Slurm job: it keeps one terminal, and gives the allocation back when done.

What the host has yet to store then goes into a private file, which the login node can read.
"""

import contextlib
import os
import signal
import sys
import time

assert sys.platform != "win32"

from jupyter_pty.keeper.portable.far_keeper import FarKeeper, opening_of
from jupyter_pty.keeper.portable.far_terminal import FarTerminal
from jupyter_pty.keeper.portable.job_files import FOLDER, UNCLAIMED
from jupyter_pty.keeper.portable.processes import Processes
from jupyter_pty.keeper.portable.room import Room

_FIRST_HOST_TIMEOUT, _READER_TIMEOUT = 60.0, 10.0
_LAST_WORDS = 0.5
"""Slurm signals the job's programs as it signals us, and they may have something to print."""


class JobKeeper(FarKeeper):
    def __init__(self, name: str, idle_timeout: float) -> None:
        super().__init__(Room(name))
        self._idle_timeout = idle_timeout
        self._files = os.path.join(os.path.expanduser("~"), FOLDER, name)
        self._leaves_at = time.monotonic() + max(idle_timeout, _FIRST_HOST_TIMEOUT)
        self._is_leaving = self._is_done = False
        signal.signal(signal.SIGTERM, lambda *_: self._leave_in(_LAST_WORDS))
        for number in (signal.SIGUSR1, signal.SIGUSR2):
            signal.signal(number, self._pass_on)

    def is_needed(self) -> bool:
        if any(each.has_ended for each in self.terminals.values()):
            self._leave_in(_READER_TIMEOUT)
        has_work = bool(self.terminals or self._released) and not self._is_leaving
        if has_work or time.monotonic() < self._leaves_at:
            return True
        if not (self.terminals or self._is_done):
            print(UNCLAIMED, file=sys.stderr)
        for terminal in self.terminals.values():
            self._leave_remains(terminal)
        return False

    def release(self, key: str) -> None:
        super().release(key)
        self._leaves_at, self._is_done = 0.0, True
        with contextlib.suppress(OSError):
            os.unlink(self._files + ".log")

    def do_chores(self) -> None:
        super().do_chores()
        for terminal in self.terminals.values():
            if terminal.label["is_shell"] and not _has_work(terminal):
                if time.monotonic() > terminal.active_at + self._idle_timeout:
                    terminal.cause = "It was left idle, so its allocation was released."
                    terminal.begin_to_end("SIGHUP")
            else:
                terminal.active_at = time.monotonic()
        self._chores_at = min(self._chores_at, time.monotonic() + self._idle_timeout / 4)

    def _pass_on(self, number: int, _: object) -> None:
        """With `--signal=B:USR1`, Slurm warns a job's first process of the time limit."""
        for terminal in self.terminals.values():
            if not terminal.label["is_shell"] or terminal.probe.foreground != terminal.probe.pid:
                terminal.probe.signal(signal.Signals(number).name)

    def _leave_in(self, seconds: float) -> None:
        when = time.monotonic() + seconds
        self._leaves_at = min(when, self._leaves_at) if self._is_leaving else when
        self._chores_at, self._is_leaving = min(self._chores_at, self._leaves_at), True

    def _leave_remains(self, terminal: FarTerminal) -> None:
        terminal.disconnect()
        if terminal.label["private"]:
            terminal.spool.rewind(terminal.spool.end)
        terminal.spool.rewind(0)
        with open(os.open(self._files + ".remains", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.write(opening_of(terminal))
            file.writelines(terminal.all_frames())


def _has_work(terminal: FarTerminal) -> bool:
    """Also what has left the shell's session, such as a tmux, still has the terminal's variable."""
    processes, shell = Processes(), terminal.probe.pid
    if terminal.probe.has_jobs or terminal.probe.listener(shell) is None:
        return True  # A shell that awaits no input may have exec'd a job.
    mark = terminal.label["id"]
    others = (processes.variables(pid) or {} for pid in processes.pids() if pid != shell)
    return any(variables.get("JUPYTER_PTY_TERMINAL") == mark for variables in others)
