"""A terminal's stream that can be opened again when the host or the server has gone away."""

import asyncio
import contextlib
import json
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from jupyter_pty.client.bodies import decode
from jupyter_pty.client.connection import Connection
from jupyter_pty.client.local import launcher
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.client.retries import Backoff
from jupyter_pty.client.streams.opening import Options, open_stream_async
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal

Message = bytes | dict[str, Any]

_FRAME = 2**16
_HEAD_START = 5
"""Seconds for which we start no host, so that a `host restart` starts its own version."""


class ReconnectingStream:
    """One task receives, and calls `reopen` after a drop. Others may send meanwhile."""

    terminal: Terminal
    """As the host last described it."""

    def __init__(self, client: Connection, terminal: str | None) -> None:
        self._client, self._name = client, terminal
        self._socket: ClientConnection | None = None
        self._closed = False
        self._changed = asyncio.Event()
        self._sending = asyncio.Lock()
        self._probes: set[asyncio.Task[None]] = set()

    @property
    def is_open(self) -> bool:
        return self._socket is not None

    async def open(self, options: Options) -> None:
        await self._drop()
        socket = await open_stream_async(self._client, self._name, options)
        try:
            first = json.loads(await socket.recv())
            if first["type"] == "end":
                raise PtyError("not_found", "The terminal was deleted.")
            if first["type"] == "error":
                raise PtyError.from_json(first)
        except BaseException as error:
            socket.transport.abort()
            if isinstance(error, ConnectionClosed):
                raise PtyError("unavailable", "The stream closed at once. Try again.") from error
            raise
        self.terminal = decode(Terminal, first["terminal"])
        # From here on it is known by its id, which a rename leaves alone.
        self._name, self._socket, self._closed = self.terminal.id, socket, False
        self._changed.set()

    async def reopen(self, options: Options, *, patience: float) -> None:
        """Keep trying for `patience` seconds, unless the answer is a refusal."""
        backoff = Backoff()
        while True:
            await asyncio.sleep(backoff.next_pause())
            waited = backoff.waited
            if waited < _HEAD_START and self._would_start_host():
                continue
            try:
                return await self.open(options)
            except PtyError as error:
                if error.code != "unavailable" or waited > patience:
                    raise

    async def receive(self) -> Message | None:
        """The next message, or None if the connection has dropped."""
        assert self._socket is not None
        try:
            data = await self._next_frame(self._socket)
        except ConnectionClosed:
            self._socket = None
            return None
        if isinstance(data, bytes):
            return data
        message: dict[str, Any] = json.loads(data)
        if message["type"] == "status":
            self.terminal = decode(Terminal, message["terminal"])
        return message

    async def send(self, data: bytes) -> bool:
        """Send input, waiting out a drop. False if the stream was closed first."""
        async with self._sending:
            for start in range(0, len(data), _FRAME):
                while not await self._try_to_send(data[start : start + _FRAME]):
                    if self._closed:
                        return False
                    await self._changed.wait()
        return True

    async def tell(self, **message: object) -> None:
        """Send a message that matters only to this connection."""
        if self._socket is not None:
            with contextlib.suppress(ConnectionClosed):
                await self._socket.send(json.dumps(message))

    async def close(self) -> None:
        self._closed = True
        self._changed.set()
        await self._drop()

    async def _next_frame(self, socket: ClientConnection) -> str | bytes:
        """Across a network, a connection can die unannounced. Silence is met with a ping."""
        if isinstance(self._client.host, LocalHost):
            return await socket.recv()
        silence = self._client.host.longest_silence
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(silence / 3):
                    frame = await socket.recv()
                for probe in self._probes:
                    probe.cancel()  # Its pong may wait behind output that we are slow to take.
                return frame
            if not self._probes:
                probe = asyncio.create_task(_drop_if_dead(socket, silence))
                self._probes.add(probe)
                probe.add_done_callback(self._probes.discard)

    async def _try_to_send(self, frame: bytes) -> bool:
        self._changed.clear()
        if self._socket is not None:
            with contextlib.suppress(ConnectionClosed):
                await self._socket.send(frame)
                return True
        return False

    async def _drop(self) -> None:
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close()

    def _would_start_host(self) -> bool:
        if not isinstance(self._client.host, LocalHost):
            return False
        connection = launcher.try_connect(self._client.host.folder)
        if connection is not None:
            connection.close()
        return connection is None


async def _drop_if_dead(socket: ClientConnection, silence: float) -> None:
    try:
        async with asyncio.timeout(silence):
            await (await socket.ping())
    except TimeoutError:
        socket.transport.abort()
    except ConnectionClosed:
        pass
