"""A program on a console of its own, in a job object that holds all that it starts."""

import contextlib
import os
import socket
import sys
import threading

assert sys.platform == "win32"

import pywintypes
import win32api
import win32event
import win32job
import win32process

from jupyter_pty.keeper.windows.conpty import Pseudoconsole
from jupyter_pty.keeper.windows.pumps import Pipes, Pumps
from jupyter_pty.system.command_lines import join_for_windows
from jupyter_pty.system.windows import peers

_KILLED = 137


class Console:
    def __init__(
        self, argv: list[str], env: dict[str, str], cwd: str, cols: int, rows: int, is_login: bool
    ) -> None:
        self._size, self._lock = (cols, rows), threading.Lock()
        self.job = win32job.CreateJobObject(None, "")
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as on_failure:
            pipes = [_pipes(on_failure, theirs) for _ in range(1 + is_login)]
            console = Pseudoconsole(*pipes[0][1], cols, rows)
            self._console: Pseudoconsole | None = console
            on_failure.callback(self.hang_up)
            started = console.start(
                join_for_windows(argv), env, cwd, pipes[1][1] if is_login else ()
            )
            self.pid, self._process = started.pid, pywintypes.HANDLE(started.process)
            theirs.callback(win32api.CloseHandle, started.thread)
            on_failure.callback(self.end)
            # It is in the job before it runs, so nothing that it starts is outside.
            win32job.AssignProcessToJobObject(self.job, self._process)
            win32process.ResumeThread(started.thread)
            pair = peers.socket_pair()
            for each in pair:
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.pumps = Pumps(pair, [ours for ours, _ in pipes], self._wait)
            on_failure.pop_all()

    def resize(self, cols: int, rows: int) -> None:
        with self._lock:
            # Windows' own console draws its whole screen again, even at the same size.
            if self._console is not None and (cols, rows) != self._size:
                self._console.resize(cols, rows)
                self._size = cols, rows

    def hang_up(self) -> None:
        """Close the console, as one closes its window. Programs that have left it run on."""
        with self._lock:
            console, self._console = self._console, None
        if console is not None:
            threading.Thread(target=console.close, daemon=True).start()

    def end(self) -> None:
        """End the program if it still runs."""
        with contextlib.suppress(pywintypes.error):
            win32process.TerminateProcess(self._process, _KILLED)

    def _wait(self) -> int:
        win32event.WaitForSingleObject(self._process, win32event.INFINITE)
        self.hang_up()  # A console outlives its programs, and its output ends only with it.
        return int(win32process.GetExitCodeProcess(self._process)) % 2**32


def _pipes(ours: contextlib.ExitStack, theirs: contextlib.ExitStack) -> tuple[Pipes, Pipes]:
    """Our ends and the program's, each of which its stack closes."""
    (their_input, our_input), (our_output, their_output) = os.pipe(), os.pipe()
    ends = Pipes(our_input, our_output), Pipes(their_input, their_output)
    for stack, pipes in zip((ours, theirs), ends, strict=True):
        for descriptor in pipes:
            stack.callback(os.close, descriptor)
    return ends
