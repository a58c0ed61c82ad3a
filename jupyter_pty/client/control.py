"""Looking at, restarting and stopping the local host."""

import contextlib
import socket
from typing import Any

from jupyter_pty.client.clients import Client
from jupyter_pty.client.local import launcher, liveness, wire
from jupyter_pty.client.local.host import exchange
from jupyter_pty.models import Health
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system import peers


def host_status() -> Health | None:
    """The host's health, or None if it is not running. This starts nothing."""
    connection = launcher.try_connect(StateFolder.current())
    if connection is None:
        return None
    connection.close()
    with Client() as client:
        return client.health_report()


def restart_host() -> Health:
    """Replace the host with one from this environment. Jobs run on and no output is lost."""
    folder = StateFolder.current()
    if connection := launcher.try_connect(folder):
        _ask_to_exit(folder, connection, "/restart", {})
    with Client() as client:
        return client.health_report()


def stop_host(*, force: bool = False) -> bool:
    """End every terminal, the host and the keeper. Whether they were running.

    It refuses with `busy` while a command runs, unless forced.
    """
    folder = StateFolder.current()
    connection = launcher.try_connect(folder)
    if connection is None:
        try:
            # A keeper with no host still holds jobs, and only a host can end them in order.
            paths.connect(folder.keeper_socket).close()
        except OSError:
            return False
        connection = launcher.connect(folder)
    _ask_to_exit(folder, connection, "/stop", {"force": force})
    return True


def _ask_to_exit(
    folder: StateFolder, connection: socket.socket, path: str, payload: dict[str, Any]
) -> None:
    with connection:
        liveness.continue_if_stopped(connection)
        watch = liveness.Liveness(folder, connection, wait=0)
        try:
            wire.decode_reply(*exchange(connection, wire.encode_request(path, payload), watch))
        except ConnectionResetError:
            if peers.RESET_MEANS_UNREAD:
                raise
            return  # Its exit has overtaken its reply.
        connection.settimeout(None)
        # The host leaves this connection open until its process ends.
        with contextlib.suppress(ConnectionError):
            connection.recv(1)
