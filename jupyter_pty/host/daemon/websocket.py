"""One connection that carries a stream or a file.

websockets makes and parses the frames. Its own server, and Tornado's, would hand a key over only
in a later round of the event loop.
"""

import asyncio
import contextlib
import json
import logging
import socket
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from typing import Any
from urllib.parse import parse_qsl

from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from jupyter_pty.host.shared.changes import Changes, in_background

log = logging.getLogger(__name__)

Route = Callable[["WebSocket"], Awaitable[None]]
"""It serves one connection, which is closed when it returns."""

_LONGEST_MESSAGE = 16 * 2**20
_ALL_SENT = 1000


class WebSocket(asyncio.Protocol):
    def __init__(
        self, transport: asyncio.Transport, connection: socket.socket, routes: Mapping[str, Route]
    ) -> None:
        transport.set_protocol(self)
        self.query: dict[str, str] = {}
        self.room = asyncio.Event()
        """It is clear while the reader is behind, or has gone."""
        self.room.set()
        self._transport, self._connection, self._routes = transport, connection, routes
        self._has_read_all = False
        self._protocol = ServerProtocol(max_size=_LONGEST_MESSAGE)
        self._fragments: list[Frame] = []
        self._messages, self._changes = deque[bytes | str](), Changes()
        self._take_at_once: Callable[[bytes | str], bool] | None = None
        self._senders: list[asyncio.Task[None]] = []

    @property
    def is_open(self) -> bool:
        return self._protocol.state is OPEN and not self._transport.is_closing()

    def send(self, message: bytes | dict[str, Any]) -> None:
        """Whoever sends much waits for `room` in between."""
        if not self.is_open:
            self.room.clear()
        elif isinstance(message, bytes):
            self._protocol.send_binary(message)
        else:
            self._protocol.send_text(json.dumps(message, default=vars).encode())
        self._flush()

    def send_from(self, sender: Coroutine[Any, Any, None], *, then_close: bool = False) -> None:
        """Run it for as long as the connection is served."""
        self._senders.append(task := in_background(sender))
        if then_close:
            task.add_done_callback(lambda _: self._close())

    async def messages(
        self, take_at_once: Callable[[bytes | str], bool] | None = None
    ) -> AsyncIterator[bytes | str]:
        """All that came before the close, but for those that `take_at_once` takes.

        It is offered those that come while none is waiting or being handled.
        """
        while self._messages or (self._protocol.state is OPEN and not self._has_read_all):
            if self._messages:
                yield self._messages.popleft()
            else:
                self._take_at_once = take_at_once
                self._transport.resume_reading()
                await self._changes.next()

    async def closed(self) -> None:
        while self.is_open:
            await self._changes.next()

    def connection_lost(self, exc: Exception | None) -> None:
        # A write that fails ends the reading too, but keys may have come before the hang-up.
        with contextlib.suppress(OSError):
            while exc and (data := self._connection.recv(2**16)):
                self.data_received(data)
        self._has_read_all = True
        self._changes.notify()

    def pause_writing(self) -> None:
        self.room.clear()

    def resume_writing(self) -> None:
        self.room.set()

    def data_received(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Request):
                self._accept(event)
            elif isinstance(event, Frame) and event.opcode in DATA_OPCODES:
                self._receive(event)
        self._flush()

    def _accept(self, request: Request) -> None:
        path, _, query = request.path.partition("?")
        self.query = dict(parse_qsl(query, keep_blank_values=True))
        route = self._routes.get(path)
        response = self._protocol.accept(request) if route else self._protocol.reject(404, "")
        self._protocol.send_response(response)
        log.debug("%s: %d", path, response.status_code)
        if route and self.is_open:
            in_background(self._serve(route))

    async def _serve(self, route: Route) -> None:
        try:
            await route(self)
        finally:
            for sender in self._senders:
                sender.cancel()
            self._close()

    def _receive(self, frame: Frame) -> None:
        self._fragments.append(frame)
        if not frame.fin:
            return
        frames, self._fragments = self._fragments, []
        data = b"".join([each.data for each in frames])
        message = data.decode(errors="replace") if frames[0].opcode is Opcode.TEXT else data
        if self._take_at_once and self._take_at_once(message):
            return
        if self._messages and self.is_open:  # This holds the sender back, so nothing piles up.
            self._transport.pause_reading()
        self._take_at_once = None
        self._messages.append(message)
        self._changes.notify()

    def _close(self) -> None:
        if self.is_open:
            self._protocol.send_close(_ALL_SENT)
            self._flush()
        # The other side's answer is what closes the socket, and what comes before it is dropped.
        self._take_at_once = lambda _: True
        self._transport.resume_reading()
        self._changes.notify()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if data:
                self._transport.write(data)
            else:
                self._transport.close()
                self._changes.notify()
