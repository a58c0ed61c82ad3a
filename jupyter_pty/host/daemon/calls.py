"""Sorting connections, and serving those that carry calls, `POST /operations/NAME`.

Tornado parses their heads but does not serve them, which would make `echo hi` a fifth dearer
(docs/performance.md). It serves transfers and exits, and `websocket.py` the streams.
"""

import asyncio
import json
import logging
import socket
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from http import HTTPStatus
from typing import Any, cast

from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPHeaders, HTTPInputError, parse_request_start_line
from tornado.iostream import IOStream

from jupyter_pty.host.daemon.websocket import Route, WebSocket
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.version import __version__

log = logging.getLogger(__name__)

Answer = Callable[[str, bytes], Awaitable[tuple[int, object]]]
"""From an operation's name and a request's body to the reply's status and body."""

_OPENING = b"POST /operations/"
_LONGEST_HEAD = 2**16
_LONGEST_BODY = 10**8


class Server(HTTPServer):
    answer: Answer
    streams: Mapping[str, Route]

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        asyncio.get_running_loop().add_reader(stream.socket, self._sort, stream, address)

    def _sort(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        loop = asyncio.get_running_loop()
        loop.remove_reader(stream.socket)
        try:
            opening = stream.socket.recv(len(_OPENING), socket.MSG_PEEK)
        except OSError:
            opening = b""
        if opening == _OPENING:
            calls = _Calls(self.answer, stream.socket)
            in_background(loop.connect_accepted_socket(lambda: calls, stream.socket))
        elif opening.startswith(b"GET "):
            websocket = WebSocket(self.streams)
            in_background(loop.connect_accepted_socket(lambda: websocket, stream.socket))
        else:
            super().handle_stream(stream, address)


class _Calls(asyncio.Protocol):
    """One call at a time. It is cancelled if the client hangs up."""

    def __init__(self, answer: Answer, connection: socket.socket) -> None:
        self._answer, self._connection = answer, connection
        self._received = bytearray()
        self._call: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._call is not None:
            self._call.cancel()

    def data_received(self, data: bytes) -> None:
        self._received += data
        body_start = self._received.find(b"\r\n\r\n", 0, _LONGEST_HEAD) + 4
        if body_start < 4 and len(self._received) < _LONGEST_HEAD:
            return
        name, length = _parse_head(self._received[:body_start].decode("latin-1"))
        if length is None or self._call is not None or self._has_hung_up():
            self._transport.abort()
        elif len(self._received) >= (end := body_start + length):
            body = bytes(self._received[body_start:end])
            self._received = self._received[end:]
            self._call = in_background(self._reply(name, body))

    def _has_hung_up(self) -> bool:
        """A client that gave up on a stopped host must not have its command run later."""
        try:
            return not self._connection.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    async def _reply(self, name: str, request: bytes) -> None:
        began = time.monotonic()
        try:
            status, result = await self._answer(name, request)
            body = json.dumps(result, default=vars).encode()
        except BaseException:
            self._transport.abort()  # Or the client would wait for ever.
            raise
        self._call = None
        head = (
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nContent-Type: application/json\r\n"
            f"X-Pty-Version: {__version__}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._transport.write(head.encode() + body)
        log.debug("/operations/%s: %d in %.1f ms", name, status, 1e3 * (time.monotonic() - began))


@lru_cache(64)
def _parse_head(head: str) -> tuple[str, int | None]:
    """The operation's name, and the body's length if it has a usable one."""
    start_line, _, headers = head.partition("\r\n")
    try:
        name = parse_request_start_line(start_line).path.removeprefix("/operations/")
        length = int(HTTPHeaders.parse(headers)["Content-Length"])
    except (HTTPInputError, KeyError, ValueError):
        return "", None
    return name, length if 0 <= length < _LONGEST_BODY else None
