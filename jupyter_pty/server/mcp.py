"""MCP over Streamable HTTP: Jupyter's checks, then the SDK through a short ASGI bridge.

Each request gets a server of its own that ends with it. So a client survives a restart of Jupyter,
and there is nothing to stop at shutdown.
"""

import asyncio
import contextlib
import importlib
from collections.abc import MutableMapping
from typing import Any, cast, get_args

from tornado.iostream import StreamClosedError

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp.tools import ToolSet
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.guard import GuardedHandler

Message = MutableMapping[str, Any]

_LARGEST_REQUEST = 64 * 2**20


class McpHandler(GuardedHandler):
    async def post(self) -> None:
        await self.while_connected(self._answer())

    def allowed_methods(self) -> list[str]:
        return ["POST"]

    async def _answer(self) -> None:
        tools, client = self._options()
        caller = caller_of(self, "agent", client)
        # Loading the SDK takes a second, for which no kernel or terminal should have to wait.
        await asyncio.to_thread(importlib.import_module, "jupyter_pty.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
        from mcp.server.transport_security import TransportSecuritySettings

        from jupyter_pty.mcp.agent import Agent
        from jupyter_pty.mcp.server import build_server

        manager = StreamableHTTPSessionManager(
            build_server(Agent(self.client, caller, self.authorize), tools),
            stateless=True,
            # Jupyter has checked host and origin; the SDK's check would refuse every proxy.
            security_settings=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            max_request_body_size=_LARGEST_REQUEST,
        )
        self._body_is_read = False
        async with manager.run():
            await manager.handle_request(self._scope(), self._receive, self._send)

    def _options(self) -> tuple[ToolSet, str | None]:
        query = {name: values[-1] for name, values in self.query().items()}
        tools, client = query.pop("tools", "default"), query.pop("client", None)
        if query:
            raise PtyError(
                "invalid", f"The address takes project, client and tools, not {min(query)[:80]!r}."
            )
        if tools not in get_args(ToolSet):
            raise PtyError("invalid", "'tools' must be default or all.")
        return cast(ToolSet, tools), client

    def _scope(self) -> Message:
        return {
            "type": "http",
            "method": "POST",
            "path": self.request.path,
            "query_string": b"",
            "headers": [
                (name.lower().encode("latin-1"), value.encode("latin-1"))
                for name, value in self.request.headers.get_all()
            ],
        }

    async def _receive(self) -> Message:
        if self._body_is_read:
            await asyncio.Event().wait()  # A client that hangs up cancels the whole call.
        self._body_is_read = True
        return {"type": "http.request", "body": self.request.body}

    async def _send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.set_status(message["status"])
            for name, value in message["headers"]:
                self.set_header(name.decode("latin-1"), value)
        elif body := message.get("body"):
            self.write(body)
            with contextlib.suppress(StreamClosedError):
                await self.flush()
