"""The extension itself. It owns no terminal, so starting and stopping it touches none."""

import asyncio
import os
from typing import TYPE_CHECKING, cast

from jupyter_server.extension.application import ExtensionApp
from jupyter_server.utils import url_path_join

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

    from jupyter_pty.server.upkeep import Upkeep


class PtyApp(ExtensionApp):
    name = "jupyter_pty"
    _upkeep: "Upkeep | None" = None

    def initialize_settings(self) -> None:
        page_config = self.settings.setdefault("page_config_data", {})
        page_config["ptyEnabled"] = self._is_on
        if self.serverapp is not None:
            page_config["ptyRoot"] = os.path.abspath(self.serverapp.root_dir)
            page_config["ptyRealRoot"] = os.path.realpath(self.serverapp.root_dir)
            page_config["ptyHome"] = os.path.expanduser("~")

    def initialize_handlers(self) -> None:
        if not self._is_on:
            self.log.info("jupyter-pty is off: ServerApp.terminals_enabled is false.")
            return
        from jupyter_pty.client import AsyncClient
        from jupyter_pty.server.routes import routes
        from jupyter_pty.server.stock.takeover import take_over
        from jupyter_pty.server.upkeep import Upkeep

        self.handlers.extend(routes(AsyncClient()))
        server = cast("ServerApp", self.serverapp)
        self._upkeep = Upkeep(server, take_over(server))

    async def _start_jupyter_server_extension(self, serverapp: "ServerApp") -> None:
        if self._upkeep is not None:
            from jupyter_pty.server.upkeep import public_url

            self._upkeep.start()
            address = url_path_join(public_url(serverapp), "pty/mcp")
            self.log.info("jupyter-pty serves MCP at %s", address)

    def current_activity(self) -> list[str]:
        return sorted(self._upkeep.activity.busy) if self._upkeep else []

    async def stop_extension(self) -> None:
        if self._upkeep is not None:
            await self._upkeep.stop()
        # The MCP SDK's event streams leave a task that waits for uvicorn to exit, which here it
        # never does. Left pending, it would print a warning as the server exits.
        for task in asyncio.all_tasks():
            if getattr(task.get_coro(), "__qualname__", None) == "_shutdown_watcher":
                task.cancel()

    @property
    def _is_on(self) -> bool:
        return self.serverapp is not None and bool(self.serverapp.terminals_enabled)
