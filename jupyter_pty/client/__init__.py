"""Clients of the local host, or of a Jupyter server's."""

from jupyter_pty.client.clients import AsyncClient, Client

__all__ = ["AsyncClient", "Client"]
