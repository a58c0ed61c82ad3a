"""Calls to the local host over its socket, blocking and not."""

import contextlib
import math
import os
import socket
import sys
import time
from collections.abc import Mapping
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.client.local import launcher, wire
from jupyter_pty.client.local.liveness import CHECK_EVERY, Liveness
from jupyter_pty.client.retries import NoAnswer, Retries
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import peers
from jupyter_pty.system.process_settings import ProcessSettings

_MOST_IDLE_CONNECTIONS = 4
_READ_SIZE = 2**16
"""A larger buffer would be mapped and unmapped for each reply."""
_RETRY_TIMEOUT = 60
_MOST_DEATHS = 8
"""Of hosts that had read the call, which may be what kills them."""
_LONG_WAIT = 10
"""A host that held a wait for this many seconds did not die of it."""


class LocalHost:
    """Connections are bare sockets, so that they belong to no thread and no event loop."""

    def __init__(self, folder: StateFolder) -> None:
        self.folder = folder
        self._idle: list[tuple[object, socket.socket]] = []

    def call(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        retries = Retries(operation, arguments)
        while True:
            arguments = retries.arguments()
            request = _request(operation, arguments, retries.caller(caller))
            connection = self._reuse() or launcher.connect(self.folder)
            watch = Liveness(self.folder, connection, _wait_of(operation, arguments))
            try:
                return self._decode(connection, exchange(connection, request, watch))
            except ConnectionError as error:
                time.sleep(self._pause_after(error, watch, retries))

    async def call_async(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        import asyncio

        retries = Retries(operation, arguments)
        while True:
            arguments = retries.arguments()
            request = _request(operation, arguments, retries.caller(caller))
            connection = self._reuse() or await self.connect_async()
            watch = Liveness(self.folder, connection, _wait_of(operation, arguments))
            try:
                return self._decode(connection, await _exchange_async(connection, request, watch))
            except ConnectionError as error:
                await asyncio.sleep(self._pause_after(error, watch, retries))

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
                user, connection = self._idle.pop()
            except IndexError:
                return None
            if user == _user() and _is_open(connection):
                return connection
            connection.close()

    def _decode(self, connection: socket.socket, reply: tuple[bytes, bytes]) -> dict[str, Any]:
        """The connection is kept for another call, unless the host is exiting."""
        if wire.was_turned_away(*reply):
            connection.close()
            raise ConnectionRefusedError
        if len(self._idle) < _MOST_IDLE_CONNECTIONS:
            self._idle.append((_user(), connection))
        else:
            connection.close()
        return wire.decode_reply(*reply)

    def _pause_after(self, error: ConnectionError, watch: Liveness, retries: Retries) -> float:
        if time.monotonic() > watch.began + _LONG_WAIT:
            retries.note_waiting()
        was_unread = isinstance(error, BrokenPipeError | ConnectionRefusedError) or (
            isinstance(error, ConnectionResetError) and peers.RESET_MEANS_UNREAD
        )
        message = f"The host went away. Its log is {self.folder.log}."
        failure = NoAnswer(message, may_have_arrived=not was_unread)
        return retries.pause_after(failure, patience=_RETRY_TIMEOUT, most_losses=_MOST_DEATHS)


def exchange(connection: socket.socket, request: bytes, watch: Liveness) -> tuple[bytes, bytes]:
    """The head and body of the reply. A connection that fails is closed."""
    reply, unsent = wire.Reply(), memoryview(request)
    try:
        connection.settimeout(CHECK_EVERY)
        while True:
            try:
                if unsent:
                    unsent = unsent[connection.send(unsent) :]
                elif reply.add(connection.recv(_READ_SIZE)):
                    return reply.parts()
            except TimeoutError:
                watch.check()
    except BaseException:
        connection.close()
        raise


async def _exchange_async(
    connection: socket.socket, request: bytes, watch: Liveness
) -> tuple[bytes, bytes]:
    import asyncio

    loop = asyncio.get_running_loop()
    reply = wire.Reply()

    async def keep_watch() -> PtyError:
        while True:
            await asyncio.sleep(CHECK_EVERY)
            try:
                await asyncio.to_thread(watch.check)
            except PtyError as error:
                connection.shutdown(socket.SHUT_RDWR)  # Which ends the exchange.
                return error

    watching = loop.create_task(keep_watch())
    try:
        connection.setblocking(False)
        await loop.sock_sendall(connection, request)
        while not reply.add(await loop.sock_recv(connection, _READ_SIZE)):
            pass
    except BaseException as error:
        connection.close()
        if isinstance(error, ConnectionError) and watching.done():
            raise watching.result() from None
        raise
    finally:
        watching.cancel()
    return reply.parts()


def _wait_of(operation: Operation, arguments: Mapping[str, Any]) -> float:
    timeout = arguments.get("timeout")
    return timeout if isinstance(timeout, int | float) else math.inf if operation.waits else 0


def _request(operation: Operation, arguments: Mapping[str, Any], caller: Caller) -> bytes:
    call = wire.call(arguments, caller)
    if operation.effect != "read" and caller.process is None:
        process = ProcessSettings.here()
        call["caller"]["process"] = process and vars(process)
    return wire.encode_request(f"/operations/{operation.name}", call)


def _user() -> object:
    """Who may use a connection again: no forked child, and on Windows no other event loop."""
    if sys.platform == "win32" and "asyncio" in sys.modules:
        with contextlib.suppress(RuntimeError):
            return sys.modules["asyncio"].get_running_loop()
    return os.getpid()


def _is_open(connection: socket.socket) -> bool:
    try:
        connection.setblocking(False)
        connection.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
