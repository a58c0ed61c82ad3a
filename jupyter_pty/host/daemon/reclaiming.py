"""A state folder that is removed under a running host, whose lock then keeps no other host out.

This runs before the host's slow imports, so it has none.
"""

import contextlib
import os
import sys
import time

from jupyter_pty.errors import PtyError
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons, peers

_TIMEOUT = 10.0


def reclaim(folder: StateFolder, keeper_pid: int | None) -> bool:
    """Make the folder and take its lock again if need be. False if another host has it by now."""
    if daemons.holds_lock(folder.host_lock):
        return True
    if _keeper_at(folder) not in (None, keeper_pid):
        return False
    try:
        folder.make_private()
        return daemons.try_lock(folder.host_lock)
    except (OSError, PtyError):
        return False


def wait_for_earlier_host(folder: StateFolder) -> None:
    """Let those whose folder was removed come back to it, or their jobs would run on unlisted."""
    give_up = time.monotonic() + _TIMEOUT
    while not folder.host_lock.exists() and _has_keeper(folder) and time.monotonic() < give_up:
        if _keeper_at(folder) is not None:
            return
        time.sleep(0.1)


def _keeper_at(folder: StateFolder) -> int | None:
    with contextlib.suppress(OSError), paths.connect(folder.keeper_socket) as connection:
        return peers.peer_pid(connection)
    return None


def _has_keeper(folder: StateFolder) -> bool:
    if sys.platform == "win32":
        return False  # A folder with an open history cannot be removed there.
    import psutil

    for pid in psutil.pids():
        with contextlib.suppress(psutil.Error, OSError):
            if os.getsid(pid) != pid:  # A keeper leads a session, which is quick to see.
                continue
            match (process := psutil.Process(pid)).cmdline():
                case [_, "-m", "jupyter_pty.keeper", root] if process.uids()[1] == os.geteuid():
                    if os.path.realpath(root) == os.path.realpath(folder.root):
                        return True
    return False
