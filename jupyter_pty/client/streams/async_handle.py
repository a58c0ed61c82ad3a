"""One terminal as an object, for asyncio."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Generator
from typing import Any, Self

from jupyter_pty.client.connection import AsyncConnection
from jupyter_pty.client.streams.byte_feed import ByteFeed
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Event, EventKind


class AsyncTerminalHandle:
    """A terminal's bytes, in and out. It connects when it is awaited, entered or first used."""

    def __init__(self, client: AsyncConnection, terminal: str | None, offset: int) -> None:
        self._feed = ByteFeed(client, terminal, offset)
        self._was_connected = False
        self._connecting = asyncio.Lock()
        self._callbacks: list[Callable[[bytes], object]] = []
        self._delivery: asyncio.Task[None] | None = None

    @property
    def is_connected(self) -> bool:
        """False after `disconnect`, while it reconnects, and once the last output has come."""
        return self._feed.is_connected

    @property
    def exit_code(self) -> int | None:
        """Of the terminal's shell or program, once it has ended; minus the signal if killed."""
        return self._feed.exit_code

    @property
    def offset(self) -> int:
        """Where in the recording the next byte to be delivered lies."""
        return self._feed.offset

    async def connect(self, offset: int | None = None) -> None:
        """Deliver output from `offset`. Default: from where it left off."""
        await self.disconnect()
        async with self._connecting:
            await self._feed.connect(offset)
            self._was_connected = True
        self._start_delivery()

    async def disconnect(self) -> None:
        """Stop delivering output. The process goes on."""
        async with self._connecting:
            await self._feed.disconnect()
        await self._finish_delivery()

    async def send(self, data: bytes | str) -> None:
        """Type these bytes, exactly. Text is sent as UTF-8."""
        await (await self._started()).send(data)

    async def resize(self, cols: int, rows: int) -> None:
        await (await self._started()).resize(cols, rows)

    async def kill(self, signal: str = "HUP") -> None:
        """End the terminal's processes, with `signal` and then KILL. Its history stays."""
        await (await self._started()).kill(signal)

    async def wait(self, timeout: float | None = None) -> int | None:
        """The exit code, once the process has ended and callbacks have had all of its output.

        It is None if the terminal was lost. After `timeout` seconds this raises `TimeoutError`.
        """
        exit_code = await (await self._started()).wait(timeout)
        await self._finish_delivery()
        return exit_code

    def on_data(self, callback: Callable[[bytes], object]) -> None:
        """Call this, and await what it returns if need be, with each piece of output."""
        self._callbacks.append(callback)
        self._start_delivery()

    async def events(
        self,
        *,
        kind: EventKind | None = None,
        watch: str | None = None,
        after_id: int | None = None,
        timeout: float | None = None,
    ) -> AsyncIterator[Event]:
        """This terminal's events as they happen, as `AsyncClient.events` gives them."""
        async for event in await (await self._started()).events(kind, watch, after_id, timeout):
            yield event

    async def __aiter__(self) -> AsyncIterator[bytes]:
        if self._callbacks:
            raise PtyError("conflict", "The output goes to on_data. Iterate over another handle.")
        feed = await self._started()
        while data := await feed.take():
            yield data

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        await self._started()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.disconnect()

    async def _started(self) -> ByteFeed:
        async with self._connecting:
            if not self._was_connected:
                await self._feed.connect(None)
                self._was_connected = True
        return self._feed

    def _start_delivery(self) -> None:
        if self._callbacks and self._delivery is None:
            self._delivery = asyncio.create_task(self._deliver())

    async def _deliver(self) -> None:
        feed = await self._started()
        while data := await feed.take():
            for callback in self._callbacks:
                if inspect.isawaitable(result := callback(data)):
                    await result

    async def _finish_delivery(self) -> None:
        """This raises what a callback raised."""
        delivery = self._delivery
        if delivery is not None and delivery is not asyncio.current_task():
            await asyncio.wait([delivery])
            self._delivery = None
            delivery.result()
