"""MCP over Streamable HTTP: Jupyter's checks, then the SDK through a short ASGI bridge.

Each request gets a server of its own that ends with it. So a client survives a restart of Jupyter,
and there is nothing to stop at shutdown.
"""

import asyncio
import contextlib
import dataclasses
import importlib
from collections.abc import MutableMapping
from functools import partial
from typing import TYPE_CHECKING, Any, cast, get_args

from jupyter_server.auth import User
from tornado.iostream import StreamClosedError
from tornado.web import HTTPError

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient, bodies
from jupyter_pty.errors import PtyError
from jupyter_pty.mcp.abilities import Abilities
from jupyter_pty.mcp.confinement import SANDBOX_ID, confined
from jupyter_pty.mcp.sessions import KEEP_ALIVE, SESSION_ID
from jupyter_pty.mcp.tools import ToolSet
from jupyter_pty.models import AgentToken
from jupyter_pty.ops.operation import Effect
from jupyter_pty.server import agent_tokens, questions
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.guard import GuardedHandler
from jupyter_pty.server.sessions import Sessions, session_id

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

    from jupyter_pty.mcp.sdk import Request

Message = MutableMapping[str, Any]


class McpHandler(GuardedHandler):
    _agent_token: AgentToken | None = None

    def initialize(self, client: AsyncClient, sessions: Sessions) -> None:  # type: ignore[override]
        super().initialize(client)
        self._sessions = sessions

    async def post(self) -> None:
        await self.while_connected(self._answer())

    async def get(self) -> None:
        """A stream with no messages, whose end shows that its client has gone."""
        self._track_activity = False
        await self.while_connected(self._stay(await self._known_session()))

    async def delete(self) -> None:
        await self._sessions.note(await self._known_session(), has_ended=True)
        self.set_status(204)

    async def _known_session(self) -> str:
        if not (session := session_id(self)):
            raise HTTPError(405)
        await self.authorize("read")
        return session

    async def _stay(self, session: str) -> None:
        self.set_header("Content-Type", "text/event-stream")
        self.set_header("X-Accel-Buffering", "no")
        async with self._sessions.present(session):
            while True:
                await self._write_now(b": here\n\n")
                await asyncio.sleep(KEEP_ALIVE)

    def allowed_methods(self) -> list[str]:
        return ["POST"]

    async def admit_agent(self, secret: str) -> None:
        self._agent_token = await agent_tokens.identify(self.client, secret)
        self.current_user = self._jupyter_current_user = User(f"agent:{self._agent_token.name}")
        self._token_authenticated = True
        self.set_cors_headers()

    async def authorize(self, effect: Effect) -> None:
        if secret := agent_tokens.secret_in(self.request):
            await agent_tokens.identify(self.client, secret)
        await super().authorize(effect)

    async def _answer(self) -> None:
        bodies.check_size(self.request.body)
        if questions.take_answer(self.request.body):
            self.set_status(202)
            return
        tools, client, sandbox = self._options()
        async with self._sessions.arriving:
            session = await self._sessions.of(self)
            # Loading the SDK takes a second, for which no kernel or terminal should have to wait.
            await asyncio.to_thread(importlib.import_module, "jupyter_pty.mcp.server")
        caller = await self._caller(client or session.client, sandbox)
        caller = dataclasses.replace(caller, session=session.id, session_pid=session.pid)
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
        from mcp.server.transport_security import TransportSecuritySettings

        from jupyter_pty.mcp.agent import Agent
        from jupyter_pty.mcp.passwords import page_on
        from jupyter_pty.mcp.server import build_server

        agent = Agent(self.client, caller, self.authorize)
        manager = StreamableHTTPSessionManager(
            build_server(agent, tools, partial(page_on, str(caller.server_url)), self._complete),
            stateless=True,
            # Jupyter has checked host and origin; the SDK's check would refuse every proxy.
            security_settings=TransportSecuritySettings(enable_dns_rebinding_protection=False),
            max_request_body_size=bodies.LARGEST_REQUEST,
        )
        self._body_is_read = False
        async with manager.run():
            await manager.handle_request(self._scope(), self._receive, self._send)

    def _complete(self, request: "Request") -> "Request":
        """After a handshake, what the client declared in it is in its session's id."""
        if request.elicit is None:
            return request
        abilities = Abilities.of_session(self.request.headers.get(SESSION_ID, ""))
        elicit = partial(questions.elicit, self._write_now)
        return dataclasses.replace(request, abilities=abilities, elicit=elicit)

    async def _caller(self, client: str | None, sandbox: str | None) -> Caller:
        """The address may confine a caller, and can never free one."""
        if token := self._agent_token:
            if token.sandbox is not None and sandbox not in (None, token.sandbox):
                raise PtyError("forbidden", f"This token is confined to {token.sandbox!r}.")
            client, sandbox = token.name, token.sandbox or sandbox
        if sandbox is None:
            return caller_of(self, "agent", client)
        # Here `project` is only a name: as a folder, it would tell what exists outside.
        caller = caller_of(self, "agent", client, folder=cast("ServerApp", self.serverapp).root_dir)
        project = self.get_query_argument("project", "")
        caller = await confined(self.client, caller, sandbox, project)
        self.set_header(SANDBOX_ID, str(caller.sandbox_id))
        known = self.request.headers.get(SANDBOX_ID)
        return dataclasses.replace(caller, sandbox_id=known) if known else caller

    def _options(self) -> tuple[ToolSet, str | None, str | None]:
        query = {name: values[-1] for name, values in self.query().items()}
        tools, client = query.pop("tools", "default"), query.pop("client", None)
        sandbox = query.pop("sandbox", None)
        if len(self.get_query_arguments("sandbox")) > 1:
            raise PtyError("invalid", "'sandbox' is given twice. Give it once.")
        if query:
            raise PtyError(
                "invalid",
                f"The address takes project, client, sandbox and tools, not {min(query)[:80]!r}.",
            )
        if tools not in get_args(ToolSet):
            raise PtyError("invalid", "'tools' must be default or all.")
        return cast(ToolSet, tools), client, sandbox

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
            if "json" in self._headers.get("Content-Type", ""):
                self._sessions.note_plain_reply(self)
        elif body := message.get("body"):
            await self._write_now(body)

    async def _write_now(self, body: bytes) -> None:
        self.write(body)
        with contextlib.suppress(StreamClosedError):
            await self.flush()
