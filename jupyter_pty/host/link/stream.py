"""One terminal's stream to its keeper: output by offset, and numbered input."""

import asyncio
import math
import socket
import time
from collections import deque
from collections.abc import Callable
from typing import cast

from jupyter_pty.keeper.portable.frames import Frame, FrameReader, Kind
from jupyter_pty.keeper.portable.packets import as_json

FLOOD = 1024
"""A batch of this many bytes is likely to be followed by more."""
_SMALLEST_BATCH, _LARGEST_BATCH = 2**12, 2**18
_ROUNDS_FOR_OTHERS = 6
"""A key or a call takes several rounds of the loop, and should not wait for a batch in each."""
_SAME_MOMENT = 0.02
_MOST_UNSENT_FOR_ANSWERS = 2**16
_SHARED_TURN, _LONE_TURN = 0.003, 0.008
_QUIET = 1.0
"""Seconds for which all other terminals must have been still, for one to count as alone."""


class Pace:
    """Large batches cost less for each byte, but a key in another terminal has to wait for one."""

    def __init__(self) -> None:
        self._latest: int | None = None
        self._latest_at = self._other_at = -math.inf

    def note_activity(self, stream: int) -> None:
        if stream != self._latest:
            self._latest, self._other_at = stream, self._latest_at
        self._latest_at = time.monotonic()

    def turn(self, stream: int) -> float:
        """Seconds for which a flooding terminal may keep the event loop."""
        other_at = self._other_at if stream == self._latest else self._latest_at
        return _LONE_TURN if time.monotonic() > other_at + _QUIET else _SHARED_TURN


