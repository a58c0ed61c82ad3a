"""The websockets, relayed to the host's. `docs/reference/streams.md` has their protocols.

Neither side is read while the other has yet to take what it was sent, so a slow one holds the
other back and nothing piles up in the server.
"""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from jupyter_server.base.websocket import WebSocketMixin
from tornado.websocket import WebSocketClosedError, WebSocketHandler
from websockets.exceptions import ConnectionClosed

from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Effect
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.guard import GuardedHandler

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

_ALL_SENT = 1000
_HOST_WENT_AWAY = 1011
"""Not 1000 or 1001, after which a page would not connect again."""

_SHORT = 256
_TRUE = ("true", "t", "yes", "y", "on", "1")


class RelayHandler(WebSocketMixin, WebSocketHandler, GuardedHandler):
    max_message_size = 16 * 2**20
    _host: "ClientConnection | None" = None
    _closing: "asyncio.Task[None] | None" = None
    _written: "asyncio.Future[None] | None" = None

    async def effect(self) -> Effect:
        raise NotImplementedError

    async def connect(self, **path: str | None) -> "ClientConnection":
        raise NotImplementedError

    async def get(self, **path: str | None) -> None:
        self._options = {name: values[-1] for name, values in self.query().items()}
        await self.authorize(await self.effect())
        if self.request.headers.get("Upgrade", "").lower() != "websocket":
            raise PtyError("invalid", "This route is a websocket. Connect with a websocket client.")
        # The host believes these two, so they come from the login and never from the query.
        claimed = self._options.pop("source", None)
        self._options.pop("client", None)
        is_page = claimed == "person" and "X-Pty-Source" not in self.request.headers
        self._caller = caller_of(self, "person" if is_page else None)
        await super().get(**path)

    async def open(self, **path: str | None) -> None:
        from websockets.asyncio.server import broadcast

        self._send_at_once = broadcast  # `send` would need a task.
        super().open()
        self.set_nodelay(True)
        try:
            self._host = await self.connect(**path)
        except PtyError as error:
            with contextlib.suppress(WebSocketClosedError):
                await self.write_message({"type": "error", **error.to_json()})
            self.close(_HOST_WENT_AWAY)
            return
        self._closing = asyncio.create_task(self._close_after(self._host))
        if self.ws_connection is None:  # The page has left meanwhile.
            self.on_close()

    def on_message(self, message: str | bytes) -> Awaitable[None] | None:
        if (host := self._host) is None:
            return None
        is_quick = len(message) <= _SHORT and not host.transport.get_write_buffer_size()
        if is_quick:
            self._send_at_once([host], message)
        if isinstance(message, bytes):
            self.update_api_activity()  # Typing keeps an idle server from shutting down.
        return None if is_quick else self._send(host, message)

    async def _send(self, host: "ClientConnection", message: str | bytes) -> None:
        with contextlib.suppress(ConnectionClosed):
            await host.send(message)

    def on_close(self) -> None:
        if self._host is not None:
            # Input that is still on its way is written first.
            self._host.transport.close()

    def _pass_on(self, frame: bytes) -> "asyncio.Future[None] | None":
        """It is framed already, and `write_message` would start a task for each key's echo."""
        page = self.ws_connection
        if page is None or page.is_closing() or page.stream is None:
            return None
        self._written = page.stream.write(frame)
        return self._written if page.stream.writing() else None

    async def _close_after(self, host: "ClientConnection") -> None:
        await host.wait_closed()
        if self._written is not None:
            await asyncio.wait([self._written])
        self.close(_ALL_SENT if host.close_code == _ALL_SENT else _HOST_WENT_AWAY)


class StreamHandler(RelayHandler):
    _is_downgraded = False

    async def effect(self) -> Effect:
        # A page is not told why a handshake failed, so it cannot fall back by itself.
        if self._options.get("read_only") == "auto":
            self._is_downgraded = not await self.may("execute")
            self._options["read_only"] = "true" if self._is_downgraded else "false"
        return "read" if self._options.get("read_only", "").lower() in _TRUE else "execute"

    async def connect(self, **path: str | None) -> "ClientConnection":
        from jupyter_pty.client.streams.opening import open_stream_async

        if self._is_downgraded:
            with contextlib.suppress(WebSocketClosedError):
                await self.write_message({"type": "read_only"})
        return await open_stream_async(
            self.client, path["terminal"], self._options, self._caller, self._pass_on
        )


class FeedHandler(RelayHandler):
    async def effect(self) -> Effect:
        return "read"

    async def connect(self, **path: str | None) -> "ClientConnection":
        from jupyter_pty.client.streams.opening import open_feed

        passive = self._options.get("passive", "").lower() in _TRUE
        return await open_feed(self.client, self._caller, self._pass_on, passive=passive)
