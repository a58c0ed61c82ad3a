"""`python -m jupyter_pty.keeper FOLDER`, as the host runs it."""

import os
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
    from jupyter_pty.keeper.keeper import Keeper

    # terminado builds on our environment, and a terminal must have only its creator's.
    os.environ.clear()
    Keeper(listener, folder).run()


main()
