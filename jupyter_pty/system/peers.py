"""Connections and folders that are for our own user alone."""

import os
import sys
from pathlib import Path

from jupyter_pty.errors import PtyError

if sys.platform == "win32":
    from jupyter_pty.system.windows import account as _account
    from jupyter_pty.system.windows import peers as _native
else:
    from jupyter_pty.system.posix import account as _account
    from jupyter_pty.system.posix import peers as _native

connect = _native.connect
listen = _native.listen
"""Take over a path. The caller holds the lock that says that no one else is listening."""
peer_pid = _native.peer_pid
RESET_MEANS_UNREAD = _native.RESET_MEANS_UNREAD
"""Whether a connection is reset only by a peer that had not read all that was sent."""
is_own = _account.is_own
close_to_others = _account.close_to_others


def check_contents(folder: Path) -> None:
    """Closing a folder does not undo what others put there while it was open."""
    for name in os.listdir(folder):
        try:
            is_trusted = _account.is_trusted(folder / name)
        except FileNotFoundError:
            continue
        if not is_trusted:
            raise PtyError(
                "forbidden",
                f"{folder / name} belongs to another user. Set JUPYTER_PTY_DIR to a folder in "
                "which only you can write.",
            )
