"""Calls to the local host over its socket, blocking and not."""

import os
import socket
from collections.abc import Mapping
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.client import launcher, wire
from jupyter_pty.client.repeats import Repeats
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.paths import StateFolder

_MOST_IDLE_CONNECTIONS = 4
_READ_SIZE = 2**18


class LocalHost:
    """Connections are bare sockets, so that they belong to no thread and no event loop."""

    def __init__(self, folder: StateFolder) -> None:
        self.folder = folder
        self._idle: list[tuple[int, socket.socket]] = []

    def call(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        repeats = Repeats(operation, arguments)
        while repeats.may_try():
            request = _request(operation, repeats.arguments, caller)
            connection = self._reuse() or launcher.connect(self.folder)
            try:
                reply = exchange(connection, request)
            except ConnectionError as error:
                repeats.note(error)
                continue
            if self._keep(connection, reply):
                return wire.decode_reply(*reply)
        raise self._host_went_away(operation)

    async def call_async(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        repeats = Repeats(operation, arguments)
        while repeats.may_try():
            request = _request(operation, repeats.arguments, caller)
            connection = self._reuse() or await self.connect_async()
            try:
                reply = await _exchange_async(connection, request)
            except ConnectionError as error:
                repeats.note(error)
                continue
            if self._keep(connection, reply):
                return wire.decode_reply(*reply)
        raise self._host_went_away(operation)

    async def connect_async(self) -> socket.socket:
        import asyncio

        return await asyncio.to_thread(launcher.connect, self.folder)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    def __del__(self) -> None:
        self.close()

    def _reuse(self) -> socket.socket | None:
        while True:
            try:
                pid, connection = self._idle.pop()
            except IndexError:
                return None
            # A forked child must not share its parent's connection.
            if pid == os.getpid() and _is_open(connection):
                return connection
            connection.close()

    def _keep(self, connection: socket.socket, reply: tuple[bytes, bytes]) -> bool:
        """Whether the reply is an answer. If so, the connection may serve another call."""
        is_answer = not wire.was_turned_away(*reply)
        if is_answer and len(self._idle) < _MOST_IDLE_CONNECTIONS:
            self._idle.append((os.getpid(), connection))
        else:
            connection.close()
        return is_answer

    def _host_went_away(self, operation: Operation) -> PtyError:
        return PtyError(
            "unavailable",
            f"The host went away during {operation.name}, which may or may not have happened. "
            f"Check, then try again. The host's log is {self.folder.log}.",
        )


def exchange(connection: socket.socket, request: bytes) -> tuple[bytes, bytes]:
    """The head and body of the reply. A connection that fails is closed."""
    reply = wire.Reply()
    try:
        connection.setblocking(True)
        connection.sendall(request)
        while not reply.add(connection.recv(_READ_SIZE)):
            pass
    except BaseException:
        connection.close()
        raise
    return reply.parts()


async def _exchange_async(connection: socket.socket, request: bytes) -> tuple[bytes, bytes]:
    import asyncio

    loop = asyncio.get_running_loop()
    reply = wire.Reply()
    try:
        connection.setblocking(False)
        await loop.sock_sendall(connection, request)
        while not reply.add(await loop.sock_recv(connection, _READ_SIZE)):
            pass
    except BaseException:
        connection.close()
        raise
    return reply.parts()


def _request(operation: Operation, arguments: Mapping[str, Any], caller: Caller) -> bytes:
    payload = {"arguments": arguments, "caller": vars(caller)}
    return wire.encode_request(f"/operations/{operation.name}", payload)


def _is_open(connection: socket.socket) -> bool:
    try:
        connection.setblocking(False)
        connection.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
