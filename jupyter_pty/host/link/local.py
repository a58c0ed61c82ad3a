"""A program on this machine, which the host looks at by itself."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

from jupyter_pty.host.link.child import Reach
from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.keeper.portable.probe import Probe

_POLL = 0.01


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
