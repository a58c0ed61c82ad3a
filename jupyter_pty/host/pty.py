"""Reading and writing the master side of a PTY without ever blocking."""

import asyncio
import contextlib
import fcntl
import os
import struct
import termios
from collections.abc import Callable
from typing import NamedTuple

_BATCH = 2**16
_RETRY_AFTER = 0.2
_MOST_BATCHES_IN_A_DRAIN = 64


class Modes(NamedTuple):
    lines: bool
    """The tty gathers input into lines."""
    echo: bool
    raw_output: bool

    @property
    def password(self) -> bool:
        """Hardly anything but a password prompt reads whole lines without echoing them."""
        return self.lines and not self.echo


class Pty:
    def __init__(self, descriptor: int, on_output: Callable[[bytes], None]) -> None:
        self.descriptor = descriptor
        self._on_output = on_output
        self._loop = asyncio.get_running_loop()
        self._unsent = bytearray()
        self._closed = False
        os.set_blocking(descriptor, False)
        self.resume()

    @property
    def unsent(self) -> int:
        """Bytes of input that the program has not made room for."""
        return len(self._unsent)

    def pause(self) -> None:
        """Stop reading. The program blocks once the PTY is full, and nothing is lost."""
        if not self._closed:
            self._loop.remove_reader(self.descriptor)

    def resume(self) -> None:
        if not self._closed:
            self._loop.add_reader(self.descriptor, self._read)

    def drain(self) -> None:
        """Read what is left. A background child may still be writing, so this has a bound."""
        for _ in range(_MOST_BATCHES_IN_A_DRAIN):
            if self._closed or not self._read():
                break

    def write(self, data: bytes) -> None:
        if data and not self._closed:
            was_idle = not self._unsent
            self._unsent += data
            if was_idle:
                self._write()
                if self._unsent:
                    self._loop.add_writer(self.descriptor, self._write_more)

    def reply(self, answer: bytes) -> None:
        """Answer a terminal query, unless the program only ever asks and never reads."""
        if len(self._unsent) < _BATCH:
            self.write(answer)

    def discard_unsent(self) -> None:
        self._unsent.clear()

    def resize(self, cols: int, rows: int) -> None:
        fcntl.ioctl(self.descriptor, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, 0, 0))

    def modes(self) -> Modes:
        if self._closed:
            return Modes(lines=False, echo=False, raw_output=False)
        _, output, _, local, *_ = termios.tcgetattr(self.descriptor)
        return Modes(
            lines=bool(local & termios.ICANON),
            echo=bool(local & termios.ECHO),
            raw_output=not output & termios.OPOST,
        )

    def foreground(self) -> int | None:
        """The process group that has the terminal."""
        with contextlib.suppress(OSError):
            return None if self._closed else os.tcgetpgrp(self.descriptor) or None
        return None

    def close(self) -> None:
        if not self._closed:
            self.pause()
            self._loop.remove_writer(self.descriptor)
            self._closed = True
            os.close(self.descriptor)

    def _read(self) -> bool:
        """One batch, so that a flood takes its turn with everything else."""
        pieces, size = [], 0
        try:
            while size < _BATCH:
                piece = os.read(self.descriptor, _BATCH - size)
                if not piece:
                    raise EOFError
                pieces.append(piece)
                size += len(piece)
        except BlockingIOError:
            pass
        except (EOFError, OSError):
            # No one has the other side open. That is no exit: the program may open it again.
            self.pause()
            self._loop.call_later(_RETRY_AFTER, self.resume)
        if pieces:
            self._on_output(b"".join(pieces))
        return bool(pieces)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self.descriptor, self._unsent[:_BATCH])]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent.clear()

    def _write_more(self) -> None:
        self._write()
        if not self._unsent:
            self._loop.remove_writer(self.descriptor)
