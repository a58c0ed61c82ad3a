"""`/terminals/websocket/NAME`: terminado's messages on one side, the host's stream on the other."""

import asyncio
import contextlib
import json
from typing import ClassVar

from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import ws_authenticated
from jupyter_server.base.websocket import WebSocketMixin
from tornado.ioloop import IOLoop
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from jupyter_pty.server.stock.link import Link
from jupyter_pty.server.stock.painting import Size
from jupyter_pty.server.stock.rest import StockHandler

_LARGEST_SIDE = 1000
_TYPING_TIMEOUT = 30.0
_TRY_AGAIN = 1011
"""Not 1000 or 1001, after which JupyterLab would not connect again."""


class TerminalSocket(WebSocketMixin, StockHandler, WebSocketHandler):
    _relay: "asyncio.Task[None] | None" = None
    _size: Size | None = None
    _connected: ClassVar[set["TerminalSocket"]] = set()

    @ws_authenticated
    async def get(self, name: str) -> None:
        verdict = self.authorizer.is_authorized(self, self.current_user, "execute", "terminals")
        if not await ensure_async(verdict):
            raise HTTPError(403)
        self._terminal = await self.find(name)
        await super().get(name)

    def open(self, *args: str, **kwargs: str) -> None:
        super().open(*args, **kwargs)
        self.set_nodelay(True)
        self._link = Link(self.stock.client, self._terminal.id, self._show)
        self._connected.add(self)
        self._relay = asyncio.create_task(self._relay_output())

    async def on_message(self, message: str | bytes) -> None:
        self.stock.touch(self._terminal)
        try:
            command = json.loads(message)
        except ValueError:
            command = None
        match command:
            case ["stdin", str(text), *_]:
                # Half a surrogate pair is valid in JSON, but not in UTF-8.
                await self._link.type(text.encode(errors="replace"))
            case ["set_size", int(rows), int(cols), *_] if rows > 0 and cols > 0:
                self._size = Size(min(max(cols, 2), _LARGEST_SIDE), min(rows, _LARGEST_SIDE))
                await self._fit_smallest()

    def on_close(self) -> None:
        if self._relay is not None:
            IOLoop.current().add_callback(self._end_relay, self._relay)
            self._connected.discard(self)
            IOLoop.current().add_callback(self._fit_smallest)

    async def _end_relay(self, relay: "asyncio.Task[None]") -> None:
        """A script may type and leave at once, and its keys must still arrive."""
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._link.finish_typing(), _TYPING_TIMEOUT)
        finally:
            relay.cancel()

    async def _fit_smallest(self) -> None:
        peers = [each for each in self._connected if each._terminal.id == self._terminal.id]
        sizes = {each._link: each._size for each in peers if each._size is not None}
        for link, window in sizes.items():
            cols, rows = map(min, zip(*sizes.values(), strict=True))
            await link.resize(Size(cols, rows), window)

    async def _relay_output(self) -> None:
        try:
            with contextlib.suppress(WebSocketClosedError):
                await self._send("setup", {})
                await self._link.run()
                await self._send("disconnect", 1)
                self.close()
        except Exception:
            self.log.exception("jupyter-pty lost the stream of %r", self._terminal.name)
            self.close(_TRY_AGAIN)

    async def _show(self, text: str) -> None:
        with contextlib.suppress(WebSocketClosedError):
            await self._send("stdout", text)

    async def _send(self, kind: str, content: object) -> None:
        self.stock.touch(self._terminal)
        await self.write_message(json.dumps([kind, content]))
