"""The extension itself. It owns no terminal, so starting and stopping it touches none."""

import os
from typing import TYPE_CHECKING

from jupyter_server.extension.application import ExtensionApp
from jupyter_server.utils import url_path_join

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


class PtyApp(ExtensionApp):
    name = "jupyter_pty"

    def initialize_settings(self) -> None:
        page_config = self.settings.setdefault("page_config_data", {})
        page_config["ptyEnabled"] = not self._why_off()
        if self.serverapp is not None:
            page_config["ptyRoot"] = os.path.abspath(self.serverapp.root_dir)

    def initialize_handlers(self) -> None:
        if reason := self._why_off():
            self.log.info("jupyter-pty is off: %s.", reason)
            return
        from jupyter_pty.client import AsyncClient
        from jupyter_pty.server.routes import routes

        self.handlers.extend(routes(AsyncClient()))

    async def _start_jupyter_server_extension(self, serverapp: "ServerApp") -> None:
        if not self._why_off():
            address = url_path_join(serverapp.connection_url, "pty/mcp")
            self.log.info("jupyter-pty serves MCP at %s", address)

    def _why_off(self) -> str | None:
        if os.name != "posix":
            return "it does not run on Windows yet, except in WSL"
        if self.serverapp is None or not self.serverapp.terminals_enabled:
            return "ServerApp.terminals_enabled is false"
        return None
