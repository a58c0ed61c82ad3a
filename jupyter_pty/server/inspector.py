"""The inspector's stream, relayed from the host, which alone has the endpoint's key."""

from typing import TYPE_CHECKING, Any

from jupyter_pty.client import AsyncClient
from jupyter_pty.ops.operation import Effect
from jupyter_pty.ops.table import ASK
from jupyter_pty.server.stream import RelayHandler

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection


class AnswerHandler(RelayHandler):
    async def effect(self) -> Effect:
        return ASK.effect

    async def connect(self, **path: str | None) -> "ClientConnection":
        from jupyter_pty.client.streams.opening import open_answer_async

        return await open_answer_async(self.client, self._caller, self._pass_on)


def routes(client: AsyncClient) -> list[tuple[str, type, dict[str, Any]]]:
    """Each is a route below `pty/api`, as in the table of operations, with its handler."""
    return [("/inspector/stream", AnswerHandler, {"client": client})]
