"""Starting a program on a PTY of its own."""

import contextlib
import fcntl
import os
import resource
import signal
import sys
import termios
from typing import Any

assert sys.platform != "win32"

from ptyprocess import PtyProcess
from terminado.management import PtyWithClients, TermManagerBase

from jupyter_pty.keeper.portable.tty import prepare_for_exec, set_size
from jupyter_pty.system.process_settings import ProcessSettings

_FILE_LIMITS = resource.getrlimit(resource.RLIMIT_NOFILE)
_ENVIRONMENTS = TermManagerBase(shell_command="")


class Child(PtyWithClients):
    """terminado's PTY, at its right size from the start.

    It forks, which is safe in this process of one thread. terminado's own way runs a new
    interpreter, which is gone once the environment that started the keeper is removed.
    """

    def __init__(
        self,
        argv: list[str],
        env: dict[str, str],
        cwd: str,
        cols: int,
        rows: int,
        leaves_tty: bool = False,
        process: dict[str, Any] | None = None,
    ) -> None:
        self.clients = []
        settings = ProcessSettings(**process) if process else None
        reading, writing = os.pipe()
        with open(reading) as report:
            try:
                self.ptyproc = PtyProcess.spawn(
                    argv,
                    env=_terminal_env(env),
                    cwd=cwd,
                    dimensions=(rows, cols),
                    preexec_fn=lambda: _before_exec(leaves_tty, settings, writing),
                    pass_fds=[writing],
                )
            finally:
                os.close(writing)
            self.shortfalls = report.read().splitlines()
            """The settings of its creator's that it could not be given."""
        set_size(self.ptyproc.fd, cols, rows)  # In pixels too.
        self.ptyproc.delayafterclose = 0
        os.set_inheritable(self.ptyproc.fd, False)  # A host that we bring back must not get it.

    def reaped(self) -> None:
        self.ptyproc.terminated = True

    def release(self) -> None:
        """Close the PTY, ending the program if it still runs."""
        with contextlib.suppress(Exception):
            self.ptyproc.close()


def _terminal_env(wanted: dict[str, str]) -> dict[str, str]:
    # These three would go stale at the first resize.
    dropped = dict.fromkeys(("LINES", "COLUMNS", "PYXTERM_DIMENSIONS"))
    return _ENVIRONMENTS.make_term_env(extra_env=dropped | wanted)


def _before_exec(leaves_tty: bool, settings: ProcessSettings | None, report: int) -> None:
    if leaves_tty:  # A process that it starts will make this its controlling terminal.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        fcntl.ioctl(0, termios.TIOCNOTTY)
    prepare_for_exec()
    resource.setrlimit(resource.RLIMIT_NOFILE, _FILE_LIMITS)
    os.write(report, "\n".join(settings.adopt() if settings else []).encode())
    os.close(report)
