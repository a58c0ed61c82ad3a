"""Reaching the local host, and starting it when it is not there."""

import json
import os
import socket
import subprocess
import sys

from jupyter_pty.client.local import liveness
from jupyter_pty.errors import PtyError
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import peers
from jupyter_pty.system.files import open_private

# The host may be exiting, for idleness or a restart, just as it is found.
_ATTEMPTS = 3


def try_connect(folder: StateFolder) -> socket.socket | None:
    """A connection to the host, if it is running."""
    if os.name != "posix":
        raise PtyError("unavailable", "jupyter-pty does not run on Windows yet. Use it in WSL.")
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
        start_host(folder)
    raise PtyError("unavailable", f"The host does not answer. Its log is {folder.log}.")


def start_host(folder: StateFolder) -> None:
    """Return once a host is listening. Of several that start at once, all but one give way."""
    folder.make_private()
    peers.check_contents(folder.root)
    with open(open_private(folder.log, os.O_WRONLY | os.O_APPEND), "wb") as log:
        started = subprocess.run(
            [sys.executable, "-m", "jupyter_pty.host", str(folder.root)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd="/",
            start_new_session=True,
        )
    # Anything that the interpreter printed on its way up comes before the host's own line.
    verdict = started.stdout.strip().rpartition(b"\n")[2]
    if verdict.startswith(b"{"):
        raise PtyError.from_json(json.loads(verdict))
    if verdict != b"ready":
        raise PtyError("unavailable", f"The host failed to start. Its log is {folder.log}.")
