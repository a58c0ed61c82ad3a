"""Starting a host. The command line does so before its own slow imports, so this has none."""

import contextlib
import os
import subprocess
import sys
import threading
import time

from jupyter_pty.errors import PtyError
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons, peers
from jupyter_pty.system.files import open_private

_ahead: threading.Thread | None = None
"""It runs until the host that we have started ahead is listening, or has failed."""


def take_start_lock(folder: StateFolder) -> int | None:
    """None if a client or the keeper is starting a host already."""
    folder.make_private()
    peers.check_contents(folder.root)
    return daemons.open_locked(folder.start_lock)


def spawn_host(folder: StateFolder, lock: int | None, stdout: int) -> "subprocess.Popen[bytes]":
    """This process ends once it has started the host, which writes its verdict to `stdout`."""
    with open(open_private(folder.log, os.O_WRONLY | os.O_APPEND), "wb") as log:
        argv = [sys.executable, "-m", "jupyter_pty.host", str(folder.root)]
        return daemons.spawn(argv, stdin=lock, stdout=stdout, stderr=log.fileno())


def start_ahead() -> None:
    """Let a host load while we do. What goes wrong is reported by the first call."""
    global _ahead
    with contextlib.suppress(OSError, PtyError):
        folder = StateFolder.current()
        if not folder.host_socket.exists() and (lock := take_start_lock(folder)) is not None:
            try:
                go_between = spawn_host(folder, lock, subprocess.PIPE)
            finally:
                os.close(lock)
            _ahead = threading.Thread(target=go_between.communicate, daemon=True)
            _ahead.start()


def give_it_time() -> None:
    """Wait a little for a host that is starting. Polling would take a core that it can use."""
    if _ahead is not None and _ahead.is_alive():
        _ahead.join(1)
    else:
        time.sleep(0.01)
