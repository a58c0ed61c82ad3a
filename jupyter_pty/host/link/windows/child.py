"""A program on this Windows machine. A key, a closed console and force stand in for signals."""

import asyncio
import sys
import time
from collections.abc import Callable

assert sys.platform == "win32"

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.child import HeldChild, Opened
from jupyter_pty.host.link.windows.job import Job
from jupyter_pty.host.link.windows.probe import WindowsProbe
from jupyter_pty.system.signals import Signal

_GRACE, _POLL = 2.0, 0.02


class WindowsChild(HeldChild):
    sight: WindowsProbe
    is_console = True

    def __init__(self, opened: Opened) -> None:
        super().__init__(opened)
        self._job = Job(*opened.reply["job"])
        self.sight = WindowsProbe(self.pid, self._job, is_login=opened.reply["is_login"])

    async def signal(self, name: str, since: float) -> bool:
        """With `since` 0 there is no shell, and the program itself is meant."""
        if _known(name) is Signal.SIGINT:
            self.stream.write(b"\x03")
        elif not since:
            self._job.end_all(128 + Signal[name])
        elif not await asyncio.to_thread(self._end_command, since, 128 + Signal[name]):
            raise PtyError(
                "conflict",
                f"Nothing got {name}: the shell has started no program for this command. "
                "Use INT, or end the terminal.",
            )
        return True

    async def end(self, signal: str) -> None:
        if _known(signal) is Signal.SIGINT:
            self.stream.write(b"\x03")
            await self._until_gone(lambda: not self.sight.has_jobs)
        if signal != "SIGKILL":
            self.stream.tell("hang_up")
            await self._until_gone(lambda: not self._job.pids())
        self._job.end_all(128 + Signal.SIGKILL)

    def _end_command(self, since: float, exit_code: int) -> bool:
        pids = self.sight.started_since(since)
        for pid in pids:
            self._job.end_one(pid, exit_code)
        return bool(pids)

    async def _until_gone(self, is_gone: Callable[[], bool]) -> None:
        give_up = time.monotonic() + _GRACE
        while not is_gone() and time.monotonic() < give_up:
            await asyncio.sleep(_POLL)


def _known(name: str) -> Signal:
    if name not in ("SIGINT", "SIGHUP", "SIGTERM", "SIGKILL"):
        raise PtyError("invalid", f"Windows has nothing like {name}. Use INT, TERM or KILL.")
    return Signal[name]
