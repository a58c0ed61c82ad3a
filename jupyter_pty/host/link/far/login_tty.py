"""The tty of a login, such as ssh's, as the transport of a connection."""

import asyncio
import contextlib
import os
import sys
import termios
import tty

assert sys.platform != "win32"

from jupyter_pty.host.link.far.login_stream import LoginStream
from jupyter_pty.host.link.posix import PosixChild

_PIECE, _MOST_AT_ONCE = 2**13, 2**18


class LoginTty(LoginStream):
    """The local keeper holds the login, so that the next host can go on with it. We read its tty
    ourselves, since the way through the keeper slows floods, and the echo beside one."""

    def __init__(self, login: PosixChild, protocol: asyncio.Protocol) -> None:
        self._descriptor = login.sight.tty.descriptor
        self._loop, self._unsent = asyncio.get_running_loop(), bytearray()
        # A relay has done it, but `docker exec -i` has not.
        with contextlib.suppress(termios.error):
            tty.setraw(self._descriptor, termios.TCSANOW)
        self._loop.add_reader(self._descriptor, self._read)
        super().__init__(login, protocol)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        was_empty = not self._unsent
        self._unsent += data
        if was_empty and not self._is_closed and self._write_some():
            self._loop.add_writer(self._descriptor, self._write_rest)

    def get_write_buffer_size(self) -> int:
        return len(self._unsent)

    def close(self) -> None:
        if not self._is_closed:
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)
            super().close()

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
        self._protocol.data_received(bytes(data))
        if has_ended:
            self.close()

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
