"""Telling MCP clients apart over HTTP, and noticing that one has gone.

A session is only a label that the client repeats. Nothing is stored under it here, so it is still
good after a restart of Jupyter.

| The client | Its session | Has ended when |
| --- | --- | --- |
| Shakes hands, as before 2026-07-28 | `Mcp-Session-Id` | It sends DELETE, or drops its GET stream |
| Does not, and is on this machine | Its process | That has exited |
| The same, and keeps cookies | A cookie, as one process may hold many | It has hung up |
| Any other | One that all of its name share | It has long been silent |
"""

import asyncio
import contextlib
import json
import weakref
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from tornado.iostream import IOStream
from tornado.web import RequestHandler

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp.abilities import Abilities
from jupyter_pty.mcp.sessions import SESSION_ID, new_session
from jupyter_pty.server.passive import passive_client
from jupyter_pty.system import tcp_peers

_COOKIE = "pty-session"
_LONGEST_ID, _LONGEST_NAME = 1000, 80
_SIGNS_OF_A_PROXY = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


@dataclass(frozen=True)
class Session:
    id: str
    pid: int | None = None
    client: str | None = None
    """The name that it gave in its handshake."""


class Sessions:
    def __init__(self) -> None:
        self._client = passive_client()
        self.arriving = asyncio.Lock()
        """Keeps calls in their order while they wait for a thread."""
        self._streams = Counter[str]()
        self._pids = weakref.WeakKeyDictionary[IOStream, int | None]()
        self._idle_on: dict[str, IOStream] = {}
        """The connection on which each client with a cookie was last answered."""

    async def of(self, handler: RequestHandler) -> Session:
        """To a client that introduces itself, this gives a new one."""
        request = handler.request
        if given := session_id(handler):
            return Session(given, client=unquote(given.partition(".")[2]) or None)
        method, name, abilities = _introduction(request.body)
        if method == "initialize":
            label = f"{new_session()}.{quote(name, errors='replace')}"
            handler.set_header(SESSION_ID, label + abilities.suffix)
            return Session("")
        if (pid := await self._pid_behind(handler)) is None:
            # Claude Code falls back to a handshake. Some clients would give up.
            is_willing = request.headers.get("User-Agent", "").startswith("claude-code/")
            if method == "server/discover" and is_willing:
                raise PtyError("invalid", "Connect with `initialize`, which gives a session.")
            return Session("")
        cookie = handler.get_cookie(_COOKIE, "")[:_LONGEST_ID]
        self._idle_on.pop(cookie, None)
        if method == "server/discover" and not cookie:
            handler.set_cookie(_COOKIE, new_session(), path=request.path, httponly=True)
            for gone in [each for each, stream in self._idle_on.items() if stream.closed()]:
                if self._idle_on.pop(gone, None):
                    await self.note(gone, has_ended=True)
        return Session(cookie or f"process-{pid}", pid)

    def note_plain_reply(self, handler: RequestHandler) -> None:
        """A client hangs up after a streamed reply, but after a plain one only when it leaves."""
        if cookie := handler.get_cookie(_COOKIE, "")[:_LONGEST_ID]:
            self._idle_on[cookie] = _connection(handler)

    @contextlib.asynccontextmanager
    async def present(self, session: str) -> AsyncIterator[None]:
        """While a client holds its GET stream."""
        self._streams[session] += 1
        try:
            await self.note(session, has_ended=False)
            yield
        finally:
            self._streams -= Counter([session])
            if session not in self._streams:
                await self.note(session, has_ended=True)

    async def note(self, session: str, *, has_ended: bool) -> None:
        with contextlib.suppress(PtyError):
            await self._client.call("note_session", {"session": session, "ended": has_ended})

    async def _pid_behind(self, handler: RequestHandler) -> int | None:
        if any(name in handler.request.headers for name in _SIGNS_OF_A_PROXY):
            return None
        connection = _connection(handler)
        if connection not in self._pids:
            self._pids[connection] = await asyncio.to_thread(tcp_peers.pid_of, connection.socket)
        return self._pids[connection]


def session_id(handler: RequestHandler) -> str:
    return handler.request.headers.get(SESSION_ID, "").partition(":")[0][:_LONGEST_ID]


def _connection(handler: RequestHandler) -> IOStream:
    connection: Any = handler.request.connection
    stream: IOStream = connection.stream
    return stream


def _introduction(body: bytes) -> tuple[object, str, Abilities]:
    """The request's method, and the client's name and abilities if it is a handshake."""
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(body):
            case {"method": method, "params": {"clientInfo": {"name": str(name)}, **rest}}:
                return method, name[:_LONGEST_NAME], Abilities.declared(rest.get("capabilities"))
            case {"method": method}:
                return method, "", Abilities()
    return None, "", Abilities()
