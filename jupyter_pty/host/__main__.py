"""`python -m jupyter_pty.host FOLDER`, as a client or the keeper runs it.

It writes one line to its starter: `ready` once a host is listening, or an error as JSON.
"""

import contextlib
import json
import os
import sys
import time
import traceback
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.host.daemon.reclaiming import wait_for_earlier_host
from jupyter_pty.host.link.keeper_start import start_keeper
from jupyter_pty.keeper.portable import scope
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import daemons, memory
from jupyter_pty.system.loading import import_deep, loading, with_default

_TIMEOUT = 30.0


def main() -> None:
    daemons.detach()
    memory.use_one_heap()
    folder = StateFolder(Path(sys.argv[1]))
    try:
        if _become_the_host(folder):
            _serve(folder)
        else:
            _tell_starter("ready")
    except PtyError as error:
        print(f"The host cannot start: {error}", file=sys.stderr)
        _tell_starter(json.dumps(error.to_json()))
    except Exception:
        traceback.print_exc()
    # All is saved by now, and a thread that is stuck must not keep the lock.
    os._exit(0)


def _serve(folder: StateFolder) -> None:
    scope.enter_own_scope()  # The keeper and the jobs inherit it.
    # Looking for pydantic's plugins is slow, and they would be shown what is typed.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    with loading():
        # numpy would start a thread for each core, which we never use.
        with with_default("OPENBLAS_NUM_THREADS", "1"):
            import_deep("numpy")
        # It loads while we do, on the core with which our starter is done by now.
        start_keeper(folder)
        lifecycle = import_deep("jupyter_pty.host.daemon.lifecycle")
    lifecycle.serve(folder, on_ready=lambda: _tell_starter("ready"))


def _become_the_host(folder: StateFolder) -> bool:
    """False if another host answers. One that holds the lock silently is starting or exiting."""
    wait_for_earlier_host(folder)
    give_up = time.monotonic() + _TIMEOUT
    while not daemons.try_lock(folder.host_lock):
        with contextlib.suppress(OSError):
            paths.connect(folder.host_socket).close()
            return False
        if time.monotonic() > give_up:
            raise PtyError(
                "unavailable",
                f"A host that does not answer holds {folder.host_lock}. If it is on another "
                "machine that shares this folder, set JUPYTER_PTY_DIR to a folder for this one.",
            )
        time.sleep(0.02)
    return True


def _tell_starter(line: str) -> None:
    with contextlib.suppress(OSError):
        os.write(1, f"\n{line}\n".encode())
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)  # That was the start lock.
    os.dup2(nothing, 1)


main()
