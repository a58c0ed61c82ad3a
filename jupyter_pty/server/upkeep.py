"""What the server does from its start to its stop without being asked."""

import asyncio
import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from jupyter_pty.errors import PtyError
from jupyter_pty.server.activity import Activity
from jupyter_pty.server.jupyter_ai import offer_tools
from jupyter_pty.server.notebooks import NotebookMoves
from jupyter_pty.server.passive import passive_client
from jupyter_pty.server.stock.culling import cull_forever
from jupyter_pty.server.stock.terminals import StockTerminals
from jupyter_pty.state import servers
from jupyter_pty.state.paths import StateFolder

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


def public_url(server: "ServerApp") -> str:
    """Behind JupyterHub, the server's own address is one that only the Hub's proxy can reach."""
    return os.environ.get("JUPYTERHUB_PUBLIC_URL") or server.connection_url


class Upkeep:
    def __init__(self, server: "ServerApp", stock: StockTerminals | None) -> None:
        self._server, self._stock = server, stock
        self.activity = Activity(passive_client(), server.web_app.settings)
        self._tasks: list[asyncio.Task[None]] = []
        self._note: Path | None = None

    def start(self) -> None:
        self._announce()
        offer_tools(self._server)
        NotebookMoves(self._server).follow()
        chores = [self.activity.follow_host(), self.activity.keep_time()]
        if self._stock is not None:
            self._stock.keep_names_apart()
            chores.append(cull_forever(self._stock))
        self._tasks = [asyncio.create_task(chore) for chore in chores]

    async def stop(self) -> None:
        """This must not raise: Jupyter would never finish its shutdown."""
        if self._note is not None:
            with contextlib.suppress(OSError):
                self._note.unlink()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _announce(self) -> None:
        server = self._server
        try:
            self._note = servers.announce(
                StateFolder.current(), public_url(server), os.path.abspath(server.root_dir)
            )
        except (OSError, PtyError) as error:
            server.log.warning("jupyter-pty cannot link to this server: %s", error)
