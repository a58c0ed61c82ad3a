"""One client's view of a terminal: a picture of the screen, then every byte that follows it.

The bytes come from the recording, not from a viewer's stream, since scripts read this socket too:
they count on every line, and on hearing of the end only after the last one.
"""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from jupyter_pty.client import AsyncClient
from jupyter_pty.client.streams.opening import open_stream_async
from jupyter_pty.errors import PtyError
from jupyter_pty.server.passive import NothingRuns
from jupyter_pty.server.stock.painting import Size, take_picture
from jupyter_pty.term.queries import QueryFilter

_MOST_BEHIND = 16 * 2**20
"""Beyond this a client is skipped ahead, so that Ctrl-C during a flood shows its effect."""
_LEAD_IN = 4096
"""Bytes read again before a picture's offset, which may lie inside a character or a sequence."""
_PAUSE = 0.2


class Link:
    def __init__(
        self, client: AsyncClient, terminal: str, show: Callable[[str], Awaitable[None]]
    ) -> None:
        self._client, self._terminal, self._show = client, terminal, show
        self._stream: ClientConnection | None = None
        self._settled = asyncio.Event()
        """Set while there is a stream, and once there will be no other."""
        self._offset = 0
        """How much of the recording the client has been shown."""
        self._size: Size | None = None
        self._window: Size | None = None
        self._painted: tuple[Size, int] | None = None
        """The size of the last picture, and the number of rows that it was drawn for."""
        self._has_typed = self._is_over = False
        self._typing = asyncio.Lock()

    async def run(self) -> None:
        """Until the terminal ends. A host that goes away is waited for."""
        try:
            while not await self._follow_once():
                pass
        finally:
            self._is_over = True
            self._settled.set()

    async def type(self, data: bytes) -> None:
        async with self._typing:
            await self._type(data)

    async def finish_typing(self) -> None:
        """The host answers a ping only after the keys that came before it."""
        async with self._typing:
            if self._has_typed and self._stream is not None:
                with contextlib.suppress(ConnectionClosed):
                    await (await self._stream.ping())

    async def _type(self, data: bytes) -> None:
        """Keys wait while there is no stream."""
        while not self._is_over:
            await self._settled.wait()
            if (stream := self._stream) is None:
                continue
            self._has_typed = True
            with contextlib.suppress(ConnectionClosed):
                await stream.send(data)
                return
            if stream is self._stream:
                self._drop_stream()

    async def resize(self, size: Size, window: Size) -> None:
        """`window` is the client's own size, which is larger if it shares the terminal."""
        self._size, self._window = size, window
        if self._stream is not None and self._is_misdrawn():
            self._drop_stream()
        await self._send_size()

    async def _send_size(self) -> None:
        if self._stream is not None and self._size is not None:
            # Without the claim, a tab that has just left might still own the size.
            message = {"type": "resize", **self._size._asdict(), "claim": self._has_typed}
            with contextlib.suppress(ConnectionClosed):  # A new stream is sent the size again.
                await self._stream.send(json.dumps(message))

    def _is_misdrawn(self) -> bool:
        """A tab finds its size only after it has connected, and so after its first picture."""
        if self._has_typed or self._size is None or self._window is None:
            return False
        return self._painted != (self._size, self._window.rows)

    def _drop_stream(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            self._settled.clear()
            stream.transport.close()

    async def _follow_once(self) -> bool:
        """Whether the terminal has ended."""
        try:
            await self._paint()
            return await self._follow()
        except ConnectionClosed:
            return False
        except PtyError as error:
            if isinstance(error, NothingRuns) or error.code != "unavailable":
                return True
            await asyncio.sleep(_PAUSE)
            return False
        finally:
            self._drop_stream()

    async def _paint(self) -> None:
        size, window = self._size, self._window
        if size is not None and self._is_misdrawn():
            with contextlib.suppress(PtyError):  # If it has ended, there is still output to show.
                await self._client.resize_terminal(self._terminal, cols=size.cols, rows=size.rows)
        picture = await take_picture(self._client, self._terminal)
        if picture is not None:
            self._offset = picture.offset
            await self._show(picture.painted_in(window))
        if size is not None and window is not None:
            self._painted = size, window.rows
        elif picture is not None:
            self._painted = picture.size, picture.size.rows

    async def _follow(self) -> bool:
        position = max(0, self._offset - _LEAD_IN)
        self._stream = stream = await open_stream_async(
            self._client, self._terminal, {"offset": position}
        )
        if self._is_misdrawn():
            return False
        await self._send_size()
        if stream is self._stream:
            self._settled.set()
        return await self._show_output(stream, position)

    async def _show_output(self, stream: ClientConnection, position: int) -> bool:
        queries = QueryFilter()
        while stream is self._stream:
            frame = await stream.recv()
            if isinstance(frame, bytes):
                seen = max(0, self._offset - position)
                position += len(frame)
                self._offset = max(self._offset, position)
                queries.feed(frame[:seen])
                if text := queries.feed(frame[seen:]).decode():
                    await self._show(text)
                continue
            match json.loads(frame):
                # An offset is refused only if a crash cut short the recording of an ended terminal.
                case {"type": "end"} | {"type": "error", "code": "invalid" | "not_found"}:
                    return True
                case {"type": "skip", "offset": offset}:
                    position = offset
                case {"type": "status", "terminal": {"state": "running", "bytes": total}}:
                    if total - position > _MOST_BEHIND:
                        return False
        return False