class KeeperStream(asyncio.Protocol):
    def __init__(self, offset: int, delivered: dict[int, int], pace: Pace) -> None:
        self.offset = offset
        """That of the next byte to be handed on."""
        self.acknowledged = offset
        self.delivered = delivered
        """The number of the last input of each kind."""
        self._loop, self._pace = asyncio.get_running_loop(), pace
        self.exit: asyncio.Future[int | None] = self._loop.create_future()
        """Done after the last output. It is None if the keeper died first."""
        self.cause = ""
        """Why it ended, where the exit code does not tell."""
        self.has_gap = False
        """The spool lacked output that history did not have either."""
        self._on_output: Callable[[bytes, float], None] = lambda _data, _time: None
        self._reader, self._frames = FrameReader(), deque[Frame]()
        self._buffered = self._backlog = self._syncs = 0
        self._synced: dict[int, asyncio.Future[None]] = {}
        self._answers = bytearray()
        self._batch = _SMALLEST_BATCH
        self._is_paused, self._is_scheduled = True, False

    async def go_on_from(self, connection: socket.socket, received: bytes) -> None:
        """`received` is its start, which was read with the keeper's reply."""
        for frame in self._reader.feed(received):
            self._receive(frame)
        await self._loop.create_connection(lambda: self, sock=connection)

    def start(self, on_output: Callable[[bytes, float], None]) -> None:
        """`on_output` gets bytes, and the time at which they were printed."""
        self._on_output = on_output
        self.resume()

    def when_open(self, callback: Callable[[], None]) -> None:
        """Call it once the keeper has said what input it has."""
        callback()

    def pause(self) -> None:
        self._is_paused = True

    def resume(self) -> None:
        self._is_paused = False
        self._schedule(0)

    def close(self) -> None:
        self.pause()
        self._transport.close()

    @property
    def unsent(self) -> int:
        """Bytes of input that the program has not made room for."""
        return self._backlog + self._transport.get_write_buffer_size()

    @property
    def is_connected(self) -> bool:
        return not self._transport.is_closing()

    @property
    def is_writing(self) -> bool:
        return self._transport.get_write_buffer_size() > 0

    def write(self, data: bytes, kind: Kind = Kind.KEYS, number: int | None = None) -> None:
        number = self.delivered[kind] + 1 if number is None else number
        if number > self.delivered[kind]:
            self.delivered[kind] = number
            self._pace.note_activity(id(self))
            self._send(Frame(kind, number, data))

    def answer(self, answer: bytes) -> None:
        """Answer a query in the output that is being handed on."""
        self._answers += answer

    def tell(self, method: str, *arguments: object) -> None:
        """Have the keeper do what the host cannot do by itself."""
        self._send(Frame(Kind.ASK, 0, as_json([method, *arguments])))

    def acknowledge(self, offset: int) -> None:
        self.acknowledged = offset
        self._send(Frame(Kind.ACK, offset))

    async def catch_up(self, timeout: float = 1) -> bool:
        """Whether, in time, the keeper has all input and all output so far has been handed on."""
        self._syncs += 1
        self._synced[number := self._syncs] = synced = self._loop.create_future()
        self._send(Frame(Kind.SYNC, number))
        await asyncio.wait([synced, self.exit], timeout=timeout, return_when="FIRST_COMPLETED")
        self._synced.pop(number, None)
        return synced.done()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        for frame in self._reader.feed(data):
            self._receive(frame)
        if self._buffered >= _LARGEST_BATCH:
            self._transport.pause_reading()
        if not self._is_scheduled:
            self._take_turn(0)

    def connection_lost(self, exc: Exception | None) -> None:
        self._frames.append(Frame(Kind.STOP))
        self._schedule(0)

    def _receive(self, frame: Frame) -> None:
        if frame.kind == Kind.BACKLOG:
            self._backlog = frame.number
        else:
            self._frames.append(frame)
            self._buffered += len(frame.data)

    def _send(self, frame: Frame) -> None:
        if self.is_connected:
            self._transport.write(frame.encode())

    def _schedule(self, rounds_to_skip: int) -> None:
        if not self._is_scheduled:
            self._is_scheduled = True
            self._loop.call_soon(self._take_turn, rounds_to_skip)

    def _take_turn(self, rounds_to_skip: int) -> None:
        """One batch, sized by what this output costs, so that a flood holds no one up for long."""
        self._is_scheduled = False
        if rounds_to_skip:
            self._schedule(rounds_to_skip - 1)
            return
        if self._is_paused or not self._frames:
            return
        if self._frames[0].kind != Kind.OUTPUT:
            self._obey(self._frames.popleft())
        elif self._hand_on(*self._next_batch()) >= FLOOD:
            self._schedule(_ROUNDS_FOR_OTHERS)
        if self._frames:
            self._schedule(0)
        if self._buffered < _LARGEST_BATCH:
            self._transport.resume_reading()

    def _obey(self, frame: Frame) -> None:
        if frame.kind == Kind.SYNCED:
            if synced := self._synced.pop(frame.number, None):
                synced.set_result(None)
        elif not self.exit.done():
            self.cause = frame.data.decode(errors="replace")
            self.exit.set_result(frame.number if frame.kind == Kind.EXIT else None)

    def _next_batch(self) -> tuple[bytes, float]:
        frames, pieces, room = self._frames, [], self._batch
        # An earlier host has answered the queries up to there, and none after.
        if (answered := self.delivered[Kind.ANSWER] - self.offset) > 0:
            room = min(room, answered)
        began = printed_at = frames[0].time
        while room and frames and frames[0].kind == Kind.OUTPUT:
            if frames[0].time > began + _SAME_MOMENT:
                break
            frame = frames.popleft()
            if len(frame.data) > room:
                frames.appendleft(frame._replace(data=frame.data[room:]))
            pieces.append(frame.data[:room])
            room, printed_at = room - len(pieces[-1]), frame.time
        return b"".join(pieces), printed_at

    def _hand_on(self, data: bytes, printed_at: float) -> int:
        self._buffered -= len(data)
        self.offset += len(data)
        self._pace.note_activity(id(self))
        began = time.thread_time()
        try:
            self._on_output(data, printed_at)
        except Exception as error:  # The next batch must not pay for it.
            self._loop.call_exception_handler({"message": "Output failed", "exception": error})
        # A program that only ever asks and never reads gets no more answers.
        if self._answers and self.unsent < _MOST_UNSENT_FOR_ANSWERS:
            self.write(bytes(self._answers), Kind.ANSWER, self.offset)
        self._answers.clear()
        if len(data) >= FLOOD:
            fitting = int(
                len(data) * self._pace.turn(id(self)) / max(time.thread_time() - began, 1e-6)
            )
            self._batch = max(_SMALLEST_BATCH, min(fitting, 2 * self._batch, _LARGEST_BATCH))
        return len(data)
