"""`Client` and `AsyncClient`. Their method per operation is generated; the rest is here."""

from collections.abc import AsyncIterator, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from jupyter_pty.client.bodies import decode
from jupyter_pty.client.connection import AsyncConnection, Connection
from jupyter_pty.client.events import Following
from jupyter_pty.client.generated_sync import Operations
from jupyter_pty.models import Event, EventKind
from jupyter_pty.ops.table import EXPORT, IMPORT

if TYPE_CHECKING:
    from jupyter_pty.client.streams.async_handle import AsyncTerminalHandle
    from jupyter_pty.client.streams.handle import TerminalHandle


class Client(Connection, Operations):
    """A blocking client, safe to share between threads. A refused call raises `PtyError`."""

    def call(self, operation: str, arguments: Mapping[str, Any]) -> Any:
        """Run an operation by its name."""
        found, given = self._prepare(operation, arguments)
        if found in (EXPORT, IMPORT):
            from jupyter_pty.client.transfer import FileCall

            return decode(found.result, FileCall(self.host, self.caller).run(found, given))
        return decode(found.result, self.host.call(found, given, self.caller))

    def events(
        self,
        terminal: str | None = None,
        *,
        kind: EventKind | None = None,
        watch: str | None = None,
        after_id: int | None = None,
        timeout: float | None = None,
    ) -> Iterator[Event]:
        """Iterate over events as they happen.

        Args:
            terminal: Name or id. Default: all.
            kind: Only this kind, such as `watch`.
            watch: Only this watch's, by id or label.
            after_id: Start after this event; 0 for all that are kept. Default: from now.
            timeout: End after this many seconds without one. Default: never.
        """
        return Following(terminal, kind, watch, after_id, timeout).blocking(self)

    def terminal(self, name: str | None = None, *, offset: int = 0) -> "TerminalHandle":
        """Connect to a terminal's bytes, from `offset` in its recording.

        Args:
            name: Name or id of a terminal that exists. Default: this project's.
            offset: 0 is the first byte that it ever printed, and its status's `bytes` the next.
        """
        from jupyter_pty.client.streams.handle import TerminalHandle

        return TerminalHandle(as_async(self), name, offset)

    def close(self) -> None:
        """Close the connections. Terminals run on."""
        self.host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(AsyncConnection):
    """An asyncio client. Cancelling a call stops no job. A refused call raises `PtyError`."""

    def events(
        self,
        terminal: str | None = None,
        *,
        kind: EventKind | None = None,
        watch: str | None = None,
        after_id: int | None = None,
        timeout: float | None = None,
    ) -> AsyncIterator[Event]:
        """Iterate over events as they happen.

        Args:
            terminal: Name or id. Default: all.
            kind: Only this kind, such as `watch`.
            watch: Only this watch's, by id or label.
            after_id: Start after this event; 0 for all that are kept. Default: the next.
            timeout: End after this many seconds without one. Default: never.
        """
        return Following(terminal, kind, watch, after_id, timeout).awaiting(self)

    def terminal(self, name: str | None = None, *, offset: int = 0) -> "AsyncTerminalHandle":
        """A handle on a terminal's bytes, from `offset` in its recording.

        Args:
            name: Name or id of a terminal that exists. Default: this project's.
            offset: 0 is the first byte that it ever printed, and its status's `bytes` the next.
        """
        from jupyter_pty.client.streams.async_handle import AsyncTerminalHandle

        return AsyncTerminalHandle(self, name, offset)

    async def close(self) -> None:
        """Close the connections. Terminals run on."""
        self.host.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


def as_async(client: Client) -> AsyncClient:
    """A client of the same host, for the same caller."""
    twin = AsyncClient(caller=client.caller)
    twin.host = client.host
    return twin
