"""A program that a far keeper holds, or is about to start."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any, Protocol

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.child import Child, Reach
from jupyter_pty.host.link.far.connection import Channel
from jupyter_pty.host.link.far.stream import FarStream
from jupyter_pty.host.link.stream import Pace

_ANSWER_TIMEOUT = 5.0


@dataclass(kw_only=True)
class FarState:
    key: str
    """Its name with its keeper."""
    keeper: str = ""
    has_started: bool = False
    cut_at: float | None = None


class Way(Protocol):
    """What keeps a child connected."""

    @property
    def pid(self) -> int | None: ...

    def note_loss(self, child: "FarChild") -> None: ...

    async def release(self, child: "FarChild") -> None: ...

    async def explain_end(self) -> str: ...


class FarChild(Child):
    stream: FarStream

    def __init__(
        self, state: FarState, offset: int, launch: dict[str, Any], way: Way, pace: Pace
    ) -> None:
        super().__init__()
        self.state, self._launch, self._way = state, launch, way
        self.stream = FarStream(offset, pace, lambda: way.note_loss(self))
        self.sight = self.stream.sight
        self.reach = Reach(cut_at=state.cut_at, reason="connecting again" if state.cut_at else "")
        self._is_ending = False

    @property
    def pid(self) -> int | None:
        return self._way.pid if self.stream.is_connected else None

    def request(self) -> dict[str, Any]:
        request = {"do": "open", "terminal": self.state.key, "size": self._launch["size"]}
        launch = {} if self.state.has_started else {"launch": self._launch}
        return request | launch | {"offset": self.stream.acknowledged}

    def go_on_over(self, channel: Channel, opening: Any, risk: str | None = None) -> None:
        self.state.has_started = True
        self._change(Reach(risk=risk))
        self.stream.go_on_over(channel, opening)
        self.resize(*self._launch["size"])
        self._change(self.reach)  # The opening may have shown a gap.

    def cut_off(
        self, reason: str, *, since: float | None = None, needs_login: bool = False
    ) -> None:
        cut_at = self.reach.cut_at or since or time.time()
        self._change(Reach(cut_at, reason, needs_login, self.reach.queued))
        if self._is_ending:
            self._end_here()

    def wait_in_queue(self, reason: str) -> None:
        self._change(Reach(queued=reason))

    def resize(self, cols: int, rows: int) -> None:
        self._launch["size"] = cols, rows
        super().resize(cols, rows)

    async def ask(self, method: str, *arguments: object) -> Any:
        return await self.stream.ask(method, *arguments)

    async def end(self, signal: str) -> None:
        self._is_ending = True
        try:
            await asyncio.wait_for(self.ask("end", signal), _ANSWER_TIMEOUT)
        except (PtyError, TimeoutError):
            self._end_here()

    async def explain_end(self) -> str:
        return await self._way.explain_end()

    async def release(self) -> None:
        await self._way.release(self)

    def _end_here(self) -> None:
        """Its release, which is stored until it gets through, ends it there."""
        if self.state.has_started:
            cause = "It was closed while cut off. Its jobs end once it is reached."
            self.stream.finish(None, cause)
        else:
            self.stream.finish(-1, "")

    def _change(self, reach: Reach) -> None:
        before, self.reach, self.state.cut_at = self.reach, reach, reach.cut_at
        self.on_change(before)
