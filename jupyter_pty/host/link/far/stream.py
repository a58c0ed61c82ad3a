"""A terminal's stream to a far keeper. It outlasts each of the channels that carry it."""

import asyncio
import itertools
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.far.connection import Channel
from jupyter_pty.host.link.stream import KeeperStream, Pace
from jupyter_pty.keeper.portable.frames import INPUT, Frame, FrameReader, Kind
from jupyter_pty.keeper.portable.packets import as_json
from jupyter_pty.keeper.portable.sights import UNKNOWN_MODES, Modes, ShellProcess


@dataclass
class FarSight:
    """What the keeper's probe saw last."""

    modes: Modes = UNKNOWN_MODES
    foreground: int | None = None
    shell_pid: int | None = None
    has_jobs: bool = False
    hides_input: bool = False
    shell_process: ShellProcess | None = None
    folder: str | None = None
    first_variables: dict[str, str] = field(default_factory=dict)
    job_variables: dict[str, str] | None = None
    newest_program: str | None = None
    delivered: list[tuple[int, int]] = field(default_factory=list)


class _Nowhere(asyncio.Transport):
    """Stands in for a channel until there is a first."""

    def is_closing(self) -> bool:
        return True

    def get_write_buffer_size(self) -> int:
        return 0

    def resume_reading(self) -> None:
        pass

    def close(self) -> None:
        pass


_SIGHT = TypeAdapter(FarSight)
_OPENING = TypeAdapter(tuple[int, list[tuple[int, int]]])


class FarStream(KeeperStream):
    def __init__(self, offset: int, pace: Pace, on_loss: Callable[[], None]) -> None:
        super().__init__(offset, dict.fromkeys(INPUT, 0), pace)
        self.sight, self._on_loss = FarSight(), on_loss
        self.is_over = False
        """No more will come, or no more is wanted."""
        self._transport, self._clock_ahead = _Nowhere(), 0.0
        self._received, self._repeated = offset, 0
        self._unconfirmed: list[Frame] = []
        self._asked: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count(1)
        self._on_first_open: list[Callable[[], None]] | None = []

    def when_open(self, callback: Callable[[], None]) -> None:
        if self._on_first_open is None:
            callback()
        else:
            self._on_first_open.append(callback)

    def go_on_over(self, channel: Channel, opening: Any) -> None:
        """The keeper sends from the last acknowledged offset, and says what input it has."""
        start, delivered = _OPENING.validate_python((opening["offset"], opening["delivered"]))
        if start > self._received:
            self.has_gap, self.offset = True, self.offset + start - self._received
        self._received, self._repeated = max(start, self._received), max(0, self._received - start)
        self._transport, self._reader = channel, FrameReader()
        self._clock_ahead = channel.connection.clock_ahead
        self._confirm(delivered)
        for frame in (*self._unconfirmed, *(Frame(Kind.SYNC, number) for number in self._synced)):
            super()._send(frame)
        callbacks, self._on_first_open = self._on_first_open, None
        for callback in callbacks or ():
            callback()
        channel.set_protocol(self)

    def finish(self, exit_code: int | None, cause: str) -> None:
        """End it, after the output that has arrived, with no word from the keeper."""
        kind = Kind.STOP if exit_code is None else Kind.EXIT
        self._receive(Frame(kind, exit_code or 0, cause.encode()))
        self.resume()  # It may never have been started.

    async def ask(self, method: str, *arguments: object) -> Any:
        if not self.is_connected:
            raise _cut_off()
        self._asked[number := next(self._numbers)] = reply = self._loop.create_future()
        self._send(Frame(Kind.ASK, number, as_json([method, *arguments])))
        await asyncio.wait([reply])
        if reply.cancelled():
            raise _cut_off()
        return reply.result()

    def close(self) -> None:
        self.is_over = True
        super().close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._backlog = 0
        while self._asked:
            self._asked.popitem()[1].cancel()
        if not self.is_over:
            self._on_loss()

    def _send(self, frame: Frame) -> None:
        if frame.kind in INPUT:
            self._unconfirmed.append(frame)
        super()._send(frame)

    def _receive(self, frame: Frame) -> None:
        if frame.kind == Kind.OUTPUT:
            data = frame.data[self._repeated :]
            self._repeated -= len(frame.data) - len(data)
            self._received += len(data)
            printed_at = frame.time - self._clock_ahead
            if data:
                super()._receive(Frame(Kind.OUTPUT, 0, data, min(printed_at, time.time())))
        elif frame.kind == Kind.SIGHT:
            news = json.loads(frame.data)
            checked = vars(_SIGHT.validate_python(news))
            vars(self.sight).update((name, checked[name]) for name in news.keys() & checked.keys())
            self._confirm(checked["delivered"])
        elif frame.kind == Kind.REPLY:
            if reply := self._asked.pop(frame.number, None):
                reply.set_result(json.loads(frame.data))
        else:
            self.is_over |= frame.kind in (Kind.EXIT, Kind.STOP)
            super()._receive(frame)

    def _confirm(self, delivered: list[tuple[int, int]]) -> None:
        for kind, number in delivered:
            self.delivered[kind] = max(self.delivered[kind], number)
            self._unconfirmed = [
                each for each in self._unconfirmed if each.kind != kind or each.number > number
            ]


def _cut_off() -> PtyError:
    return PtyError("unavailable", "The connection to the terminal was lost just now. Try again.")
