"""One terminal as an object, for blocking code."""

import asyncio
import functools
import os
import sys
import threading
import weakref
from collections.abc import Callable, Coroutine, Iterator
from concurrent import futures
from typing import Any, Self, TypeVar

from jupyter_pty.client.connection import AsyncConnection
from jupyter_pty.client.streams.byte_feed import ByteFeed
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Event, EventKind

Result = TypeVar("Result")


class TerminalHandle:
    """A terminal's bytes, in and out. One thread may read while others send."""

    def __init__(self, client: AsyncConnection, terminal: str | None, offset: int) -> None:
        self._loop = loop = _background_loop(os.getpid())
        self._feed = feed = ByteFeed(client, terminal, offset)
        self._callbacks: list[Callable[[bytes], object]] = []
        self._delivery: threading.Thread | None = None
        self._failure: Exception | None = None
        self._run(feed.connect(None))
        # A forgotten handle would count as a viewer, and keep the host up, for ever.
        forget = weakref.finalize(
            self, lambda: asyncio.run_coroutine_threadsafe(feed.disconnect(), loop)
        )
        forget.atexit = False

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

    def connect(self, offset: int | None = None) -> None:
        """Deliver output from `offset`. Default: from where it left off."""
        self.disconnect()
        self._run(self._feed.connect(offset))
        self._start_delivery()

    def disconnect(self) -> None:
        """Stop delivering output. The process goes on."""
        self._run(self._feed.disconnect())
        self._finish_delivery()

    def send(self, data: bytes | str) -> None:
        """Type these bytes, exactly. Text is sent as UTF-8."""
        self._run(self._feed.send(data))

    def resize(self, cols: int, rows: int) -> None:
        self._run(self._feed.resize(cols, rows))

    def kill(self, signal: str = "HUP") -> None:
        """End the terminal's processes, with `signal` and then KILL. Its history stays."""
        self._run(self._feed.kill(signal))

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit code, once the process has ended and callbacks have had all of its output.

        It is None if the terminal was lost. After `timeout` seconds this raises `TimeoutError`.
        """
        exit_code = self._run(self._feed.wait(timeout))
        self._finish_delivery()
        return exit_code

    def on_data(self, callback: Callable[[bytes], object]) -> None:
        """Call this with each piece of output, on a thread of the handle's own."""
        self._callbacks.append(callback)
        self._start_delivery()

    def events(
        self,
        *,
        kind: EventKind | None = None,
        watch: str | None = None,
        after_id: int | None = None,
        timeout: float | None = None,
    ) -> Iterator[Event]:
        """This terminal's events as they happen, as `Client.events` gives them."""
        events = self._run(self._feed.events(kind, watch, after_id, timeout))

        async def take() -> Event | None:
            return await anext(events, None)

        return iter(lambda: self._run(take()), None)

    def __iter__(self) -> Iterator[bytes]:
        if self._callbacks:
            raise PtyError("conflict", "The output goes to on_data. Iterate over another handle.")
        while data := self._run(self._feed.take()):
            yield data

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.disconnect()

    def _run(self, work: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while sys.platform == "win32" and not futures.wait([future], 0.2).done:
                pass  # There, Ctrl-C ends no wait for a lock.
            return future.result()
        finally:
            future.cancel()  # After Ctrl-C, it must not go on to take output that no one gets.

    def _start_delivery(self) -> None:
        if self._callbacks and self._delivery is None:
            self._delivery = threading.Thread(target=self._deliver, name="on_data", daemon=True)
            self._delivery.start()

    def _deliver(self) -> None:
        try:
            while data := self._run(self._feed.take()):
                for callback in self._callbacks:
                    callback(data)
        except Exception as error:
            self._failure = error

    def _finish_delivery(self) -> None:
        """This raises what a callback raised."""
        delivery = self._delivery
        if delivery is not None and delivery is not threading.current_thread():
            delivery.join()
            self._delivery, failure, self._failure = None, self._failure, None
            if failure is not None:
                raise failure


@functools.cache
def _background_loop(pid: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a forked child does not inherit its parent's threads."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="jupyter-pty", daemon=True).start()
    return loop
