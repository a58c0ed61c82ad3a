"""A program on this Linux or macOS machine, whose PTY the host has too."""

import asyncio
import contextlib
import signal
import sys

assert sys.platform != "win32"

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.child import HeldChild, Opened
from jupyter_pty.host.link.macos import MacProbe
from jupyter_pty.host.link.processes import PROCESSES
from jupyter_pty.keeper.portable.probe import Probe
from jupyter_pty.keeper.portable.processes import read_proc
from jupyter_pty.keeper.portable.tty import Tty

_POLL = 0.01
_PROBE = MacProbe if sys.platform == "darwin" else Probe


class PosixChild(HeldChild):
    sight: Probe
    longest_line = 1023 if sys.platform == "darwin" else 4095

    def __init__(self, opened: Opened) -> None:
        super().__init__(opened)
        if not opened.descriptors:
            raise PtyError("limit", "The host has too many open files. End some terminals.")
        tty = Tty(opened.descriptors[0])
        self.sight = _PROBE(self.pid, tty, PROCESSES, opened.shell_depth, self._read_proc)

    def resize(self, cols: int, rows: int) -> None:
        self.sight.resize(cols, rows)

    async def signal(self, name: str, since: float) -> bool:
        return await super().signal(_known(name), since)

    async def end(self, signal: str) -> None:
        steps = self.sight.end(_known(signal))
        while await asyncio.to_thread(next, steps, False):
            await asyncio.sleep(_POLL)

    def close(self) -> None:
        self.stream.close()
        self.sight.tty.close()

    def _read_proc(self, path: str, offset: int, size: int) -> bytes:
        """With an ancestor's rights, where ours are too few. This blocks."""
        with contextlib.suppress(PermissionError):
            return read_proc(path, offset, size)
        reply = self._opened.request({"do": "peek", "path": path, "offset": offset, "size": size})
        if "error" in reply:
            raise PermissionError(reply["error"])
        return bytes.fromhex(reply["hex"])


def _known(name: str) -> str:
    if name not in signal.Signals.__members__:
        raise PtyError("invalid", f"This system has no {name}. Use INT, TERM, KILL or the like.")
    return name
