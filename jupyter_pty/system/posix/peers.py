"""Unix sockets, and who is at the other end. Only our own user is talked to, in either direction.

The state folder's permissions are the first guard. This one holds where they were ever too wide.
"""

import contextlib
import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_pty.errors import PtyError

assert sys.platform != "win32"

RESET_MEANS_UNREAD = True

# The address of a Unix socket holds 104 bytes on macOS and 108 on Linux.
_LONGEST_ADDRESS = 100

# The socket options that tell. Each gives a pid in its first four bytes, or a uid in the next.
if sys.platform == "linux":
    _PID = _UID = socket.SOL_SOCKET, socket.SO_PEERCRED
else:
    _PID, _UID = (0, 2), (0, 1)  # macOS's SOL_LOCAL, with LOCAL_PEERPID and LOCAL_PEERCRED.


def peer_uid(connection: socket.socket) -> int | None:
    """None where the system does not say."""
    try:
        return int.from_bytes(connection.getsockopt(*_UID, 8)[4:], sys.byteorder)
    except OSError:
        return None


def peer_pid(connection: socket.socket) -> int | None:
    """None where the system does not say."""
    try:
        return int.from_bytes(connection.getsockopt(*_PID, 4), sys.byteorder) or None
    except OSError:
        return None


def check_listener(connection: socket.socket, path: Path) -> None:
    """Before anything is sent. A socket's file belongs to whoever bound it, so it can stand in."""
    uid = peer_uid(connection)
    if (path.lstat().st_uid if uid is None else uid) != os.geteuid():
        raise PtyError(
            "forbidden",
            f"Another user listens at {path}, and was told nothing. Set JUPYTER_PTY_DIR to a "
            "folder in which only you can write.",
        )


class PrivateListener(socket.socket):
    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        if peer_uid(connection) not in (None, os.geteuid()):
            connection.close()
            raise ConnectionAbortedError("another user connected")
        return connection, address


@contextlib.contextmanager
def _address(path: Path) -> Iterator[str]:
    """A name for the socket that fits an address, however deep its folder lies."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        yield str(path)
        return
    import tempfile  # Few need it, and it would slow the start of every client.

    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        link = Path(folder) / "state"
        link.symlink_to(path.parent)
        yield str(link / path.name)


def connect(path: Path) -> socket.socket:
    with contextlib.ExitStack() as on_failure, _address(path) as address:
        connection = on_failure.enter_context(socket.socket(socket.AF_UNIX))
        connection.settimeout(5)  # Or a listener that has stopped with a full queue would hold us.
        connection.connect(address)
        connection.settimeout(None)
        check_listener(connection, path)
        on_failure.pop_all()
    return connection


def listen(path: Path) -> socket.socket:
    path.unlink(missing_ok=True)
    listener = PrivateListener(socket.AF_UNIX)
    with _address(path) as address:
        listener.bind(address)
    path.chmod(0o600)
    listener.listen(socket.SOMAXCONN)
    listener.setblocking(False)
    return listener
