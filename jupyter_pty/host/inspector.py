"""Questions to the user's own language model."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host


class Inspector:
    def __init__(self, host: "Host") -> None:
        self._host = host

    def routes(self) -> list[Any]:
        """Its own addresses on the host's socket."""
        return []
