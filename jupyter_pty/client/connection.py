"""Which host a client talks to, and for whom. Streams and handles need no more of a client."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from jupyter_pty.caller import Caller
from jupyter_pty.client.bodies import decode
from jupyter_pty.client.generated_async import AsyncOperations
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import EXPORT, IMPORT, OPERATIONS
from jupyter_pty.state.paths import StateFolder

if TYPE_CHECKING:
    import ssl

    from jupyter_pty.client.remote.host import RemoteHost


class Connection:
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
            from jupyter_pty.client.remote import host as remote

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


class AsyncConnection(Connection, AsyncOperations):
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
