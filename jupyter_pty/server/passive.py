"""A client for what the server does unasked, which must never start a host."""

import asyncio
import socket
import time

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.client.local import launcher
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.errors import PtyError
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder

_RESTART_TIME = 20.0
"""Seconds. The keeper waits 15 for a restarting host before it starts one itself."""
_PAUSE = 0.1


class NothingRuns(PtyError):
    """There is neither a host nor a keeper, and so no live terminal."""


def passive_client() -> AsyncClient:
    client = AsyncClient(caller=Caller(source="person", terminal="", cwd="/"))
    client.host = _FoundHost(StateFolder.current())
    return client


class _FoundHost(LocalHost):
    async def connect_async(self) -> socket.socket:
        """If a keeper runs, its host is restarting: wait for that."""
        deadline = time.monotonic() + _RESTART_TIME
        while (connection := await asyncio.to_thread(self._try_connect)) is None:
            if time.monotonic() > deadline:
                raise PtyError(
                    "unavailable", f"The host has not come back. Its log is {self.folder.log}."
                )
            await asyncio.sleep(_PAUSE)
        return connection

    def _try_connect(self) -> socket.socket | None:
        if connection := launcher.try_connect(self.folder):
            return connection
        try:
            paths.connect(self.folder.keeper_socket).close()
        except OSError:
            raise NothingRuns("unavailable", "No host is running.") from None
        return None
