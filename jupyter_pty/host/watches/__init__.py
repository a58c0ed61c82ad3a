"""Watches: patterns that are matched against lines as they appear."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host


class Watches:
    def __init__(self, host: "Host") -> None:
        self._host = host
