"""The keeper's loop: it starts programs, spools their output and brings the host back."""

import base64
import contextlib
import functools
import os
import selectors
import signal
import socket
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from jupyter_pty.keeper import messages
from jupyter_pty.keeper.children import Child
from jupyter_pty.keeper.messages import Message
from jupyter_pty.keeper.portable.frames import FrameReader, Kind
from jupyter_pty.keeper.portable.processes import read_proc
from jupyter_pty.keeper.portable.relay import Relay
from jupyter_pty.keeper.released import ReleasedKeeper
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons

VERSION = 2
"""A keeper outlives upgrades of the host, so a host must know every version that is released."""
_HOST_TIMEOUT = 15.0
"""Seconds that a host gets to arrive by itself, at the start or in a restart."""
_LONGEST_BACKOFF = 30.0


@dataclass
class _Kept:
    pid: int
    relay: Relay
    label: object
    """What the host said of it at its start, for one whose history does not know it."""
    release: Callable[[], None]
    child: Child | None = None
    has_ended: bool = False


class Keeper:
    def __init__(self, listener: socket.socket, folder: StateFolder) -> None:
        self._listener, self._folder = listener, folder
        self._listening_on = paths.identity(folder.keeper_socket)
        self._selector = selectors.DefaultSelector()
        self._kept: dict[str, _Kept] = {}
        self._deposits: dict[int, bytes] = {}
        """The private terminals' history, of which no file may hold a copy."""
        self._released: ReleasedKeeper | None = None
        self._host: socket.socket | None = None
        self._frames = FrameReader()
        self._host_since = self._backoff = 0.0
        self._host_due: float | None = time.monotonic() + _HOST_TIMEOUT
        self._respawn: Message = {}
        self._restarting, self._running, self._wants_host = False, True, False

    def run(self) -> None:
        daemons.allow_many_files()
        self._signals, wakeup = socket.socketpair()
        wakeup.setblocking(False)
        signal.set_wakeup_fd(wakeup.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        self._selector.register(self._signals, selectors.EVENT_READ, self._reap)
        self._selector.register(self._listener, selectors.EVENT_READ, self._serve)
        while self._running:
            try:
                self._turn()
            except Exception:  # Nothing that goes wrong here is worth the jobs' lives.
                traceback.print_exc()
        for terminal in list(self._kept):
            self._release(terminal)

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
        with connection, contextlib.suppress(ConnectionError), contextlib.ExitStack() as lent:
            request = messages.receive(connection)[0]
            descriptors: list[int] = []
            try:
                reply = self._answer(request, connection)
                if request["do"] in ("spawn", "open"):
                    ours, theirs = socket.socketpair()
                    kept = self._kept[request["terminal"]]
                    descriptors = [kept.relay.pty, lent.enter_context(theirs).fileno()]
                    reply |= self._open(kept, ours, request.get("offset", 0))
            except Exception as error:
                reply = {"error": str(error)}
            messages.send(connection, reply, descriptors)
            if descriptors:
                self._hold_until_received(lent.enter_context(connection.dup()), lent.pop_all())

    def _hold_until_received(self, connection: socket.socket, lent: contextlib.ExitStack) -> None:
        """macOS may shut a socket that is closed on its way. The host hangs up once it has it."""

        def close(_: int) -> None:
            self._selector.unregister(connection)
            lent.close()

        self._selector.register(connection, selectors.EVENT_READ, close)

    def _answer(self, request: Message, connection: socket.socket) -> Message:
        match request:
            case {"do": "attach", "respawn": respawn}:
                return self._attach(connection, respawn)
            case {"do": "spawn", "terminal": terminal, "launch": launch, "label": label}:
                self._release(terminal)
                child = Child(**launch)
                relay = Relay(child.ptyproc.fd, self._selector)
                self._kept[terminal] = _Kept(child.ptyproc.pid, relay, label, child.release, child)
                return {"shortfalls": child.shortfalls}
            case {"do": "release", "terminal": terminal, "pid": pid}:
                if self._kept[terminal].pid == pid:  # It may have been started again since.
                    self._release(terminal)
            case {"do": "lend", "terminal": terminal, "pid": pid, "name": name}:
                if self._kept[terminal].pid != pid:
                    raise ValueError("it has been started again")
                self._release(name)
                self._kept[name] = lent = self._kept.pop(terminal)
                lent.relay.is_lent = True
                lent.relay.step()
            case {"do": "peek", "path": path, "offset": offset, "size": size}:
                # Where Yama is on, only an ancestor may see what a process is waiting for.
                try:
                    return {"hex": read_proc(path, offset, size).hex()}
                except PermissionError:
                    if self._released is None:
                        raise
                    return self._released.peek(request)
            case {"do": "restarting"}:
                self._restarting = True
            case {"do": "version" | "open"}:
                return {"version": VERSION}
            case _:
                raise ValueError(f"this keeper cannot {request.get('do')}")
        return {}

    def _open(self, kept: _Kept, stream: socket.socket, offset: int) -> Message:
        relay = kept.relay
        relay.connect(stream, offset)
        return {
            "pid": kept.pid,
            "offset": relay.spool.start,
            "delivered": [*relay.delivered.items()],
        }

    def _release(self, terminal: str) -> None:
        if kept := self._kept.pop(terminal, None):
            kept.relay.close()
            kept.release()

    def _attach(self, connection: socket.socket, respawn: Message) -> Message:
        while self._hear_host(0):
            pass
        self._forget_host()
        if not self._respawn:
            with contextlib.suppress(OSError):
                self._take_over(ReleasedKeeper(self._folder, respawn["env"]))
        self._host, self._respawn = connection.dup(), respawn
        self._host_since, self._host_due, self._restarting = time.monotonic(), None, False
        self._selector.register(self._host, selectors.EVENT_READ, self._hear_host)
        return {
            "pid": os.getpid(),
            "terminals": {
                terminal: {
                    "pid": kept.pid,
                    "label": kept.label,
                    "has_ended": kept.has_ended,
                    "offset": kept.relay.spool.start,
                }
                for terminal, kept in self._kept.items()
            },
            "deposits": [
                (number, base64.b64encode(data).decode())
                for number, data in sorted(self._deposits.items())
            ],
        }

    def _take_over(self, released: ReleasedKeeper) -> None:
        def release(terminal: str, pty: int) -> None:
            os.close(pty)
            released.release(terminal)

        def hear(_: int) -> None:
            if ended := released.next_exit():
                self._ended(*ended)
                return
            self._selector.unregister(released.connection)
            for each in released.lent.values():
                self._ended(each.pid, -signal.SIGHUP)

        self._released = released
        self._deposits = {0: released.private_history} if released.private_history else {}
        for each in released.lent.values():
            relay = Relay(each.pty, self._selector)
            relay.type(each.unsent)
            closing = functools.partial(release, each.terminal, each.pty)
            self._kept[each.terminal] = _Kept(each.pid, relay, each.label, closing)
            if each.exit_code is not None:
                self._ended(each.pid, each.exit_code)
        self._selector.register(released.connection, selectors.EVENT_READ, hear)
        released.stop_if_empty()

    def _reap(self, _: int) -> None:
        self._signals.recv(4096)
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                self._ended(ended[0], os.waitstatus_to_exitcode(ended[1]))

    def _ended(self, pid: int, exit_code: int) -> None:
        for kept in self._kept.values():
            if kept.pid == pid and not kept.has_ended:
                kept.has_ended = True
                kept.relay.end(exit_code)
                if kept.child is not None:
                    kept.child.reaped()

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
        if not (self._kept or self._deposits or self._wants_host):
            self._running = False
            return
        self._backoff = min(_LONGEST_BACKOFF, self._backoff * 2 + 0.1)
        self._host_due = time.monotonic() + _HOST_TIMEOUT + self._backoff
        self._mend_socket()
        if (lock := daemons.open_locked(self._folder.start_lock)) is None:
            self._host_due = time.monotonic() + 1  # A client is starting one, which may fail.
            return
        argv, env = self._respawn["argv"], self._respawn["env"]
        try:
            os.posix_spawn(argv[0], argv, env, file_actions=[(os.POSIX_SPAWN_DUP2, lock, 0)])
        finally:
            os.close(lock)
