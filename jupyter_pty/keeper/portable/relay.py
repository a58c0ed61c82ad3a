"""Moving one terminal's bytes between its PTY, its spool and the host, without ever blocking."""

import contextlib
import os
import selectors
import socket
import time
from typing import Callable, Dict, List, Optional

from jupyter_pty.keeper.portable.frames import INPUT, Frame, FrameReader, Kind
from jupyter_pty.keeper.portable.spool import Spool

_CHUNK = 2**16
_MORE_TO_COME = 1024
_FLOOD, _PAUSE = 2**15, 0.003
"""So many bytes with no such pause are a flood. It is sent in large batches, which cost less."""
_BATCH, _LONGEST_HOLD = 2**17, 0.015
_REFILL_TIME = 0.00005
_LONGEST_READ = 0.002
_MOST_DRAINED = 2**22
_HOST_TIMEOUT = 1.0
"""The PTY is read no faster than the host takes it, so that Ctrl-C acts at once on a flood. A host
that takes nothing for this long is as good as gone."""
_REOPEN_TIME = 0.2


class Relay:
    def __init__(self, pty: int, selector: selectors.BaseSelector) -> None:
        """The PTY must not block."""
        self.pty, self.spool = pty, Spool()
        self.delivered: Dict[int, int] = dict.fromkeys(INPUT, 0)
        """The number of the last input of each kind."""
        self.wakes_at: Optional[float] = None
        self.is_lent = False
        """The host reads the PTY itself."""
        self._selector = selector
        self._events: Dict[int, int] = {}
        self._host: Optional[socket.socket] = None
        self._frames = FrameReader()
        self._to_host, self._to_pty = bytearray(), bytearray()
        self._after_output: List[Frame] = []
        self._exit: Optional[Frame] = None
        self._backlog_told = 0
        self._host_took_at = self._closed_until = self._read_at = 0.0
        self._since_pause = 0
        self.step()

    @property
    def has_ended(self) -> bool:
        return self._exit is not None

    def connect(self, host: socket.socket, offset: int) -> None:
        """Send to this host, from an offset on."""
        self.disconnect()
        host.setblocking(False)
        self._host, self._host_took_at = host, time.monotonic()
        self._after_output = [self._exit] if self._exit else []
        self.spool.rewind(offset)
        self.step()

    def disconnect(self) -> None:
        """What the host has sent still counts."""
        while self._hear_host():
            pass
        self._drop_host()

    def type(self, data: bytes) -> None:
        self._to_pty += data

    def end(self, exit_code: int, cause: str = "") -> None:
        """A background child may still be writing, so the last read has a bound."""
        stop = self.spool.end + _MOST_DRAINED
        while self.spool.end < stop and self._read_pty():
            pass
        self._exit = Frame(Kind.EXIT, exit_code, cause.encode(), time.time())
        self._after_output.append(self._exit)
        self.step()

    def close(self) -> None:
        self._drop_host()
        self._watch(self.pty, 0, self._on_pty)
        self.wakes_at = None

    def step(self) -> None:
        """Send what can be sent, and say what to wait for."""
        if self._exit is not None:  # A closed PTY is always ready, and takes nothing.
            self._to_pty.clear()
        elif self._to_pty:
            self._write_pty()
        now = time.monotonic()
        if self._host is not None and (now >= self._sends_at or self._to_host):
            self._write_host(self._host)
        host_gone_at = self._host_took_at + _HOST_TIMEOUT if self._to_host else 0
        reads_at = max(self._closed_until, host_gone_at)
        may_read = self._exit is None and not (self.spool.is_full or self.is_lent)
        times = reads_at * may_read, self._sends_at
        self.wakes_at = min((each for each in times if each > now), default=None)
        reads = selectors.EVENT_READ * (may_read and reads_at <= now)
        self._watch(self.pty, reads | selectors.EVENT_WRITE * bool(self._to_pty), self._on_pty)
        if self._host is not None:
            events = selectors.EVENT_READ | selectors.EVENT_WRITE * bool(self._to_host)
            self._watch(self._host.fileno(), events, self._on_host)

    @property
    def _sends_at(self) -> float:
        if self._since_pause < _FLOOD or self._after_output or not 0 < self.spool.unsent < _BATCH:
            return 0
        return min(self._read_at + _PAUSE, self._host_took_at + _LONGEST_HOLD)

    def _on_pty(self, events: int) -> None:
        if events & selectors.EVENT_READ:
            self._read_pty()
        self.step()

    def _on_host(self, events: int) -> None:
        if events & selectors.EVENT_READ:
            self._hear_host()
        self.step()

    def _read(self, size: int) -> bytes:
        return os.read(self.pty, size)

    def _write(self, data: bytearray) -> int:
        return os.write(self.pty, data)

    def _read_pty(self) -> bool:
        if time.monotonic() > self._read_at + _PAUSE:
            self._since_pause = 0
        pieces: List[bytes] = []
        size, has_waited, stop = 0, False, time.monotonic() + _LONGEST_READ
        while size < _CHUNK and (not size or time.monotonic() < stop):
            try:
                piece = self._read(_CHUNK - size)
            except BlockingIOError:
                if has_waited or (size < _MORE_TO_COME and self._since_pause < _FLOOD):
                    break
                time.sleep(_REFILL_TIME)  # A PTY holds a few kilobytes, and large chunks cost less.
                has_waited = True
                continue
            except OSError:
                piece = b""
            if not piece:
                # No one has the other side open. That is no exit: the program may open it again.
                self._closed_until = time.monotonic() + _REOPEN_TIME
                self._to_pty.clear()
                break
            pieces.append(piece)
            size, has_waited = size + len(piece), False
        if size:
            self.spool.append(time.time(), b"".join(pieces))
            self._since_pause, self._read_at = self._since_pause + size, time.monotonic()
        return size > 0

    def _write_pty(self) -> None:
        self._since_pause = 0  # A quick dialogue is no flood, and someone waits for each answer.
        try:
            del self._to_pty[: self._write(self._to_pty[:_CHUNK])]
        except BlockingIOError:
            pass
        except OSError:
            self._to_pty.clear()

    def _hear_host(self) -> bool:
        """False once there is nothing more to read."""
        try:
            data = self._host.recv(_CHUNK) if self._host else b""
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        for frame in self._frames.feed(data):
            self._obey(frame)
        if not data:
            self._drop_host()
        return bool(data)

    def _obey(self, frame: Frame) -> None:
        if frame.kind == Kind.ACK:
            self.spool.acknowledge(frame.number)
        elif frame.kind == Kind.SYNC:
            if self._exit is None and not self.spool.is_full:
                self._read_pty()
            self._after_output.append(Frame(Kind.SYNCED, frame.number))
        elif frame.number > self.delivered[frame.kind]:
            self.delivered[frame.kind] = frame.number
            self._to_pty += frame.data
            if not frame.data:
                self._to_pty.clear()

    def _write_host(self, host: socket.socket) -> None:
        out = self._to_host
        while True:
            if not out:
                self._gather(out)
            if not out:
                return
            try:
                del out[: host.send(out)]
            except BlockingIOError:
                return
            except OSError:  # It is dropped once all that it sent has been read.
                out.clear()
                return
            self._host_took_at = time.monotonic()

    def _gather(self, out: bytearray) -> None:
        backlog = len(self._to_pty) + self._frames.unread
        if backlog != self._backlog_told:
            self._backlog_told = backlog
            out += Frame(Kind.BACKLOG, self._backlog_told).encode()
        while self.spool.unsent and len(out) < 2 * _BATCH:
            printed_at, data = self.spool.take()
            out += Frame(Kind.OUTPUT, 0, data, printed_at).encode()
        while self._after_output and not self.spool.unsent:
            out += self._after_output.pop(0).encode()

    def _drop_host(self) -> None:
        if self._host is not None:
            self._watch(self._host.fileno(), 0, self._on_host)
            with contextlib.suppress(OSError):
                self._host.close()
        self._host, self._frames, self._backlog_told = None, FrameReader(), 0
        self._to_host.clear()

    def _watch(self, descriptor: int, events: int, handler: Callable[[int], None]) -> None:
        old = self._events.get(descriptor, 0)
        if old == events:
            return
        if old:
            self._selector.unregister(descriptor)
        if events:
            self._selector.register(descriptor, events, handler)
        self._events[descriptor] = events
