"""`Client` and `AsyncClient`. Their method per operation is generated; the rest is here."""

from collections.abc import AsyncIterator, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from jupyter_pty.caller import Caller
from jupyter_pty.client.decoding import decode
from jupyter_pty.client.generated_async import AsyncOperations
from jupyter_pty.client.generated_sync import Operations
from jupyter_pty.client.local import LocalHost
from jupyter_pty.client.watches import Following
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Event, EventKind
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import EXPORT, IMPORT, OPERATIONS
from jupyter_pty.state.paths import StateFolder

if TYPE_CHECKING:
    import ssl

    from jupyter_pty.client.async_handle import AsyncTerminalHandle
    from jupyter_pty.client.handle import TerminalHandle
    from jupyter_pty.client.remote import RemoteHost


class _Connected:
    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        patience: float | None = None,
        tls: "ssl.SSLContext | None" = None,
        caller: Caller | None = None,
    ) -> None:
        """
        Args:
            url: A Jupyter server's address. Without one: the local host, started when needed.
            token: That server's token.
            patience: Seconds for which it may be silent or away before a call fails.
                Default: JUPYTER_PTY_PATIENCE, or 60.
            tls: For a client certificate, or for authorities other than the system's.
            caller: Who is asking, and with what folder and environment terminals start.
                Default: this process, as it is at each call.
        """
        self._caller = caller
        self.host: LocalHost | RemoteHost
        if url is None:
            self.host = LocalHost(StateFolder.current())
        else:
            from jupyter_pty.client import remote

            self.host = remote.RemoteHost(url, token, patience=patience, tls=tls)

    @property
    def caller(self) -> Caller:
        return self._caller or Caller.here()

    def _prepare(self, name: str, arguments: Mapping[str, Any]) -> tuple[Operation, dict[str, Any]]:
        operation = OPERATIONS.get(name)
        if operation is None:
            raise PtyError(
                "invalid", f"There is no operation {name!r}. They are: {', '.join(OPERATIONS)}."
            )
        known = operation.parameters
        return operation, {k: v for k, v in arguments.items() if v is not None or k not in known}


class Client(_Connected, Operations):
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
        from jupyter_pty.client.handle import TerminalHandle

        return TerminalHandle(as_async(self), name, offset)

    def close(self) -> None:
        """Close the connections. Terminals run on."""
        self.host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(_Connected, AsyncOperations):
    """An asyncio client. Cancelling a call stops no job. A refused call raises `PtyError`."""

    async def call(
        self, operation: str, arguments: Mapping[str, Any], *, caller: Caller | None = None
    ) -> Any:
        """Run an operation by its name, on behalf of `caller` if that is given."""
        found, given = self._prepare(operation, arguments)
        if found in (EXPORT, IMPORT):
            from jupyter_pty.client.transfer import run_in_thread

            reply = await run_in_thread(self.host, found, given, caller or self.caller)
        else:
            reply = await self.host.call_async(found, given, caller or self.caller)
        return decode(found.result, reply)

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
        from jupyter_pty.client.async_handle import AsyncTerminalHandle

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
