"""Clients of the local host, or of a Jupyter server's."""

from typing import TYPE_CHECKING, Any

from jupyter_pty.client.clients import AsyncClient, Client

if TYPE_CHECKING:
    from jupyter_pty.client.streams.async_handle import AsyncTerminalHandle
    from jupyter_pty.client.streams.handle import TerminalHandle

__all__ = ["AsyncClient", "AsyncTerminalHandle", "Client", "TerminalHandle"]


def __getattr__(name: str) -> Any:
    """The handles bring in asyncio and websockets, which a single call can do without."""
    if name == "TerminalHandle":
        from jupyter_pty.client.streams.handle import TerminalHandle

        return TerminalHandle
    if name == "AsyncTerminalHandle":
        from jupyter_pty.client.streams.async_handle import AsyncTerminalHandle

        return AsyncTerminalHandle
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
