"""Who is at the other end of a Unix socket. Only our own user is talked to, in either direction.

The state folder's permissions are the first guard. This one holds where they were ever too wide.
"""

import os
import socket
import sys
from pathlib import Path
from typing import Any

from jupyter_pty.errors import PtyError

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


def check_contents(folder: Path) -> None:
    """Closing a folder does not undo what others put there while it was open."""
    for entry in os.scandir(folder):
        try:
            owner = entry.stat(follow_symlinks=False).st_uid
        except FileNotFoundError:
            continue
        # Root's are let pass: a volume has its `lost+found`, and root needs no trick.
        if owner not in (os.geteuid(), 0):
            raise PtyError(
                "forbidden",
                f"{entry.path} belongs to another user. Set JUPYTER_PTY_DIR to a folder in which "
                "only you can write.",
            )


class PrivateListener(socket.socket):
    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        if peer_uid(connection) not in (None, os.geteuid()):
            connection.close()
            raise ConnectionAbortedError("another user connected")
        return connection, address
