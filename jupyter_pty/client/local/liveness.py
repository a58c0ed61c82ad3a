"""Telling a host that is busy with a call from one that is stopped or hung."""

import contextlib
import socket
import sys
import time
from pathlib import Path

from jupyter_pty.client.local import wire
from jupyter_pty.errors import PtyError
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import peers

CHECK_EVERY = 1.0
ANSWER_TIMEOUT = 30.0
_KILL = "taskkill /f /pid" if sys.platform == "win32" else "kill -9"
_BRIEF_STOP = 1.0
"""A profiler, or a scheduler that suspends us too, stops the host for no longer than this."""


class Liveness:
    """Watches over one request. `check` is called after each second of silence, and may block."""

    def __init__(self, folder: StateFolder, connection: socket.socket, wait: float) -> None:
        """`wait` is how long the request asks the host to wait."""
        self._folder, self._connection = folder, connection
        self.began = time.monotonic()
        self._due = self.began + wait

    def check(self) -> None:
        check_not_stopped(self._connection)
        if time.monotonic() >= self._due and self._ignores_a_second_request():
            pid = peers.peer_pid(self._connection)
            raise PtyError(
                "unavailable",
                f"The host (process {pid}) does not answer, and may or may not have acted on this "
                f"call. Check the disk of {self._folder.root}. After `{_KILL} {pid}` a new host "
                "takes the jobs over.",
            )

    def _ignores_a_second_request(self) -> bool:
        try:
            with paths.connect(self._folder.host_socket) as probe:
                probe.settimeout(ANSWER_TIMEOUT)
                # There is no such operation, but a refusal shows that the host is alive.
                probe.sendall(wire.encode_request("/operations/ping", {}))
                probe.recv(1)
        except OSError as error:
            return isinstance(error, TimeoutError)
        return False


def check_not_stopped(connection: socket.socket) -> None:
    if sys.platform == "win32":
        return  # Only a debugger stops a process there, and asking takes a list of them all.
    pid, give_up = peers.peer_pid(connection), time.monotonic() + _BRIEF_STOP
    while pid and _is_stopped(pid):
        if time.monotonic() > give_up:
            raise PtyError(
                "unavailable",
                f"The host (process {pid}) is stopped, as by SIGSTOP or a debugger, and jobs wait "
                f"for it. `jupyter pty host restart` or `kill -CONT {pid}` gets it going again.",
            )
        time.sleep(0.05)


def continue_if_stopped(connection: socket.socket) -> None:
    if (pid := peers.peer_pid(connection)) and _is_stopped(pid):
        import psutil

        with contextlib.suppress(psutil.Error):
            psutil.Process(pid).resume()


def _is_stopped(pid: int) -> bool:
    if sys.platform == "linux":  # Importing psutil would slow every start of the CLI.
        with contextlib.suppress(OSError):
            return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2][:1] in (b"T", b"t")
        return False
    import psutil

    with contextlib.suppress(psutil.Error):
        return bool(psutil.Process(pid).status() == psutil.STATUS_STOPPED)
    return False
