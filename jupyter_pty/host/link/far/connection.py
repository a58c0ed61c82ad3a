"""The host's end of a connection to a far machine's bridge, and the channels that it carries."""

import asyncio
import itertools
import json
import os
import re
import time
from typing import Any, cast

from pydantic import TypeAdapter

from jupyter_pty.host.link.far import program
from jupyter_pty.keeper.portable.packets import (
    LARGEST,
    WINDOW,
    Garbled,
    Kind,
    Packet,
    PacketReader,
    as_json,
)

_PING_EVERY, _MOST_UNANSWERED = 5.0, 6
_MOST_SAID, _MOST_READ = 600, 2**22
_CONTROLS = re.compile(rb"\x1b\[[0-?]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)|[\x00-\x1f]")
_HELLO = TypeAdapter(tuple[str, str, float])


class Unreachable(Exception):
    """It says why. A later attempt may succeed."""


class Gone(Exception):
    """The keeper is not there, and will not come back."""


class Channel(asyncio.Transport):
    def __init__(self, connection: "Connection", number: int) -> None:
        super().__init__()
        self.connection, self._number = connection, number
        self.closed: asyncio.Future[dict[str, Any]] = asyncio.get_running_loop().create_future()
        self._protocol: asyncio.Protocol | None = None
        self._unread, self._arrived = bytearray(), asyncio.Event()
        self._owed, self._is_paused = 0, False

    async def read_reply(self) -> Any:
        """The line of JSON with which a keeper answers."""
        while b"\n" not in self._unread:
            if self.closed.done():
                why = self.closed.result()
                raise (Gone if why.get("is_gone") else Unreachable)(why.get("error", "it hung up"))
            self._arrived.clear()
            await self._arrived.wait()
        line, _, self._unread = self._unread.partition(b"\n")
        return json.loads(line)

    async def read_all(self) -> tuple[int, str]:
        """A command's exit code and output."""
        why = await asyncio.shield(self.closed)
        if why.get("exit_code") is None:
            raise Unreachable(why.get("error", "it hung up"))
        return why["exit_code"], self._unread.decode(errors="replace")

    def set_protocol(self, protocol: asyncio.BaseProtocol) -> None:
        self._protocol = protocol = cast(asyncio.Protocol, protocol)
        protocol.connection_made(self)
        protocol.data_received(bytes(self._unread))
        self._unread.clear()
        self._give_credit()
        if self.closed.done():
            protocol.connection_lost(None)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        for start in range(0, 0 if self.closed.done() else len(data), LARGEST):
            self.connection.send(Kind.DATA, self._number, bytes(data[start : start + LARGEST]))

    def get_write_buffer_size(self) -> int:
        return self.connection.unsent

    def pause_reading(self) -> None:
        self._is_paused = True

    def resume_reading(self) -> None:
        self._is_paused = False
        self._give_credit()

    def is_closing(self) -> bool:
        return self.closed.done()

    def close(self) -> None:
        if not self.closed.done():
            self.connection.send(Kind.CLOSE, self._number)
            self.end({})

    def receive(self, data: bytes) -> None:
        self._owed += len(data)
        if self._protocol is not None:
            self._protocol.data_received(data)
        else:
            self._unread += data
            self._arrived.set()
        self._give_credit()

    def end(self, why: dict[str, Any]) -> None:
        del self.connection.channels[self._number]
        self.closed.set_result(why)
        self._arrived.set()
        if self._protocol is not None:
            self._protocol.connection_lost(None)

    def _give_credit(self) -> None:
        is_full = self._is_paused or len(self._unread) > _MOST_READ
        if self._owed >= WINDOW // 4 and not (is_full or self.closed.done()):
            self.connection.send(Kind.CREDIT, self._number, b"%d" % self._owed)
            self._owed = 0


