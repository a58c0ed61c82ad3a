"""`POST /transfer/NAME`: a call like any other, with a file going one way or the other.

The body's first line is the call, and the rest an import's file. An export's file is the reply,
with the result in a header. If it fails midway, the reply lacks its last chunk.
"""

import asyncio
import json
from typing import Any, cast

from tornado.http1connection import HTTP1Connection
from tornado.iostream import StreamClosedError
from tornado.web import stream_request_body

from jupyter_pty import models
from jupyter_pty.host.daemon.requests import JsonHandler, Operations
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.transfer import channel

_ANY_SIZE = 2**62


@stream_request_body
class TransferHandler(JsonHandler):
    def initialize(self, operations: Operations) -> None:
        self._operations = operations

    def prepare(self) -> None:
        self._connection = cast(HTTP1Connection, self.request.connection)
        self._connection.set_max_body_size(_ANY_SIZE)  # The import counts for itself.
        self._start = bytearray()
        self._pieces: asyncio.Queue[bytes] = asyncio.Queue(4)
        self._task: asyncio.Task[None] | None = None
        self._is_sending = False

    async def data_received(self, chunk: bytes) -> None:
        if self._task is None:
            self._start += chunk
            if b"\n" not in chunk:
                return
            self.request.body, _, chunk = bytes(self._start).partition(b"\n")
            self._task = in_background(self._answer())
        if chunk and not self._task.done():
            await self._pieces.put(chunk)

    async def post(self, name: str) -> None:
        if self._task is not None and not self._task.done():
            await self._pieces.put(b"")
            await asyncio.wait([self._task])

    async def _answer(self) -> None:
        channel.CURRENT.set(self)
        try:
            self.reply(*await self._operations.answer(self.path_args[0], self.request.body))
        finally:
            while not self._pieces.empty():
                self._pieces.get_nowait()

    def on_connection_close(self) -> None:
        if self._task is not None:
            self._task.cancel()
        # Tornado's own part lets go of a request whose body never came whole.
        super().on_connection_close()

    def announce(self, exported: models.Exported) -> None:
        self.set_header("X-Pty-Export", json.dumps(vars(exported)))

    async def send(self, data: bytes) -> None:
        self._is_sending = True
        self.write(data)
        try:
            await self.flush()
        except StreamClosedError:
            raise asyncio.CancelledError from None

    async def receive(self) -> bytes:
        return await self._pieces.get()

    def reply(self, status: int, body: object) -> Any:
        if not self._is_sending:
            return super().reply(status, body)
        return self.finish() if status == 200 else self._connection.close()
