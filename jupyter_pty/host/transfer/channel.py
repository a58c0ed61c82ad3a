"""The connection on which the call at hand carries its file."""

from contextvars import ContextVar
from typing import Protocol

from jupyter_pty import models
from jupyter_pty.errors import PtyError


class Channel(Protocol):
    def announce(self, exported: models.Exported) -> None:
        """Describe the file that follows."""

    async def send(self, data: bytes) -> None:
        """Returns once the client has room for more."""

    async def receive(self) -> bytes:
        """The next piece of the client's file, or nothing at its end."""


CURRENT: ContextVar[Channel] = ContextVar("channel")


def current() -> Channel:
    if (channel := CURRENT.get(None)) is None:
        raise PtyError("invalid", "This call carries a file, so it must go to /transfer.")
    return channel
