"""Starting the keeper. This runs before the host's slow imports, so it has none."""

import contextlib
import sys
import threading

from jupyter_pty.keeper import released
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons


def start_keeper(folder: StateFolder) -> None:
    """Start one unless one is listening, and do not wait for it."""
    with contextlib.suppress(OSError), paths.connect(folder.keeper_socket) as connection:
        if not released.make_way(folder, connection):
            return
    argv = [sys.executable, "-m", "jupyter_pty.keeper", str(folder.root)]
    go_between = daemons.spawn(argv)
    threading.Thread(target=go_between.wait, daemon=True).start()
