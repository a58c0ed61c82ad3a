"""The streams of the transfer."""

from typing import Any

from jupyter_pty.client import AsyncClient


def routes(client: AsyncClient) -> list[tuple[str, type, dict[str, Any]]]:
    """Each is a route below `pty/api`, as in the table of operations, with its handler."""
    return []
