"""What can be seen of, and done to, the processes on a terminal's tty."""

import asyncio
import os
import signal
import sys
import time
from dataclasses import dataclass

from jupyter_pty import models
from jupyter_pty.errors import PtyError
from jupyter_pty.host.link import processes
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.input_wait import InputWaitDetector
from jupyter_pty.host.link.keeper import Child
from jupyter_pty.host.link.tty import Modes

KEYS = {signal.SIGINT: b"\x03", signal.SIGQUIT: b"\x1c", signal.SIGTSTP: b"\x1a"}
"""The signals that can cross a relay: the tty on its far side makes them from these keys."""


@dataclass(frozen=True)
class ShellProcess:
    """The terminal's own process, which may have exec'd another shell since it started."""

    fingerprint: str
    argv: list[str]
    has_nonce: bool | None
    """Whether it started with the variable that loads our hooks. None if that cannot be seen."""


class Link:
    """For a terminal whose process is the shell or program itself."""

    def __init__(self, child: Child, watch: InputWaitDetector) -> None:
        self.pid, self.stream, self.watch = child.pid, child.stream, watch
        self._tty = child.tty
        self.longest_line = 4095 if sys.platform == "linux" else 1023
        """The most bytes that the tty holds of a line."""

    def resize(self, cols: int, rows: int) -> None:
        self._tty.resize(cols, rows)

    async def end(self, first: signal.Signals) -> None:
        """End the process and all that it started, by force where a signal is not enough."""
        await processes.end_all(self.pid, first)

    def first_variables(self) -> dict[str, str]:
        return processes.variables_of(self.pid) or {}

    def newest_program(self) -> str | None:
        """The name of what the shell has started last."""
        children = processes.descendants(pid) if (pid := self.shell_pid) else []
        argv = processes.argv_of(children[-1]) if children else []
        return os.path.basename(argv[0]) if argv else None

    def near_modes(self) -> Modes:
        """Those of the tty at our end, which behind a relay is not the shell's."""
        return self._tty.modes()

    def close(self) -> None:
        self.stream.close()
        self._tty.close()

    @property
    def shell_pid(self) -> int | None:
        return self.pid

    def modes(self) -> Modes:
        return self._tty.modes()

    def shell_has_tty(self) -> bool:
        return self._tty.foreground() == self.shell_pid

    def job_has_tty(self, since: float) -> bool:
        return not self.shell_has_tty()

    def shell_process(self, nonce: str) -> ShellProcess | None:
        if (pid := self.shell_pid) is None:
            return None
        variables = processes.variables_of(pid)
        # For a moment after an exec, the kernel shows no variables.
        has_nonce = None if variables == {} else (variables or {}).get("JUPYTER_PTY_NONCE") == nonce
        return ShellProcess(processes.fingerprint(pid), processes.argv_of(pid), has_nonce)

    def folder(self) -> str | None:
        return None if self.shell_pid is None else processes.folder_of(self.shell_pid)

    def job_variables(self) -> dict[str, str] | None:
        job = self._tty.foreground()
        return None if job is None else processes.variables_of(job)

    def has_jobs(self) -> bool:
        return self.shell_pid is not None and bool(processes.descendants(self.shell_pid))

    async def jobs(self) -> models.Jobs:
        if (shell := self.shell_pid) is None:
            return models.Jobs(jobs=[], complete=False)
        found = await asyncio.to_thread(processes.list_jobs, self.pid, shell)
        return models.Jobs(jobs=found, complete=True)

    async def waiting(self, since: float = 0) -> Waiting | None:
        """Whether the foreground job waits for input, by evidence that is newer than `since`."""
        return await self.watch.check()

    def hides_input(self) -> bool:
        """Whether a password prompt has the tty."""
        return self.watch.hides_input()

    def note_input(self, data: bytes) -> None:
        self.watch.last_input = time.monotonic()

    def signal(self, number: signal.Signals) -> str | None:
        """Gives the name of a relay, such as ssh, that got the signal in place of its far job."""
        relay = self.watch.relay()
        if relay is not None and number in KEYS:
            self._press(KEYS[number])
            return None
        name = os.path.basename("".join(processes.argv_of(relay)[:1])) if relay else None
        try:
            os.killpg(self._tty.foreground() or self.pid, number)
        except ProcessLookupError:
            pass
        except PermissionError:
            raise PtyError(
                "forbidden", "The job belongs to another user. Send it the key C-c instead."
            ) from None
        self.watch.last_input = time.monotonic()
        return name

    def _press(self, key: bytes) -> None:
        self.note_input(key)
        self.stream.write(key)
