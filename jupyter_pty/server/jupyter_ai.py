"""Jupyter AI hands each of its agents a list of MCP servers. We add ourselves to its default.

The entry is for stdio, which every agent takes and which needs no token.
"""

import os
from typing import TYPE_CHECKING

from traitlets.config.loader import LazyConfigValue

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import configs
from jupyter_pty.state.paths import chosen_folder

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


def offer_tools(server: "ServerApp") -> None:
    for app in server.extension_manager.extension_apps.get("jupyter_ai_persona_manager", ()):
        servers = app.config.PersonaManager.builtin_mcp_servers
        if not isinstance(servers, LazyConfigValue):
            continue  # The user has given the whole list.
        try:
            servers.append(_entry())
        except PtyError as error:
            server.log.warning("jupyter-pty has no tools for Jupyter AI: %s", error)


def _entry() -> dict[str, object]:
    # No token is among these: some agents put the entry on a command line.
    variables = {"JUPYTER_PTY_DIR": chosen_folder(), "SSH_AUTH_SOCK": os.getenv("SSH_AUTH_SOCK")}
    return {
        "name": configs.NAME,
        "command": configs.script(),
        "args": ["mcp"],
        "env": [{"name": name, "value": str(value)} for name, value in variables.items() if value],
    }
