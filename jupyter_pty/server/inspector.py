"""The inspector's stream, relayed from the host, which alone has the endpoint's key."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from jupyter_pty.client import AsyncClient
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Effect
from jupyter_pty.ops.table import ASK
from jupyter_pty.server.stream import RelayHandler

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection


class AnswerHandler(RelayHandler):
    async def effect(self) -> Effect:
        return ASK.effect

    async def connect(self, **path: str | None) -> "ClientConnection":
        from websockets.asyncio.client import connect
        from websockets.exceptions import WebSocketException

        assert isinstance(self.client.host, LocalHost)
        query = urlencode({"source": self._caller.source, "terminal": self._caller.terminal})
        try:
            return await connect(
                uri=f"ws://pty/inspector?{query}",
                sock=await self.client.host.connect_async(),
                proxy=None,
                max_size=None,
                ping_interval=None,
            )
        except (OSError, WebSocketException) as error:
            raise PtyError("unavailable", f"The host cannot be reached: {error}.") from error


def routes(client: AsyncClient) -> list[tuple[str, type, dict[str, Any]]]:
    """Each is a route below `pty/api`, as in the table of operations, with its handler."""
    return [("/inspector/stream", AnswerHandler, {"client": client})]
