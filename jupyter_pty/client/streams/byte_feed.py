"""A terminal's exact bytes from an offset, across restarts: the base of both handles.

A task always reads the socket, so a drop or an exit is noticed even while no one takes the output.
Only what has been taken is acknowledged, and the host sends little more than 256 KiB beyond that,
so the rest waits in history and not here.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable

from jupyter_pty.client.conditions import is_out_of_reach
from jupyter_pty.client.connection import AsyncConnection
from jupyter_pty.client.events import Following
from jupyter_pty.client.streams.reconnecting import ReconnectingStream
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Event, EventKind, Terminal

_ACKNOWLEDGE_EVERY = 2**16
_RECONNECT_TIMEOUT = 300


class ByteFeed:
    def __init__(self, client: AsyncConnection, terminal: str | None, offset: int) -> None:
        self._client = client
        self._stream = ReconnectingStream(client, terminal)
        self.offset = offset
        """Of the first byte that has not been taken."""
        self.exit_code: int | None = None
        self._has_exited = False
        self._untaken: deque[bytes | int] = deque()
        """Output, and after some of it the offset at which it goes on beyond a gap."""
        self._taken = self._acknowledged = 0
        """Bytes, since the stream was opened."""
        self._receiver: asyncio.Task[None] | None = None
        self._failure: PtyError | None = None
        self._changed = asyncio.Event()

    @property
    def is_connected(self) -> bool:
        return self._stream.is_open

    async def connect(self, offset: int | None) -> None:
        await self.disconnect()
        offset = self.offset if offset is None else offset
        await self._stream.open({"offset": offset, "ack": True})
        self.offset, self._taken, self._acknowledged = offset, 0, 0
        self._failure = None
        self._note(self._stream.terminal)
        self._receiver = asyncio.create_task(self._receive_all())

    async def disconnect(self) -> None:
        receiver, self._receiver = self._receiver, None
        if receiver is not None:
            receiver.cancel()
            await asyncio.wait([receiver])
        self._untaken.clear()
        self._changed.set()
        await self._stream.close()

    async def take(self) -> bytes:
        """The next output, or nothing once there is no more. Cancelling this loses none."""
        if (taken := self._taken) - self._acknowledged >= _ACKNOWLEDGE_EVERY:
            await self._stream.tell(type="ack", bytes=taken)
            self._acknowledged = min(taken, self._taken)  # It may have been opened anew.
        await self._until(lambda: bool(self._untaken))
        data = bytearray()
        while self._untaken and isinstance(piece := self._untaken[0], bytes):
            data += piece
            self._untaken.popleft()
        self._taken += len(data)
        self.offset += len(data)
        self._pass_gaps()
        if not data and self._failure is not None:
            raise self._failure
        return bytes(data)

    async def events(
        self, kind: EventKind | None, watch: str | None, after_id: int | None, timeout: float | None
    ) -> AsyncIterator[Event]:
        client, terminal = self._client, self._stream.terminal.id
        if after_id is None:
            after_id = (await client.list_events(terminal, limit=1)).last_id
        return Following(terminal, kind, watch, after_id, timeout).awaiting(client)

    async def send(self, data: bytes | str) -> None:
        data = data.encode() if isinstance(data, str) else data
        if self._is_receiving and is_out_of_reach(terminal := self._stream.terminal):
            why = terminal.condition
            raise PtyError("unavailable", f"Nothing was sent to {terminal.name!r}. {why}")
        if not self._has_exited and await self._stream.send(data):
            return
        advice = "has ended: restart it, then" if self._has_exited else "is disconnected:"
        name = self._stream.terminal.name
        raise self._failure or PtyError("conflict", f"{name!r} {advice} call connect().")

    async def resize(self, cols: int, rows: int) -> None:
        await self._client.resize_terminal(self._stream.terminal.id, cols=cols, rows=rows)

    async def kill(self, signal: str) -> None:
        self._note(await self._client.kill_terminal(self._stream.terminal.id, signal=signal))

    async def wait(self, timeout: float | None) -> int | None:
        terminal = self._stream.terminal
        if self._is_receiving:
            began = asyncio.get_running_loop().time()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    await self._until(lambda: self._has_exited)
            if timeout is not None:
                timeout = max(0, began + timeout - asyncio.get_running_loop().time())
        if not (self._has_exited or self._is_receiving):
            await self._client.wait_for_output(
                terminal=terminal.id, until="exited", timeout=timeout, max_chars=1
            )
            self._note(await self._client.terminal_status(terminal.id))
        if not self._has_exited:
            raise TimeoutError(f"{terminal.name!r} is still running.")
        return self.exit_code

    @property
    def _is_receiving(self) -> bool:
        return self._receiver is not None

    async def _until(self, condition: Callable[[], bool]) -> None:
        while self._is_receiving and not condition():
            self._changed.clear()
            await self._changed.wait()

    async def _receive_all(self) -> None:
        try:
            while await self._receive():
                self._note(self._stream.terminal)
        except PtyError as error:
            self._failure = error
        await self._stream.close()
        self._receiver = None
        self._changed.set()

    async def _receive(self) -> bool:
        """Whether more will follow."""
        match await self._stream.receive():
            case bytes(data):
                self._untaken.append(data)
            case {"type": "skip", "offset": offset}:
                self._untaken.append(offset)
                self._pass_gaps()
            case None:
                # It is sent again. Kept, untaken output would grow with each reconnection.
                self._untaken.clear()
                self._taken = self._acknowledged = 0
                await self._stream.reopen(
                    {"offset": self.offset, "ack": True}, patience=_RECONNECT_TIMEOUT
                )
            case {"type": "end", "deleted": True}:
                raise PtyError("not_found", f"{self._stream.terminal.name!r} was deleted.")
            case {"type": "end", "exit_code": exit_code}:
                self._has_exited, self.exit_code = True, exit_code
                return False
        return True

    def _pass_gaps(self) -> None:
        while self._untaken and isinstance(offset := self._untaken[0], int):
            self.offset = offset
            self._untaken.popleft()

    def _note(self, terminal: Terminal) -> None:
        self._stream.terminal = terminal
        self._has_exited, self.exit_code = terminal.state != "running", terminal.exit_code
        self._changed.set()
