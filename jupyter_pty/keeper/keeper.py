"""The keeper's loop: it answers the host, collects exit codes and brings the host back."""

import contextlib
import os
import select
import selectors
import signal
import socket
import time
import traceback
from pathlib import Path

from jupyter_pty.keeper import messages
from jupyter_pty.keeper.children import Child
from jupyter_pty.keeper.messages import Message
from jupyter_pty.state import paths
from jupyter_pty.system import daemons

_PATIENCE = 15.0
"""Seconds that a host gets to arrive by itself, at the start or in a restart."""
_LONGEST_BACKOFF = 30.0
_NOTES_GATHER_FOR = 0.004


class Keeper:
    def __init__(self, listener: socket.socket, address: Path) -> None:
        self._listener, self._address = listener, address
        self._listening_on = paths.identity(address)
        self._unread = b""
        self._children: dict[str, Child] = {}
        self._host: socket.socket | None = None
        self._host_since = 0.0
        self._respawn: Message = {}
        self._restarting = False
        self._bequest: str | None = None
        """What an exiting host has left for the next one, of which no file may hold a copy."""
        self._backoff = 0.0
        self._host_due: float | None = time.monotonic() + _PATIENCE
        self._selector = selectors.DefaultSelector()
        self._running = True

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
            wait = None if self._host_due is None else max(0, self._host_due - time.monotonic())
            try:
                # One at a time, since handling one can close the socket of the next.
                for key, _ in self._selector.select(wait)[:1]:
                    key.data()
                if self._host_due is not None and time.monotonic() >= self._host_due:
                    self._bring_host_back()
            except Exception:  # Nothing that goes wrong here is worth the jobs' lives.
                traceback.print_exc()
        for child in self._children.values():
            child.release()

    def _serve(self) -> None:
        connection, _ = self._listener.accept()
        connection.settimeout(_PATIENCE)
        with connection, contextlib.suppress(ConnectionError):
            request, _ = messages.receive(connection)
            try:
                reply, descriptor = self._answer(request, connection)
            except Exception as error:
                reply, descriptor = {"error": str(error)}, None
            messages.send(connection, reply, descriptor)

    def _answer(self, request: Message, connection: socket.socket) -> tuple[Message, int | None]:
        match request:
            case {"do": "attach", "respawn": respawn}:
                return self._attach(connection, respawn), None
            case {"do": "spawn", "terminal": terminal, "launch": launch}:
                child = self._children[terminal] = Child(**launch)
                return {"pid": child.ptyproc.pid, "shortfalls": child.shortfalls}, child.ptyproc.fd
            case {"do": "lend", "terminal": terminal}:
                return {}, self._children[terminal].ptyproc.fd
            case {"do": "release", "terminal": terminal}:
                self._children.pop(terminal).release()
            case {"do": "peek", "path": path, "offset": offset, "size": size}:
                # Where Yama is on, only an ancestor may see what a process is waiting for.
                return {"hex": daemons.read_proc(path, offset, size).hex()}, None
            case {"do": "restarting"}:
                self._restarting = True
            case {"do": "bequeath", "text": text}:
                self._bequest = text
            case {"do": "stop"}:
                self._running = False
            case _:
                raise ValueError(f"this keeper cannot {request.get('do')}")
        return {}, None

    def _attach(self, connection: socket.socket, respawn: Message) -> Message:
        while self._take_notes():
            pass
        self._forget_host()
        self._host, self._respawn = connection.dup(), respawn
        self._host_since, self._host_due, self._restarting = time.monotonic(), None, False
        self._selector.register(self._host, selectors.EVENT_READ, self._hear_host)
        children = {
            terminal: {"pid": child.ptyproc.pid, "exit_code": child.exit_code, "notes": child.notes}
            for terminal, child in self._children.items()
        }
        # It is given once: for any later host it would be out of date.
        bequest, self._bequest = self._bequest, None
        return {"pid": os.getpid(), "children": children, "bequest": bequest, "version": 2}

    def _reap(self) -> None:
        self._signals.recv(4096)
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                for child in self._children.values():
                    if child.exit_code is None and child.ptyproc.pid == ended[0]:
                        child.reaped(ended[1])
                        self._tell_host({"pid": ended[0], "exit_code": child.exit_code})

    def _tell_host(self, event: Message) -> None:
        if self._host is not None:
            with contextlib.suppress(OSError):  # The next host learns it when it attaches.
                messages.send(self._host, event)

    def _take_notes(self) -> bool:
        """Each is a line, `TERMINAL KEY TEXT`. False once there is nothing more to read."""
        if self._host is None or not _is_readable(self._host):
            return False
        try:
            data = self._host.recv(2**16)
        except OSError:
            data = b""
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if not line:
                self._mend_socket()
                continue
            terminal, key, text = line.decode().split(" ", 2)
            if terminal in self._children:
                self._children[terminal].notes[key] = text
        return bool(data)

    def _mend_socket(self) -> None:
        if paths.identity(self._address) != self._listening_on:
            self._address.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = paths.StateFolder(self._address.parent).keeper_lock
            if not (daemons.holds_lock(lock) or daemons.try_lock(lock)):
                return  # Another keeper has come since the folder was removed.
            listener = paths.listen(self._address)
            self._selector.unregister(self._listener)
            self._listener.close()
            self._listener, self._listening_on = listener, paths.identity(self._address)
            self._selector.register(listener, selectors.EVENT_READ, self._serve)

    def _hear_host(self) -> None:
        if self._take_notes():
            # Notes come in bursts and are safe in the socket. Waking for each would slow the host.
            _is_readable(self._listener, within=_NOTES_GATHER_FOR)
            return
        self._forget_host()
        if time.monotonic() - self._host_since > _LONGEST_BACKOFF:
            self._backoff = 0.0
        self._host_due = time.monotonic() + (_PATIENCE if self._restarting else self._backoff)

    def _forget_host(self) -> None:
        if self._host is not None:
            self._selector.unregister(self._host)
            self._host.close()
            self._host, self._unread = None, b""

    def _bring_host_back(self) -> None:
        if not (self._children or (self._restarting and self._bequest)):
            self._running = False
            return
        self._backoff = min(_LONGEST_BACKOFF, self._backoff * 2 + 0.1)
        self._host_due = time.monotonic() + _PATIENCE + self._backoff
        self._mend_socket()
        os.posix_spawn(self._respawn["argv"][0], self._respawn["argv"], self._respawn["env"])


def _is_readable(connection: socket.socket, within: float = 0) -> bool:
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    return bool(poll.poll(1000 * within))
