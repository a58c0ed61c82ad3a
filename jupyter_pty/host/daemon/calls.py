"""The connections that carry calls, `POST /operations/NAME`, as the client writes them.

Tornado parses their heads but does not serve them, which would make `echo hi` a fifth dearer
(docs/performance.md). One that begins with `GET` is handed to `websocket.py`.
"""

import asyncio
import contextlib
import json
import logging
import socket
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from http import HTTPStatus
from typing import cast

from tornado.httputil import HTTPHeaders, HTTPInputError, parse_request_start_line

from jupyter_pty.errors import PtyError
from jupyter_pty.host.daemon.websocket import Route, WebSocket
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.version import __version__

log = logging.getLogger(__name__)

Reply = Callable[[int, object], None]
"""It sends a status and a body."""
Answer = Callable[[str, bytes, Reply], Awaitable[None]]
"""It is given a request's path and body."""

_LONGEST_HEAD = 2**16
_LONGEST_BODY = 10**8
_OLD_TRANSFER = (
    f"The host is version {__version__}, and takes no export or import from an earlier one. "
    "Restart Jupyter, or the kernel or program that made this call, with that version installed."
)


def accept(listener: socket.socket, answer: Answer, streams: Mapping[str, Route]) -> None:
    with contextlib.suppress(BlockingIOError, ConnectionAbortedError):
        calls = Calls(connection := listener.accept()[0], answer, streams)
        in_background(asyncio.get_running_loop().connect_accepted_socket(lambda: calls, connection))


class Calls(asyncio.Protocol):
    """One call at a time. It is cancelled if the client hangs up."""

    def __init__(
        self, connection: socket.socket, answer: Answer, streams: Mapping[str, Route]
    ) -> None:
        self._connection, self._answer, self._streams = connection, answer, streams
        self._received = bytearray()
        self._call: asyncio.Task[None] | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._call is not None:
            self._call.cancel()

    def data_received(self, data: bytes) -> None:
        self._received += data
        if self._received.startswith(b"GET ") and self._call is None:
            websocket = WebSocket(self._transport, self._connection, self._streams)
            websocket.data_received(bytes(self._received))
            return
        if self._received.startswith(b"POST /transfer/"):
            self._reply(503, PtyError("unavailable", _OLD_TRANSFER).to_json())
            self._transport.close()
            return
        body_start = self._received.find(b"\r\n\r\n", 0, _LONGEST_HEAD) + 4
        if body_start < 4 and len(self._received) < _LONGEST_HEAD:
            return
        path, length = _parse_head(self._received[:body_start].decode("latin-1"))
        if length is None or self._call is not None or self._has_hung_up():
            self._transport.abort()
        elif len(self._received) >= (end := body_start + length):
            body = bytes(self._received[body_start:end])
            self._received = self._received[end:]
            self._call = in_background(self._serve(path, body))

    def _has_hung_up(self) -> bool:
        """A client that gave up on a stopped host must not have its command run later."""
        try:
            return not self._connection.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    async def _serve(self, path: str, request: bytes) -> None:
        began = time.monotonic()

        def reply(status: int, result: object) -> None:
            self._call = None
            self._reply(status, result)
            log.debug("%s: %d in %.1f ms", path, status, 1e3 * (time.monotonic() - began))

        try:
            await self._answer(path, request, reply)
        except BaseException:
            self._transport.abort()  # Or the client would wait for ever.
            raise

    def _reply(self, status: int, result: object) -> None:
        body = json.dumps(result, default=vars).encode()
        head = (
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\n"
            f"X-Pty-Version: {__version__}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._transport.write(head.encode() + body)


@lru_cache(64)
def _parse_head(head: str) -> tuple[str, int | None]:
    """The path, and the body's length if it has a usable one."""
    start_line, _, headers = head.partition("\r\n")
    try:
        path = parse_request_start_line(start_line).path
        length = int(HTTPHeaders.parse(headers)["Content-Length"])
    except (HTTPInputError, KeyError, ValueError):
        return "", None
    return path, length if 0 <= length < _LONGEST_BODY else None
