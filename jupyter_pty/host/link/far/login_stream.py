"""A login's stream to the local keeper as the transport of a connection."""

import asyncio

from jupyter_pty.host.link.child import Child
from jupyter_pty.host.shared.changes import in_background


class LoginStream(asyncio.Transport):
    """None of it is replayed: the next host greets the bridge anew, and skips what came before."""

    def __init__(self, login: Child, protocol: asyncio.Protocol) -> None:
        super().__init__()
        self._login, self._stream, self._protocol = login, login.stream, protocol
        self._is_closed = False
        self._stream.start(self._receive)
        self._stream.exit.add_done_callback(lambda _: self.close())
        protocol.connection_made(self)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if data:  # An empty one would withdraw what still waits.
            self._stream.write(bytes(data))

    def get_write_buffer_size(self) -> int:
        return self._stream.unsent

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._login.close()
            in_background(self._login.release())
            self._protocol.connection_lost(None)

    def _receive(self, data: bytes, _time: float) -> None:
        self._stream.acknowledge(self._stream.offset)
        self._protocol.data_received(data)
