"""Export and import over REST. The file passes through in pieces, and never touches our disk."""

import asyncio
import json
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import quote

from tornado.http1connection import HTTP1Connection
from tornado.iostream import StreamClosedError
from tornado.web import HTTPError, stream_request_body

from jupyter_pty.client import AsyncClient
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.errors import PtyError
from jupyter_pty.formats.kinds import KINDS, is_gzipped
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import EXPORT, IMPORT
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.guard import GuardedHandler

if TYPE_CHECKING:
    from jupyter_pty.client.local.transfer import HostTransfer

_ANY_SIZE = 2**62


class _FileHandler(GuardedHandler):
    operation: Operation
    _transfer: "HostTransfer | None" = None

    def allowed_methods(self) -> list[str]:
        return [self.operation.method]

    async def _connect(self, **path: str | None) -> "HostTransfer":
        from jupyter_pty.client.local.transfer import HostTransfer

        await self.authorize(self.operation.effect)
        given = self.query()
        for name, value in path.items():
            given[name] = given.get(name, []) + ([] if value is None else [value])
        if twice := [name for name, values in given.items() if len(values) > 1]:
            raise PtyError("invalid", f"{twice[0][:80]!r} is given more than once. Give it once.")
        arguments = {name: values[0] for name, values in given.items() if values}
        folder = cast(LocalHost, self.client.host).folder
        self._transfer = await asyncio.to_thread(
            HostTransfer, folder, self.operation, arguments, caller_of(self)
        )
        return self._transfer

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()

    def on_finish(self) -> None:
        if (transfer := self._transfer) is not None:
            transfer.abort()
            # Closing waits for a thread that may still be reading.
            asyncio.get_running_loop().run_in_executor(None, transfer.close)


class ExportHandler(_FileHandler):
    operation = EXPORT

    async def get(self, **path: str | None) -> None:
        transfer = await self._connect(**path)
        exported = await asyncio.to_thread(transfer.announced)
        is_packed = is_gzipped(exported["path"])
        media_type = "application/gzip" if is_packed else KINDS[exported["format"]].media_type
        self.set_header("Content-Type", media_type)
        name = quote(exported["path"])
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{name}")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Pty-Export", json.dumps(exported))
        try:
            await self.flush()
            while piece := await asyncio.to_thread(transfer.receive):
                self.write(piece)
                await self.flush()
        except (PtyError, StreamClosedError):
            # The status has gone out, so only the missing end can say that the file is not whole.
            cast(HTTP1Connection, self.request.connection).close()
        self.finish(set_content_type=media_type)


@stream_request_body
class ImportHandler(_FileHandler):
    operation = IMPORT
    _is_taking = False

    async def prepare(self, *, _redirect_to_login: bool = False) -> None:
        await super().prepare()
        if self.request.method == "OPTIONS":
            return
        if self.request.method != "POST":
            raise HTTPError(405)
        if self.request.headers.get("Content-Type", "").startswith("multipart/"):
            raise PtyError("invalid", "Send the file itself as the body, not as part of a form.")
        await self._connect()
        self._is_taking = True
        # The host enforces import_mb.
        cast(HTTP1Connection, self.request.connection).set_max_body_size(_ANY_SIZE)

    async def data_received(self, chunk: bytes) -> None:
        # After a refusal the rest is read and dropped: a browser that is cut off shows no reply.
        if self._is_taking and self._transfer is not None:
            self._is_taking = await asyncio.to_thread(self._transfer.send, chunk)

    async def post(self) -> None:
        assert self._transfer is not None
        self.finish(await asyncio.to_thread(self._transfer.result))


def routes(client: AsyncClient) -> list[tuple[str, type, dict[str, Any]]]:
    """Each is a route below `pty/api`, as in the table of operations, with its handler."""
    return [
        (each.operation.route, each, {"client": client}) for each in (ExportHandler, ImportHandler)
    ]
