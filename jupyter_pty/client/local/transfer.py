"""A file on its way to or from the local host, over a connection of its own. It blocks."""

import contextlib
import http.client
import json
import socket
from collections.abc import Mapping
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.client.bodies import encode_body
from jupyter_pty.client.local import launcher, wire
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.state.paths import StateFolder

PIECE = 2**18


class HostTransfer:
    """Call `send` for each piece of an import, then `result`; or `announced`, then `receive`."""

    def __init__(
        self, folder: StateFolder, operation: Operation, arguments: Mapping[str, Any], by: Caller
    ) -> None:
        call = encode_body(wire.call(arguments, by))
        self._folder, self._name = folder, operation.name
        self._socket = launcher.connect(folder)
        self._socket.setblocking(True)
        self._reply = http.client.HTTPResponse(self._socket)
        head = f"POST /transfer/{self._name} HTTP/1.1\r\nHost: pty\r\nTransfer-Encoding: chunked"
        self._write(f"{head}\r\n\r\n".encode())
        self.send(call + b"\n")

    def send(self, data: bytes) -> bool:
        """False once the host takes no more. `result` then says why."""
        return not data or self._write(b"%x\r\n%b\r\n" % (len(data), data))

    def result(self) -> dict[str, Any]:
        self._await_reply()
        return self._decoded()

    def announced(self) -> dict[str, Any]:
        self._await_reply()
        if self._reply.status != 200:
            return self._decoded()
        exported: dict[str, Any] = json.loads(self._reply.headers["X-Pty-Export"])
        return exported

    def receive(self) -> bytes:
        """Nothing, at the end of the file."""
        try:
            return self._reply.read(PIECE)
        except (OSError, ValueError, http.client.HTTPException):
            raise self._broken_off() from None

    def abort(self) -> None:
        """Also from another thread, whose call then fails."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.abort()
        self._reply.close()
        self._socket.close()

    def _write(self, data: bytes) -> bool:
        try:
            self._socket.sendall(data)
        except OSError:
            return False
        return True

    def _await_reply(self) -> None:
        self._write(b"0\r\n\r\n")
        try:
            self._reply.begin()
        except (OSError, ValueError, http.client.HTTPException):
            raise self._broken_off() from None

    def _decoded(self) -> dict[str, Any]:
        reply = self._reply
        version = reply.headers.get("X-Pty-Version")
        if version is None:
            raise self._broken_off()
        head = f"HTTP/1.1 {reply.status}\r\nX-Pty-Version: {version}\r\n"
        return wire.decode_reply(head.encode(), b"".join(iter(self.receive, b"")))

    def _broken_off(self) -> PtyError:
        return PtyError(
            "unavailable",
            f"The host broke off {self._name}: it stopped, or the terminal was deleted. Try again. "
            f"The host's log is {self._folder.log}.",
        )
