"""A file on its way to or from the local host, over a connection of its own. It blocks."""

import contextlib
import json
import socket
from collections.abc import Mapping
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from jupyter_pty.caller import Caller
from jupyter_pty.client.bodies import encode_body
from jupyter_pty.client.local import launcher, wire
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.state.paths import StateFolder

PIECE = 2**18
_SETTINGS: dict[str, Any] = {
    "unix": True,
    "proxy": None,
    "compression": None,
    "max_size": None,
    "max_queue": 4,
    # The host may be busy for long, and either side may hold the other back.
    "open_timeout": None,
    "ping_interval": None,
    "close_timeout": 1,
}


class HostTransfer:
    """Call `send` for each piece of an import, then `result`; or `announced`, then `receive`."""

    def __init__(
        self, folder: StateFolder, operation: Operation, arguments: Mapping[str, Any], by: Caller
    ) -> None:
        call = encode_body(wire.call(arguments, by))
        self._folder, self._name = folder, operation.name
        self._socket = launcher.connect(folder)
        url = f"ws://pty/transfer?operation={operation.name}"
        self._closing = contextlib.ExitStack()
        try:
            opening = connect(url, sock=self._socket, **_SETTINGS)
            self._connection: ClientConnection = self._closing.enter_context(opening)
        except (OSError, WebSocketException):
            raise PtyError(
                "unavailable",
                "The host has just stopped, or is of an earlier version. "
                "`jupyter pty host restart` replaces it and stops no job.",
            ) from None
        self.send(call)

    def send(self, data: bytes) -> bool:
        """False once the host takes no more. `result` then says why."""
        return not data or self._write(data)

    def result(self) -> dict[str, Any]:
        self._write(b"")
        return _decoded(json.loads(self._next()))

    def announced(self) -> dict[str, Any]:
        message: dict[str, Any] = json.loads(self._next())
        return message.get("exported") or _decoded(message)

    def receive(self) -> bytes:
        """Nothing, at the end of the file."""
        while isinstance(message := self._next(), bytes):
            if message:
                return message
        _decoded(json.loads(message))
        return b""

    def abort(self) -> None:
        """Also from another thread, whose call then fails."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.abort()
        self._closing.close()

    def _write(self, data: bytes) -> bool:
        try:
            self._connection.send(data)
        except ConnectionClosed:
            return False
        return True

    def _next(self) -> bytes | str:
        try:
            return self._connection.recv()
        except ConnectionClosed:
            raise PtyError(
                "unavailable",
                f"The host stopped in the middle of {self._name}. Try again. "
                f"Its log is {self._folder.log}.",
            ) from None


def _decoded(reply: dict[str, Any]) -> dict[str, Any]:
    return wire.result_of(reply["body"], reply["status"] == 200, reply["version"])
