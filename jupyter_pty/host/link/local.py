"""A program on this machine, which the host looks at by itself."""

import asyncio
import contextlib
import os
import time
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

import psutil

from jupyter_pty.host.link.child import Reach
from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.keeper.portable.probe import Probe
from jupyter_pty.keeper.portable.processes import Processes, Spending, Status

_POLL = 0.01


class _WithoutProc(Processes):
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
        with contextlib.suppress(psutil.Error):
            return psutil.Process(pid).cmdline()
        return []

    def variables(self, pid: int) -> dict[str, str] | None:
        with contextlib.suppress(psutil.Error, OSError):
            return psutil.Process(pid).environ()
        return None

    def folder(self, pid: int) -> str | None:
        with contextlib.suppress(psutil.Error):
            return psutil.Process(pid).cwd()
        return None


PROCESSES = Processes() if os.path.exists("/proc/self/task") else _WithoutProc()


@dataclass(frozen=True)
class LocalChild:
    sight: Probe
    stream: KeeperStream
    shortfalls: Sequence[str]
    release: Callable[[], Coroutine[Any, Any, None]]
    reach = Reach()

    @property
    def pid(self) -> int:
        return self.sight.pid

    async def ask(self, method: str, *arguments: object) -> Any:
        return await asyncio.to_thread(getattr(self.sight, method), *arguments)

    def resize(self, cols: int, rows: int) -> None:
        self.sight.resize(cols, rows)

    async def end(self, signal: str) -> None:
        steps = self.sight.end(signal)
        while await asyncio.to_thread(next, steps, False):
            await asyncio.sleep(_POLL)

    async def explain_end(self) -> str:
        return ""

    def close(self) -> None:
        self.stream.close()
        self.sight.tty.close()
