"""The tty of a login, such as ssh's, as the transport of a connection."""

import asyncio
import contextlib
import os
import sys
import termios
import tty

assert sys.platform != "win32"

from jupyter_pty.host.link.local import LocalChild
from jupyter_pty.host.shared.changes import in_background

_PIECE, _MOST_AT_ONCE = 2**13, 2**18


class LoginTty(asyncio.Transport):
    """The local keeper holds the login and does not read it, so the next host can go on with it."""

    def __init__(self, login: LocalChild, protocol: asyncio.Protocol) -> None:
        super().__init__()
        self._login, self._protocol, self._descriptor = login, protocol, login.sight.tty.descriptor
        self._loop, self._unsent = asyncio.get_running_loop(), bytearray()
        self._is_closed = False
        with contextlib.suppress(
            termios.error
        ):  # A relay has done it, but `docker exec -i` has not.
            tty.setraw(self._descriptor, termios.TCSANOW)
        self._loop.add_reader(self._descriptor, self._read)
        login.stream.start(lambda data, _time: self._receive(data))
        login.stream.exit.add_done_callback(lambda _: self.close())
        protocol.connection_made(self)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        was_empty = not self._unsent
        self._unsent += data
        if was_empty and not self._is_closed and self._write_some():
            self._loop.add_writer(self._descriptor, self._write_rest)

    def get_write_buffer_size(self) -> int:
        return len(self._unsent)

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)
            self._login.close()
            in_background(self._login.release())
            self._protocol.connection_lost(None)

    def _read(self) -> None:
        """A tty gives a few kilobytes at a time, too few for a turn of the loop each."""
        data, has_ended = bytearray(), False
        try:
            while len(data) < _MOST_AT_ONCE and not has_ended:
                data += (piece := os.read(self._descriptor, _PIECE))
                has_ended = not piece
        except BlockingIOError:
            pass
        except OSError:
            has_ended = True
        self._receive(bytes(data))
        if has_ended:
            self.close()

    def _receive(self, data: bytes) -> None:
        if not self._is_closed:
            self._protocol.data_received(data)

    def _write_rest(self) -> None:
        if not self._write_some():
            self._loop.remove_writer(self._descriptor)

    def _write_some(self) -> bool:
        """Whether some is left."""
        try:
            del self._unsent[: os.write(self._descriptor, self._unsent[:_MOST_AT_ONCE])]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent.clear()
        return bool(self._unsent)
