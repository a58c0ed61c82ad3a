"""Terminals on their way to and from files."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host


class Transfer:
    def __init__(self, host: "Host") -> None:
        self._host = host

    def routes(self) -> list[Any]:
        """Its own addresses on the host's socket."""
        return []
