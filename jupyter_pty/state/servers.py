"""The Jupyter servers that show this state folder's terminals, so that links can name one."""

import contextlib
import json
import os
import sys
from pathlib import Path

from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system.files import PRIVATE_FOLDER, open_private


def announce(folder: StateFolder, url: str, root: str) -> Path:
    """Note that this process serves at `url`. The server removes the note when it stops."""
    folder.make_private()
    folder.servers.mkdir(mode=PRIVATE_FOLDER, exist_ok=True)
    note = folder.servers / f"{os.getpid()}.json"
    with open(open_private(note, os.O_WRONLY | os.O_TRUNC), "w") as file:
        json.dump({"url": url, "root": root}, file)
    return note


def best_url(folder: StateFolder, cwd: str) -> str | None:
    """A running server's address: one whose root holds `cwd` if there is one, and the newest."""
    found = []
    for note in folder.servers.glob("*.json"):
        with contextlib.suppress(OSError, ValueError):
            if not _runs(int(note.stem)):
                note.unlink()
                continue
            server = json.loads(note.read_text())
            holds = Path(cwd).is_relative_to(server["root"])
            found.append((holds, note.stat().st_mtime, str(server["url"])))
    return max(found)[2] if found else None


def _runs(pid: int) -> bool:
    if sys.platform == "win32":  # Where signal 0 is Ctrl-C.
        import psutil

        return psutil.pid_exists(pid)
    try:
        os.kill(pid, 0)
    except OSError:  # Another user's process is not our server either.
        return False
    return True
