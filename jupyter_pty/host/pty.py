"""Reading and writing the master side of a PTY without ever blocking."""

import asyncio
import contextlib
import fcntl
import os
import selectors
import struct
import termios
import time
from collections.abc import Callable
from typing import NamedTuple

from jupyter_pty.host.pace import Pace

_MOST_WRITTEN = 2**16
_SMALLEST_BATCH, _LARGEST_BATCH = 2**12, 2**18
FLOOD = 1024
"""A batch that has this many bytes at once is likely to grow, and large ones cost less."""
_REFILL_TIME = 0.00005
_ROUNDS_FOR_OTHERS = 6
"""A key or a call takes several rounds of the loop, and should not wait for a batch in each."""
_RETRY_AFTER = 0.2
_MOST_DRAINED = 2**22


class Modes(NamedTuple):
    lines: bool
    """The tty gathers input into lines."""
    echo: bool
    raw_output: bool
    signals: bool = True
    """Ctrl-C becomes a signal. If not, the program reads it as a key."""
    read_timeout: float | None = None
    """The seconds after which a read gives up."""

    @property
    def password(self) -> bool:
        """Hardly anything but a password prompt reads whole lines without echoing them."""
        return self.lines and not self.echo


class Pty:
    def __init__(
        self, descriptor: int, on_output: Callable[[bytes], None], pace: Pace | None = None
    ) -> None:
        self.descriptor = descriptor
        self._on_output = on_output
        self._pace = pace or Pace()
        self._loop = asyncio.get_running_loop()
        self._unsent = bytearray()
        self._closed = False
        self._batch = _SMALLEST_BATCH
        self._rounds_to_skip = 0
        os.set_blocking(descriptor, False)
        self.resume()

    @property
    def unsent(self) -> int:
        """Bytes of input that the program has not made room for."""
        return len(self._unsent)

    def has_unread(self) -> bool:
        if self._closed:
            return False
        with selectors.DefaultSelector() as selector:
            selector.register(self.descriptor, selectors.EVENT_READ)
            return bool(selector.select(0))

    def pause(self) -> None:
        """Stop reading. The program blocks once the PTY is full, and nothing is lost."""
        if not self._closed:
            self._loop.remove_reader(self.descriptor)

    def resume(self) -> None:
        if not self._closed:
            self._loop.add_reader(self.descriptor, self._take_turn)

    def drain(self) -> None:
        """Read what is left. A background child may still be writing, so this has a bound."""
        left = _MOST_DRAINED
        while left > 0 and not self._closed and (data := self._read()):
            self._on_output(data)
            left -= len(data)

    def write(self, data: bytes) -> None:
        if data and not self._closed:
            self._pace.note_activity(self.descriptor)
            was_idle = not self._unsent
            self._unsent += data
            if was_idle:
                self._write()
                if self._unsent:
                    self._loop.add_writer(self.descriptor, self._write_more)

    def reply(self, answer: bytes) -> None:
        """Answer a terminal query, unless the program only ever asks and never reads."""
        if len(self._unsent) < _MOST_WRITTEN:
            self.write(answer)

    def discard_unsent(self) -> None:
        self._unsent.clear()

    def unsent_input(self) -> bytes:
        return bytes(self._unsent)

    def resize(self, cols: int, rows: int) -> None:
        if not self._closed:
            fcntl.ioctl(self.descriptor, termios.TIOCSWINSZ, struct.pack("HHHH", rows, cols, 0, 0))

    def modes(self) -> Modes:
        if self._closed:
            return Modes(lines=False, echo=False, raw_output=False)
        _, output, _, local, _, _, controls = termios.tcgetattr(self.descriptor)
        lines = bool(local & termios.ICANON)
        return Modes(
            lines=lines,
            echo=bool(local & termios.ECHO),
            raw_output=not output & termios.OPOST,
            signals=bool(local & termios.ISIG),
            read_timeout=None if lines or controls[termios.VMIN] else controls[termios.VTIME] / 10,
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

    def _take_turn(self) -> None:
        """One batch, sized by what this output costs, so that a flood holds no one up for long."""
        if self._rounds_to_skip:
            self._rounds_to_skip -= 1
        elif data := self._read():
            self._pace.note_activity(self.descriptor)
            began = time.thread_time()
            self._on_output(data)
            if len(data) >= FLOOD:
                spent = max(time.thread_time() - began, 1e-6)
                fitting = int(len(data) * self._pace.turn(self.descriptor) / spent)
                self._batch = max(_SMALLEST_BATCH, min(fitting, 2 * self._batch, _LARGEST_BATCH))
                self._rounds_to_skip = _ROUNDS_FOR_OTHERS

    def _read(self) -> bytes:
        pieces: list[bytes] = []
        size, has_waited, stop = 0, False, time.monotonic() + self._pace.turn(self.descriptor)
        while size < self._batch and (not size or time.monotonic() < stop):
            try:
                piece = os.read(self.descriptor, self._batch - size)
            except BlockingIOError:
                if has_waited or size < FLOOD:
                    break
                time.sleep(_REFILL_TIME)  # A PTY holds only a few kilobytes.
                has_waited = True
                continue
            except OSError:
                piece = b""
            if not piece:
                # No one has the other side open. That is no exit: the program may open it again.
                self.pause()
                self._loop.call_later(_RETRY_AFTER, self.resume)
                break
            pieces.append(piece)
            size, has_waited = size + len(piece), False
        return b"".join(pieces)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self.descriptor, self._unsent[:_MOST_WRITTEN])]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent.clear()

    def _write_more(self) -> None:
        self._write()
        if not self._unsent:
            self._loop.remove_writer(self.descriptor)
