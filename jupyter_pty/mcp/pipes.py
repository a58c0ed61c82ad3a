"""Standard input and output for the SDK, without its three trips to a thread for each call.

The descriptors stay blocking, since the client may share them.
"""

import asyncio
import contextlib
import os
import select
import stat
from collections.abc import AsyncIterator, Iterator
from typing import Any

_READ_SIZE = 2**16


@contextlib.contextmanager
def standard_pipes() -> Iterator[tuple[Any, Any]]:
    """Arguments for `stdio_server`: None, which leaves it to the SDK, for all but pipes."""
    if os.name != "posix" or not (_is_pipe(0) and _is_pipe(1)):
        yield None, None
        return
    wire = os.dup(1)
    os.dup2(2, 1)  # A stray `print` must not land among the messages.
    try:
        yield _lines(0), Output(wire)
    finally:
        os.dup2(wire, 1)
        os.close(wire)


def _is_pipe(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


async def _lines(descriptor: int) -> AsyncIterator[str]:
    unfinished = bytearray()
    while data := await _read(descriptor):
        unfinished += data
        if b"\n" in data:
            *lines, unfinished = unfinished.split(b"\n")
            for line in lines:
                yield line.decode(errors="replace")
    if unfinished:
        yield unfinished.decode(errors="replace")


async def _read(descriptor: int) -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)
    try:
        return os.read(descriptor, _READ_SIZE)
    except ConnectionResetError:
        return b""


class Output:
    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._unsent, self._turn = descriptor, bytearray(), asyncio.Lock()

    async def write(self, text: str) -> None:
        """Texts stay whole: what a cancelled writer leaves goes out ahead of the next."""
        self._unsent += text.encode()
        async with self._turn:
            while self._unsent:
                # A pipe that is writable at all takes this much without blocking.
                if not select.select([], [self._descriptor], [], 0)[1]:
                    await self._writable()
                del self._unsent[: os.write(self._descriptor, self._unsent[: select.PIPE_BUF])]

    async def flush(self) -> None:
        """Nothing is held back."""

    async def _writable(self) -> None:
        loop, writable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_writer(self._descriptor, writable.set)
        try:
            await writable.wait()
        finally:
            loop.remove_writer(self._descriptor)
