"""Agents' tokens, stored hashed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host


class Tokens:
    def __init__(self, host: "Host") -> None:
        self._host = host
