"""Private connections where Python has no Unix sockets, and with no port that stays open.

The door is a named pipe that only the account can open, whose name is in the file at the socket's
path. A client makes a pair of connected sockets, and hands one end through it. So both sides have
a plain socket, which `select`, asyncio and Tornado all take.
"""

import contextlib
import os
import socket
import sys
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

import win32con
import win32file
import win32pipe
import winerror

from jupyter_pty.errors import PtyError
from jupyter_pty.system.windows import account, files
from jupyter_pty.system.windows.errors import as_os_errors

assert sys.platform == "win32"

RESET_MEANS_UNREAD = False
"""The connections of a process that ends are all reset, whatever it had read."""

_PIPES = r"\\.\pipe\jupyter-pty-"
_TIMEOUT = 5.0
_BUFFER = 4096
_FIRST_INSTANCE, _REJECT_REMOTE_CLIENTS = 0x80000, 0x8
_NO_IMPERSONATION = 0x100000 | 0x10000
"""SECURITY_SQOS_PRESENT and SECURITY_IDENTIFICATION: a pipe's server cannot act as us."""


class _Connection(socket.socket):
    peer: int | None = None

    @classmethod
    def to(cls, pid: int, plain: socket.socket) -> "_Connection":
        plain.set_inheritable(False)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection = cls(plain.family, plain.type, plain.proto, plain.detach())
        connection.peer = pid
        return connection


def peer_pid(connection: socket.socket) -> int | None:
    return connection.peer if isinstance(connection, _Connection) else None


def socket_pair() -> tuple[socket.socket, socket.socket]:
    """Older Pythons would pair us with whoever connects first to the port that they open."""
    one, other = socket.socketpair()
    with contextlib.suppress(OSError):
        if (one.getsockname(), one.getpeername()) == (other.getpeername(), other.getsockname()):
            return one, other
    one.close()
    other.close()
    raise ConnectionAbortedError("another process connected")


def connect(path: Path) -> socket.socket:
    try:
        return _hand_over(path)
    except (BrokenPipeError, ConnectionResetError):  # The listener has gone meanwhile.
        raise ConnectionRefusedError(f"no one listens at {path}") from None


def _hand_over(path: Path) -> socket.socket:
    with as_os_errors(), contextlib.closing(_knock(path)) as pipe:
        if not account.has_made(pipe):  # Anyone may take the name of a listener that has died.
            raise ConnectionRefusedError(f"another user listens at {path}")
        pid = win32pipe.GetNamedPipeServerProcessId(pipe)
        ours, theirs = socket_pair()
        with ours, theirs:
            win32file.WriteFile(pipe, theirs.share(pid))
            ours.settimeout(_TIMEOUT)
            if not ours.recv(1):
                raise ConnectionRefusedError(f"no one listens at {path}")
            ours.settimeout(None)
            return _Connection.to(pid, ours)


def listen(path: Path) -> socket.socket:
    name = os.urandom(16).hex()
    listener = _Listener(_PIPES + name)
    try:
        path.unlink(missing_ok=True)
        with open(files.open_file(path, os.O_WRONLY | os.O_CREAT), "wb") as file:
            file.write(name.encode())
    except OSError:
        listener.close()
        raise
    return listener


def _knock(path: Path) -> Any:
    with open(files.open_file(path, os.O_RDONLY), "rb") as file:
        name = file.read(32).decode(errors="replace")
    give_up = time.monotonic() + _TIMEOUT
    while name.isalnum() and time.monotonic() < give_up:
        try:
            return _open_pipe(_PIPES + name)
        except PermissionError:
            raise PtyError(
                "forbidden",
                f"What listens at {path} has more rights than this process, as when it was started "
                "as administrator. Run this there too, or set JUPYTER_PTY_DIR to another folder.",
            ) from None
        except OSError as error:
            if error.winerror != winerror.ERROR_PIPE_BUSY:
                break
            time.sleep(0.002)
    raise ConnectionRefusedError(f"no one listens at {path}")


def _open_pipe(name: str) -> Any:
    access = win32con.GENERIC_READ | win32con.GENERIC_WRITE
    with as_os_errors():
        return win32file.CreateFile(
            name, access, 0, None, win32con.OPEN_EXISTING, _NO_IMPERSONATION, None
        )


class _Listener(socket.socket):
    """It is readable while `accept` has a connection to give. Threads wait at the pipe."""

    def __init__(self, name: str) -> None:
        self._name, self._is_open = name, True
        self._arrived: deque[_Connection] = deque()
        self._lock = threading.Lock()
        first = self._new_pipe(_FIRST_INSTANCE)
        bell, self._button = socket_pair()
        super().__init__(bell.family, bell.type, bell.proto, bell.detach())
        self.setblocking(False)
        self._door = threading.Thread(target=self._keep_door, args=[first], daemon=True)
        self._door.start()

    def accept(self) -> tuple[socket.socket, Any]:
        self.recv(1)
        return self._arrived.popleft(), ("127.0.0.1", 0)

    def close(self) -> None:
        with self._lock:
            self._is_open = False
            self._button.close()
        while self._arrived:
            self._arrived.pop().close()
        with contextlib.suppress(OSError):
            _open_pipe(self._name).close()  # Which ends the wait at the door.
        self._door.join(_TIMEOUT)
        super().close()

    def _new_pipe(self, flags: int = 0) -> Any:
        with as_os_errors():
            return win32pipe.CreateNamedPipe(
                self._name,
                win32pipe.PIPE_ACCESS_DUPLEX | flags,
                win32pipe.PIPE_TYPE_MESSAGE
                | win32pipe.PIPE_READMODE_MESSAGE
                | _REJECT_REMOTE_CLIENTS,
                win32pipe.PIPE_UNLIMITED_INSTANCES,
                _BUFFER,
                _BUFFER,
                0,
                account.private_attributes(),
            )

    def _keep_door(self, pipe: Any) -> None:
        while self._is_open:
            with contextlib.suppress(OSError), as_os_errors():  # A client may have left again.
                win32pipe.ConnectNamedPipe(pipe, None)
            try:
                # The next is made while this one is open, so the name is never free.
                taken, pipe = pipe, self._new_pipe()
                threading.Thread(target=self._let_in, args=[taken], daemon=True).start()
            except (OSError, RuntimeError):  # The system is short of something.
                time.sleep(0.1)
        pipe.close()

    def _let_in(self, pipe: Any) -> None:
        with contextlib.suppress(OSError, ValueError), as_os_errors(), contextlib.closing(pipe):
            pid = win32pipe.GetNamedPipeClientProcessId(pipe)
            shared: Any = win32file.ReadFile(pipe, _BUFFER)[1]
            connection = _Connection.to(pid, socket.fromshare(shared))
            with self._lock:
                if self._is_open:
                    connection.sendall(b"+")
                    self._arrived.append(connection)
                    self._button.sendall(b"+")
                else:
                    with connection:  # The client has a copy, so closing would not tell it.
                        connection.shutdown(socket.SHUT_RDWR)
