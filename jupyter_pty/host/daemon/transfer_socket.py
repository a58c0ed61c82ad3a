"""The websocket of an export or an import: a call like any other, with a file.

The client sends the call, and then an import's file and an empty message. The host sends
`exported` and the file if it is an export, and then the reply.
"""

import asyncio

from jupyter_pty import models
from jupyter_pty.host.daemon.requests import Operations
from jupyter_pty.host.daemon.websocket import WebSocket
from jupyter_pty.host.transfer import channel
from jupyter_pty.version import __version__


async def serve_transfer(operations: Operations, socket: WebSocket) -> None:
    socket.send_from(_Transfer(socket).answer(operations), then_close=True)
    await socket.closed()


class _Transfer:
    def __init__(self, socket: WebSocket) -> None:
        self._socket, self._messages = socket, socket.messages()

    async def answer(self, operations: Operations) -> None:
        channel.CURRENT.set(self)
        name = self._socket.query.get("operation", "")
        status, body = await operations.answer(name, await self.receive())
        self._socket.send({"status": status, "body": body, "version": __version__})

    def announce(self, exported: models.Exported) -> None:
        self._socket.send({"exported": exported})

    async def send(self, data: bytes) -> None:
        self._socket.send(data)
        await self._socket.room.wait()

    async def receive(self) -> bytes:
        if not isinstance(piece := await anext(self._messages, None), bytes):
            raise asyncio.CancelledError  # A file that is cut short must not pass for a whole one.
        return piece
