"""The keeper's loop: it starts programs, spools their output and brings the host back."""

import base64
import contextlib
import os
import selectors
import socket
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jupyter_pty.keeper import messages
from jupyter_pty.keeper.messages import Message
from jupyter_pty.keeper.portable.frames import FrameReader, Kind
from jupyter_pty.keeper.portable.relay import Relay
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons

VERSION = 2
"""A keeper outlives upgrades of the host, so a host must know every version that is released."""
_HOST_TIMEOUT = 15.0
"""Seconds that a host gets to arrive by itself, at the start or in a restart."""
_LONGEST_BACKOFF = 30.0


@dataclass
class Kept:
    pid: int
    relay: Relay
    label: object
    """What the host said of it at its start, for one whose history does not know it."""
    release: Callable[[], None]
    about: Message
    """What a host is told when it opens the stream."""
    descriptors: Sequence[int] = ()
    """Its PTY, on a system that can pass one."""


class Keeper(ABC):
    def __init__(
        self, listener: socket.socket, folder: StateFolder, selector: selectors.BaseSelector
    ) -> None:
        self._listener, self._folder = listener, folder
        self._listening_on = paths.identity(folder.keeper_socket)
        self._selector = selector
        self._kept: dict[str, Kept] = {}
        self._deposits: dict[int, bytes] = {}
        """The private terminals' history, of which no file may hold a copy."""
        self._host: socket.socket | None = None
        self._frames = FrameReader()
        self._host_since = self._backoff = 0.0
        self._host_due: float | None = time.monotonic() + _HOST_TIMEOUT
        self._respawn: Message = {}
        self._restarting, self._running, self._wants_host = False, True, False

    def run(self) -> None:
        self._selector.register(self._listener, selectors.EVENT_READ, self._serve)
        while self._running:
            try:
                self._turn()
            except Exception:  # Nothing that goes wrong here is worth the jobs' lives.
                traceback.print_exc()
        for terminal in list(self._kept):
            self._release(terminal)

    @abstractmethod
    def _start_host(self, argv: list[str], env: dict[str, str], lock: int) -> None:
        """It gets the start lock as its stdin."""

    @abstractmethod
    def _spawn(self, launch: Message, label: object) -> Kept:
        """Its relay must be ended when it exits."""

    def _turn(self) -> None:
        waking = [kept.relay for kept in self._kept.values() if kept.relay.wakes_at]
        due = min(filter(None, [self._host_due, *(each.wakes_at for each in waking)]), default=None)
        registered = self._selector.get_map()
        for key, events in self._selector.select(due and max(0, due - time.monotonic())):
            if registered.get(key.fd) is key:  # An earlier handler may have closed it.
                key.data(events)
        now = time.monotonic()
        for relay in waking:
            if relay.wakes_at and now >= relay.wakes_at:
                relay.step()
        if self._host_due is not None and now >= self._host_due:
            self._bring_host_back()

    def _serve(self, _: int) -> None:
        connection, _ = self._listener.accept()
        connection.settimeout(_HOST_TIMEOUT)
        with connection, contextlib.suppress(ConnectionError):
            request = messages.receive(connection).message
            try:
                reply = self._answer(request, connection)
                opened = request["do"] in ("spawn", "open") and self._kept[request["terminal"]]
            except Exception as error:
                reply, opened = {"error": str(error)}, False
            if opened:
                self._open(opened, connection, request.get("offset", 0))
            else:
                messages.send(connection, reply)

    def _open(self, kept: Kept, connection: socket.socket, offset: int) -> None:
        """After the reply, the connection is the terminal's stream."""
        relay = kept.relay
        relay.disconnect()
        relay.spool.rewind(offset)
        reply = {
            "pid": kept.pid,
            "offset": relay.spool.start,
            "delivered": [*relay.delivered.items()],
        }
        messages.send(connection, reply | kept.about, kept.descriptors)
        relay.connect(connection.dup(), offset)

    def _answer(self, request: Message, connection: socket.socket) -> Message:
        match request:
            case {"do": "attach", "respawn": respawn}:
                return self._attach(connection, respawn)
            case {"do": "spawn", "terminal": terminal, "launch": launch, "label": label}:
                self._release(terminal)
                self._kept[terminal] = self._spawn(launch, label)
            case {"do": "release", "terminal": terminal, "pid": pid}:
                if self._kept[terminal].pid == pid:  # It may have been started again since.
                    self._release(terminal)
            case {"do": "lend", "terminal": terminal, "pid": pid, "name": name}:
                if self._kept[terminal].pid != pid:
                    raise ValueError("it has been started again")
                self._release(name)
                self._kept[name] = lent = self._kept.pop(terminal)
                lent.relay.is_lent = bool(lent.descriptors)
                lent.relay.step()
            case {"do": "restarting"}:
                self._restarting = True
            case {"do": "version" | "open"}:
                return {"version": VERSION}
            case _:
                raise ValueError(f"this keeper cannot {request.get('do')}")
        return {}

    def _release(self, terminal: str) -> None:
        if kept := self._kept.pop(terminal, None):
            kept.relay.close()
            kept.release()

    def _attach(self, connection: socket.socket, respawn: Message) -> Message:
        while self._hear_host(0):
            pass
        self._forget_host()
        self._host, self._respawn = connection.dup(), respawn
        self._host_since, self._host_due, self._restarting = time.monotonic(), None, False
        self._selector.register(self._host, selectors.EVENT_READ, self._hear_host)
        return {
            "pid": os.getpid(),
            "terminals": {
                terminal: {
                    "pid": kept.pid,
                    "label": kept.label,
                    "has_ended": kept.relay.has_ended,
                    "offset": kept.relay.spool.start,
                }
                for terminal, kept in self._kept.items()
            },
            "deposits": [
                (number, base64.b64encode(data).decode())
                for number, data in sorted(self._deposits.items())
            ],
        }

    def _hear_host(self, _: int) -> bool:
        """False once there is nothing more to read."""
        if self._host is None:
            return False
        try:
            self._host.setblocking(False)
            data = self._host.recv(2**20)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        for kind, number, deposit, _time in self._frames.feed(data):
            if kind == Kind.REPLACE:
                self._deposits = {n: each for n, each in self._deposits.items() if n > number}
            if deposit:
                self._deposits[number] = deposit
            elif kind == Kind.MEND:
                self._mend_socket()
            elif kind == Kind.STOP:
                self._running = False
            elif kind == Kind.WANT_HOST:
                self._wants_host = bool(number)
        if not data:
            self._forget_host()
            if time.monotonic() - self._host_since > _LONGEST_BACKOFF:
                self._backoff = 0.0
            wait = _HOST_TIMEOUT if self._restarting else self._backoff
            self._host_due = time.monotonic() + wait
        return bool(data)

    def _forget_host(self) -> None:
        if self._host is not None:
            self._selector.unregister(self._host)
            self._host.close()
            self._host, self._frames = None, FrameReader()

    def _mend_socket(self) -> None:
        address, lock = self._folder.keeper_socket, self._folder.keeper_lock
        if paths.identity(address) != self._listening_on:
            address.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (daemons.holds_lock(lock) or daemons.try_lock(lock)):
                return  # Another keeper has come since the folder was removed.
            listener = paths.listen(address)
            self._selector.unregister(self._listener)
            self._listener.close()
            self._listener, self._listening_on = listener, paths.identity(address)
            self._selector.register(listener, selectors.EVENT_READ, self._serve)

    def _bring_host_back(self) -> None:
        if not self._respawn and daemons.is_locked(self._folder.host_lock):
            self._host_due = time.monotonic() + 1  # The host that started us is still loading.
            return
        if not (self._kept or self._deposits or self._wants_host):
            self._running = False
            return
        self._backoff = min(_LONGEST_BACKOFF, self._backoff * 2 + 0.1)
        self._host_due = time.monotonic() + _HOST_TIMEOUT + self._backoff
        self._mend_socket()
        if (lock := daemons.open_locked(self._folder.start_lock)) is None:
            self._host_due = time.monotonic() + 1  # A client is starting one, which may fail.
            return
        try:
            self._start_host(self._respawn["argv"], self._respawn["env"], lock)
        finally:
            os.close(lock)
