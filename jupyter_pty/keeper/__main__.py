"""`python -m jupyter_pty.keeper FOLDER`, as the host runs it."""

import sys
from pathlib import Path

from jupyter_pty.state import paths
from jupyter_pty.system import daemons


def main() -> None:
    daemons.detach()
    folder = paths.StateFolder(Path(sys.argv[1]))
    if not daemons.try_lock(folder.keeper_lock):
        return
    # Listening comes before the slow imports, so that the host can connect and carry on.
    listener = paths.listen(folder.keeper_socket)
    if sys.platform == "win32":
        from jupyter_pty.keeper.windows.keeper import WindowsKeeper as Keeper
    else:
        from jupyter_pty.keeper.posix import PosixKeeper as Keeper

    Keeper(listener, folder).run()


main()
