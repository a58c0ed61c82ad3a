"""Keeping history within its bounds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host


class Storage:
    def __init__(self, host: "Host") -> None:
        self._host = host

    async def keep_house(self) -> None:
        """Called every second."""
