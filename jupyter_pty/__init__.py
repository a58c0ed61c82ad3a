"""Persistent, searchable terminals for Jupyter.

The host, the keeper and the CLI all import this module, so each name loads only when it is used.
"""

from typing import TYPE_CHECKING, Any

from jupyter_pty.errors import PtyError
from jupyter_pty.version import __version__

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from jupyter_pty.client import AsyncClient, Client
    from jupyter_pty.notebook.checkpoints_widget import CheckpointsWidget
    from jupyter_pty.notebook.replay_widget import ReplayWidget
    from jupyter_pty.notebook.terminal_widget import TerminalWidget

__all__ = [
    "AsyncClient",
    "CheckpointsWidget",
    "Client",
    "PtyError",
    "ReplayWidget",
    "TerminalWidget",
    "__version__",
]


def __getattr__(name: str) -> Any:
    if name in ("AsyncClient", "Client"):
        from jupyter_pty import client

        return getattr(client, name)
    if name == "TerminalWidget":
        from jupyter_pty.notebook.terminal_widget import TerminalWidget

        return TerminalWidget
    if name == "CheckpointsWidget":
        from jupyter_pty.notebook.checkpoints_widget import CheckpointsWidget

        return CheckpointsWidget
    if name == "ReplayWidget":
        from jupyter_pty.notebook.replay_widget import ReplayWidget

        return ReplayWidget
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _jupyter_server_extension_points() -> list[dict[str, Any]]:
    from jupyter_pty.server.app import PtyApp

    return [{"module": "jupyter_pty.server.app", "app": PtyApp}]


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyter-pty"}]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """Called by `%load_ext jupyter_pty`."""
    from jupyter_pty.notebook.magics import register

    register(shell)