class Connection(asyncio.Protocol):
    """Its transport is a login's tty, or a channel of another connection."""

    def __init__(self, *, has_bridge: bool = False) -> None:
        """Unless the bridge runs already, the other end is about to run `program.LOADER`."""
        self._loop = asyncio.get_running_loop()
        self.channels: dict[int, Channel] = {}
        self.closed: asyncio.Future[str] = self._loop.create_future()
        self.machine = self.python = ""
        self.clock_ahead = 0.0
        """Seconds by which the far clock is ahead of ours."""
        self.heard_at = time.time()
        self._has_bridge, self._numbers = has_bridge, itertools.count(1)
        self._awaited: bytes | None = program.READY
        """All that comes before this is no packet."""
        self._said, self._reader = b"", PacketReader()
        self._greeted, self._unanswered = asyncio.Event(), 0

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size()

    async def ready(self) -> "Connection":
        await self._greeted.wait()
        if self.closed.done():
            raise Unreachable(self.closed.result())
        return self

    def open(self, **request: object) -> Channel:
        if self.closed.done() or not self._greeted.is_set():
            raise Unreachable("the connection was lost")
        number = next(self._numbers)
        self.channels[number] = channel = Channel(self, number)
        self.send(Kind.OPEN, number, as_json(request))
        return channel

    async def go_on(self, argv: list[str]) -> "Connection":
        """A connection from there to a further machine, on which `argv` runs the loader."""
        further = Connection()
        self.open(argv=argv).set_protocol(further)
        return await further.ready()

    def send(self, kind: Kind, channel: int = 0, data: bytes = b"") -> None:
        if not self.closed.done():
            self._transport.write(Packet(kind, channel, data).as_line())

    def close(self, why: str = "the connection was closed") -> None:
        if not self.closed.done():
            self.closed.set_result(why)
            self._timer.cancel()
            self._greeted.set()
            self._transport.close()
            self._end_channels(why)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = self._loop.call_later(_PING_EVERY, self._ping)
        if self._has_bridge:
            self._begin_again()

    def connection_lost(self, exc: Exception | None) -> None:
        self.close((self._awaited and last_words(self._said)) or "the connection was lost")

    def data_received(self, data: bytes) -> None:
        while self._awaited is not None:
            self._said, found, data = (self._said + data).partition(self._awaited)
            if not found:
                self._said = self._said[-_MOST_SAID:]
                return
            self._said, self._awaited, self._reader = b"", None, PacketReader()
            if not self._has_bridge:
                self._has_bridge, self._awaited = True, _new_marker()
                self._transport.write(program.bridge(self._awaited))
        try:
            packets = self._reader.feed(data)
        except Garbled:  # As by a broadcast to all ttys. The streams are replayed, so none is lost.
            self._begin_again()
            return
        for packet in packets:
            self._obey(packet)

    def _obey(self, packet: Packet) -> None:
        self._unanswered, self.heard_at = 0, time.time()
        channel = self.channels.get(packet.channel)
        if packet.kind == Kind.HELLO:
            self.machine, self.python, far_time = _HELLO.validate_json(packet.data)
            self.clock_ahead = far_time - time.time()
            self._greeted.set()
        elif channel is not None and packet.kind == Kind.DATA:
            channel.receive(packet.data)
        elif channel is not None and packet.kind == Kind.CLOSE:
            channel.end(json.loads(packet.data))

    def _begin_again(self) -> None:
        self._awaited = _new_marker()
        self._greeted.clear()
        self._end_channels("the connection was disturbed")
        self._transport.write(b"\n")  # It ends a line that a host died in the middle of.
        self.send(Kind.HELLO, 0, self._awaited)

    def _end_channels(self, why: str) -> None:
        for channel in list(self.channels.values()):
            channel.end({"error": why})

    def _ping(self) -> None:
        """Pings are counted, not seconds, so that our own sleep is no silence of theirs."""
        self._unanswered += 1
        self._timer = self._loop.call_later(_PING_EVERY, self._ping)
        if self._unanswered > _MOST_UNANSWERED:
            self.close("the far side stopped answering")
        elif self._awaited is None:
            self.send(Kind.PING)


def last_words(said: bytes) -> str:
    """What a program printed before it gave up, as one short line."""
    return " ".join(_CONTROLS.sub(b" ", said[-_MOST_SAID:]).decode(errors="replace").split())


def _new_marker() -> bytes:
    return b"\xf5jupyter-pty " + os.urandom(8).hex().encode()
