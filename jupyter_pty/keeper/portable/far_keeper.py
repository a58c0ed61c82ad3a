"""The keeper on another machine. It outlasts connections, and goes once it has nothing to keep.

A connection to its socket begins with one line of JSON each way. That of `open` then becomes the
terminal's stream, and that of `attach` stays open for as long as the host has a use for the keeper.
It outlives upgrades of the host: requests may be added, never changed.
"""

import contextlib
import json
import os
import selectors
import signal
import socket
import sys
import time
import traceback
from typing import Any, Dict, List, Set

assert sys.platform != "win32"

from jupyter_pty.keeper.portable import scope
from jupyter_pty.keeper.portable.far_terminal import FarTerminal
from jupyter_pty.keeper.portable.packets import as_json
from jupyter_pty.keeper.portable.processes import Processes
from jupyter_pty.keeper.portable.room import Room

AGENT = "SSH_AUTH_SOCK"
_CHORES_EVERY = 5.0
_REQUEST_TIMEOUT = 5.0
_AFTER_A_FAULT = 0.05
_LARGE_BACKLOG = 2**22

Message = Dict[str, Any]


class FarKeeper:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.terminals: Dict[str, FarTerminal] = {}
        self._released: List[FarTerminal] = []
        self._selector = selectors.DefaultSelector()
        self._hosts: Set[socket.socket] = set()
        self._chores_at, self._had_backlog = 0.0, False

    def run(self) -> None:
        self._signals, wakeup = socket.socketpair()
        wakeup.setblocking(False)
        signal.set_wakeup_fd(wakeup.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._selector.register(self._signals, selectors.EVENT_READ, self._reap)
        self._selector.register(self.room.listener, selectors.EVENT_READ, self._serve)
        try:
            while True:
                try:
                    self._turn()
                except Exception:  # Nothing that goes wrong here is worth the jobs' lives.
                    traceback.print_exc()
                    time.sleep(_AFTER_A_FAULT)  # It may go wrong in every turn.
                if not self.is_needed():
                    return
        finally:
            self.room.remove()

    def is_needed(self) -> bool:
        return bool(self.terminals or self._released or self._hosts)

    def do_chores(self) -> None:
        if self._had_backlog:
            _return_free_memory()
        spools = (each.spool for each in self.terminals.values())
        self._had_backlog = sum(each.end - each.start for each in spools) > _LARGE_BACKLOG
        old = self.room.listener
        if self.room.mend():
            self._selector.unregister(old)
            old.close()
            self._selector.register(self.room.listener, selectors.EVENT_READ, self._serve)

    def _turn(self) -> None:
        timed = [(each.due, each) for each in (*self.terminals.values(), *self._released)]
        due = min([self._chores_at, *(when for when, _ in timed if when)])
        registered = self._selector.get_map()
        for key, events in self._selector.select(max(0, due - time.monotonic())):
            if registered.get(key.fd) is key:  # An earlier handler may have closed it.
                key.data(events)
        now = time.monotonic()
        for when, terminal in timed:
            if when and now >= when:
                terminal.tick()
        for terminal in [each for each in self._released if each.has_ended]:
            self._released.remove(terminal)
            terminal.close()
        if now >= self._chores_at:
            self._chores_at = now + _CHORES_EVERY
            self.do_chores()

    def _reap(self, _: int) -> None:
        self._signals.recv(4096)
        for terminal in (*self.terminals.values(), *self._released):
            terminal.tick()

    def _serve(self, _: int) -> None:
        connection = self.room.listener.accept()[0]
        with connection, connection.makefile("rb") as lines:
            connection.settimeout(_REQUEST_TIMEOUT)
            request = json.loads(lines.readline())
            try:
                self._answer(request, connection)
            except (OSError, KeyError) as error:
                connection.sendall(as_json({"error": str(error)}))

    def _answer(self, request: Message, connection: socket.socket) -> None:
        if request["do"] == "attach":
            connection.sendall(as_json(self._describe()))
            self._keep_host(connection.dup())
        elif request["do"] == "open":
            self._open(request, connection)
        elif request["do"] == "release":
            self.release(request["terminal"])
            connection.sendall(as_json({}))

    def _describe(self) -> Message:
        status = Processes().status(os.getpid())
        return {
            "folder": self.room.folder,
            "process": [os.getpid(), status and status.started],
            "risk": scope.risk(os.getpid()),
            "terminals": {
                key: {
                    "label": each.label,
                    "offset": each.spool.start,
                    "has_jobs": each.probe.has_jobs,
                    "argv": Processes().argv(each.probe.pid),
                }
                for key, each in self.terminals.items()
            },
        }

    def _keep_host(self, host: socket.socket) -> None:
        def forget(_: int) -> None:
            self._selector.unregister(host)
            self._hosts.remove(host)
            host.close()

        self._hosts.add(host)
        self._selector.register(host, selectors.EVENT_READ, forget)

    def _open(self, request: Message, connection: socket.socket) -> None:
        """With `launch`, one that is not there yet is started, so a repeat does no harm."""
        key = request["terminal"]
        if key not in self.terminals:
            env = dict(os.environ, JUPYTER_PTY_ROOM=self.room.folder)
            self.terminals[key] = FarTerminal(request["launch"], env, self._selector)
        terminal = self.terminals[key]
        terminal.disconnect()
        terminal.spool.rewind(request["offset"])
        terminal.probe.resize(*request["size"])
        connection.sendall(opening_of(terminal))
        terminal.connect(connection.dup(), request["offset"])

    def release(self, key: str) -> None:
        terminal = self.terminals.pop(key, None)
        if terminal is not None:
            if not terminal.has_ended:
                terminal.begin_to_end("SIGHUP")
            self._released.append(terminal)
            self.room.clear(key)


def opening_of(terminal: FarTerminal) -> bytes:
    """The line before its frames."""
    return as_json({"offset": terminal.spool.start, "delivered": [*terminal.delivered.items()]})


def _return_free_memory() -> None:
    """glibc would keep all that a backlog once took."""
    with contextlib.suppress(ImportError, OSError, AttributeError):
        import ctypes  # Some builds of Python lack it.

        ctypes.CDLL(None).malloc_trim(0)


def start_detached(room: Room) -> None:
    """It has no tty, no session and no descriptor in common with the connection."""
    child = os.fork()
    if child:
        os.waitpid(child, 0)
        room.listener.close()
        return
    try:
        os.setsid()
        if not os.fork():
            _leave_connection(room)
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So it removes its room.
            scope.enter_own_scope()
            FarKeeper(room).run()
    finally:
        os._exit(0)


def _leave_connection(room: Room) -> None:
    signal.alarm(0)
    null, kept = os.open(os.devnull, os.O_RDWR), room.listener.fileno()
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor not in (null, kept):
            with contextlib.suppress(OSError):  # Not closed, since objects still own the numbers.
                os.dup2(null, descriptor, inheritable=descriptor < 3)
    os.environ.pop("SSH_TTY", None)
    if AGENT in os.environ:  # Each connection points this at its own forwarded agent.
        os.environ[AGENT] = os.path.join(room.folder, "agent")
