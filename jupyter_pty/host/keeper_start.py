"""Starting the keeper. This runs before the host's slow imports, so it has none."""

import subprocess
import sys
import threading

from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder


def start_keeper(folder: StateFolder) -> None:
    """Start one unless one is listening, and do not wait for it."""
    try:
        paths.connect(folder.keeper_socket).close()
    except OSError:
        argv = [sys.executable, "-m", "jupyter_pty.keeper", str(folder.root)]
        go_between = subprocess.Popen(argv, stdout=subprocess.DEVNULL)
        threading.Thread(target=go_between.wait, daemon=True).start()
