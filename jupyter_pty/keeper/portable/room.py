"""A far keeper's private folder, which holds its socket and its shells' hooks."""

import contextlib
import os
import shutil
import socket
import stat
import struct
import sys
import time
from typing import List, Optional

assert sys.platform != "win32"

_NEEDED = 2**18
_TOUCH_EVERY = 3600


def candidates(name: str) -> List[str]:
    """Not XDG_RUNTIME_DIR, which goes at logout. The home folder may be shared, so it is last."""
    parents = (os.environ.get("TMPDIR"), "/tmp", "/dev/shm", os.environ.get("HOME"))
    return [os.path.join(parent, f"jupyter-pty-{name}") for parent in parents if parent]


class NoRoom(Exception):
    pass


class Room:
    def __init__(self, name: str) -> None:
        """The first candidate that has space."""
        self._touched_at = time.monotonic()
        faults = []
        for folder in candidates(name):
            self.folder, self._socket = folder, os.path.join(folder, "socket")
            try:
                self.listener = self._listen()
                with open(os.path.join(folder, "space"), "wb") as space:
                    os.unlink(space.name)
                    space.write(bytes(_NEEDED))
                return
            except OSError as error:
                faults.append(f"{os.path.dirname(folder)}: {error.strerror or error}")
                self.remove()
        raise NoRoom("No temporary folder can be written there ({}).".format("; ".join(faults)))

    def mend(self) -> bool:
        """Keep cleaners of old files away. True if one has come, and the listener is new."""
        if time.monotonic() > self._touched_at + _TOUCH_EVERY:
            self._touched_at = time.monotonic()
            for parent, _, files in os.walk(self.folder):
                for name in (".", *files):
                    with contextlib.suppress(OSError):
                        os.utime(os.path.join(parent, name))
        if os.path.exists(self._socket):
            return False
        self.listener = self._listen()
        return True

    def clear(self, terminal: str) -> None:
        shutil.rmtree(os.path.join(self.folder, f"jupyter-pty-{terminal}"), ignore_errors=True)

    def remove(self) -> None:
        if _is_ours(self.folder):
            shutil.rmtree(self.folder, ignore_errors=True)

    def _listen(self) -> socket.socket:
        with contextlib.suppress(FileExistsError):
            os.mkdir(self.folder, 0o700)
        if not _is_ours(self.folder):
            raise PermissionError(f"{self.folder} is another user's")
        with contextlib.suppress(FileNotFoundError):
            os.unlink(self._socket)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(self._socket)
        listener.listen(socket.SOMAXCONN)
        return listener


def connect(folder: str) -> Optional[socket.socket]:
    """To the keeper that listens there, if it is this user's."""
    if sys.platform != "linux":  # No other system gets a far keeper.
        return None
    connection = socket.socket(socket.AF_UNIX)
    with contextlib.suppress(OSError):
        connection.connect(os.path.join(folder, "socket"))
        peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        if struct.unpack("iII", peer)[1] == os.geteuid():
            return connection
    connection.close()
    return None


def _is_ours(folder: str) -> bool:
    with contextlib.suppress(OSError):
        status = os.lstat(folder)
        return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
    return False
