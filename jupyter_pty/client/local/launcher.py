"""Reaching the local host, and starting it when it is not there."""

import json
import os
import socket
import subprocess
import sys
import time

from jupyter_pty.client.local import liveness
from jupyter_pty.errors import PtyError
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.state.starting import give_it_time, spawn_host, take_start_lock

# The host may be exiting, for idleness or a restart, just as it is found.
_ATTEMPTS = 3
_OTHERS_TIME = 180.0 if sys.platform == "win32" else 10.0
"""Seconds for which a host that another is starting is waited for. Windows may scan each file."""


def try_connect(folder: StateFolder) -> socket.socket | None:
    """A connection to the host, if it is running."""
    try:
        folder.check_owner()
        return paths.connect(folder.host_socket)
    except OSError:
        return None


def connect(folder: StateFolder) -> socket.socket:
    """A connection to the host, which is started if need be."""
    for _ in range(_ATTEMPTS):
        if connection := try_connect(folder):
            try:
                liveness.check_not_stopped(connection)
            except PtyError:
                connection.close()
                raise
            return connection
        _await_host(folder)
    raise PtyError("unavailable", f"The host does not answer. Its log is {folder.log}.")


def _await_host(folder: StateFolder) -> None:
    """Start one, unless another client or the keeper is doing so, as all would after a crash."""
    give_up = time.monotonic() + _OTHERS_TIME
    while True:
        lock = take_start_lock(folder)
        try:
            if connection := try_connect(folder):
                return connection.close()
            if lock is not None or time.monotonic() > give_up:
                return _start_host(folder, lock)
        finally:
            if lock is not None:
                os.close(lock)
        give_it_time()


def _start_host(folder: StateFolder, lock: int | None) -> None:
    """Return once a host is listening. Of several that start at once, all but one give way."""
    said, _ = spawn_host(folder, lock, subprocess.PIPE).communicate()
    # Anything that the interpreter printed on its way up comes before the host's own line.
    verdict = said.strip().rpartition(b"\n")[2]
    if verdict.startswith(b"{"):
        raise PtyError.from_json(json.loads(verdict))
    if verdict != b"ready":
        raise PtyError("unavailable", f"The host failed to start. Its log is {folder.log}.")
