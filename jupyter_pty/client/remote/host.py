"""Calls to a Jupyter server's REST routes, blocking and not.

A call may wait for as long as its command runs. The server is asked for a heartbeat meanwhile, so
that no proxy takes the connection for idle, and so that silence does mean that it is dead.
"""

import json
import math
import os
import ssl
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import httpx2

from jupyter_pty.caller import Caller
from jupyter_pty.client import versions
from jupyter_pty.client.remote import address
from jupyter_pty.client.remote.failures import connection_failure, strange_answer
from jupyter_pty.client.remote.request import as_rest, segment
from jupyter_pty.client.retries import NoAnswer, Retries
from jupyter_pty.errors import HTTP_STATUS, PtyError
from jupyter_pty.models.tokens import TOKEN_PREFIX
from jupyter_pty.ops.operation import Operation

_DEFAULT_TIMEOUT = 60
_FIRST_CONTACT_TIMEOUT = 3


class RemoteHost:
    def __init__(
        self,
        url: str,
        token: str | None,
        *,
        patience: float | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.server = address.server_address(url)
        self.api = f"{self.server}/pty/api"
        self._token = address.token_for(url, token)
        self.has_agent_token = self._token.startswith(TOKEN_PREFIX)
        self.project: str | None = None
        """A folder on the server, to stand for the caller's own."""
        self.patience = _checked(patience)
        self.longest_silence = self.patience / 2
        self.proxy = address.proxy_for(self.server)
        self.tls = (tls or address.default_tls()) if self.server.startswith("https") else None
        self.http_settings: dict[str, Any] = {
            "timeout": self.longest_silence,
            "verify": self.tls or False,
            "proxy": self.proxy,
            "trust_env": False,
            # Each thread that waits holds a connection.
            "limits": httpx2.Limits(max_connections=None),
        }
        self._pools: dict[int, httpx2.Client] = {}
        self._is_known = False
        """Whether the server has answered, and has not been given up on since."""

    def login(self) -> dict[str, str]:
        return {"Authorization": f"token {self._token}"} if self._token else {}

    def headers(self, caller: Caller) -> dict[str, str]:
        if caller.sandbox is not None:
            raise PtyError("forbidden", "REST cannot confine a caller. Use the MCP address.")
        headers = {"X-Pty-Source": caller.source, **self.login()}
        if caller.client:
            headers["X-Pty-Client"] = quote(caller.client)
        if caller.session:
            headers["Mcp-Session-Id"] = caller.session
        if caller.hides_secrets:
            headers["X-Pty-Hide-Secrets"] = "true"
        if self.project is None:
            headers["X-Pty-Terminal"] = quote(caller.terminal)
        return headers

    def terminal_url(self, terminal: str) -> str:
        return f"{self.api}/terminals/{segment(terminal)}"

    def call(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        retries = Retries(operation, arguments)
        while True:
            try:
                return self._send(self._request(operation, retries.arguments(), caller), retries)
            except NoAnswer as failure:
                time.sleep(self._pause_after(failure, retries))

    async def call_async(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        import asyncio

        retries = Retries(operation, arguments)
        while True:
            request = self._request(operation, retries.arguments(), caller)
            try:
                return await self._send_async(request, retries)
            except NoAnswer as failure:
                await asyncio.sleep(self._pause_after(failure, retries))

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.close()

    def decode(self, response: httpx2.Response, body: bytes) -> dict[str, Any]:
        status, version = response.status_code, response.headers.get("X-Pty-Version")
        try:
            reply = json.loads(body)
            if "X-Pty-Heartbeat" in response.headers:
                status, reply = reply["status"], reply["body"]
        except ValueError:
            if version is not None and status == 200:  # A proxy ended it in good order, too soon.
                raise self.failure(EOFError()) from None
            reply = None
        if isinstance(reply, dict) and version is not None:
            if status == 200:
                return reply
            if reply.get("code") in HTTP_STATUS:
                is_new = reply["code"] == "invalid" or "no such route" in reply["message"]
                reply["message"] += versions.about_server(version) * is_new
                raise PtyError.from_json(reply)
        raise strange_answer(self.server, status, response.headers.get("Location"))

    def failure(self, error: Exception) -> PtyError:
        return connection_failure(self.server, error)

    def _pause_after(self, failure: NoAnswer, retries: Retries) -> float:
        """A server that has never answered is more likely a mistake in the address than away."""
        if self._is_known:
            patience = self.patience
        elif failure.may_have_arrived or retries.may_have_arrived:
            patience = min(self.patience, _FIRST_CONTACT_TIMEOUT)
        else:
            patience = 0
        try:
            return retries.pause_after(failure, patience=patience)
        except PtyError:
            self._is_known = self._is_known and retries.backoff.waited < patience
            raise

    def _heard(self, response: httpx2.Response, piece: bytes, retries: Retries) -> None:
        if "X-Pty-Version" in response.headers:
            self._is_known = True
            if piece.isspace():  # A heartbeat.
                retries.note_waiting()

    def _request(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        request = as_rest(operation, arguments)
        heartbeat = {"X-Pty-Heartbeat": f"{self.longest_silence / 3:.3f}"}
        return {
            "method": operation.method,
            "url": self.api + request.route,
            "params": request.query | ({} if self.project is None else {"project": self.project}),
            "headers": {"Content-Type": "application/json", **heartbeat, **self.headers(caller)},
            "content": request.body,
        }

    def _pool(self) -> httpx2.Client:
        """A forked child must not share its parent's connections."""
        pid = os.getpid()
        return self._pools.get(pid) or self._pools.setdefault(
            pid, httpx2.Client(**self.http_settings)
        )

    def _send(self, request: dict[str, Any], retries: Retries) -> dict[str, Any]:
        body = bytearray()
        try:
            with self._pool().stream(**request) as response:
                for piece in response.iter_bytes():
                    body += piece
                    self._heard(response, piece, retries)
        except (httpx2.RequestError, ImportError) as error:
            raise self.failure(error) from None
        return self.decode(response, bytes(body))

    async def _send_async(self, request: dict[str, Any], retries: Retries) -> dict[str, Any]:
        body = bytearray()
        try:
            # A pool would be tied to one event loop, and the client is not.
            async with (
                httpx2.AsyncClient(**self.http_settings) as http,
                http.stream(**request) as response,
            ):
                async for piece in response.aiter_bytes():
                    body += piece
                    self._heard(response, piece, retries)
        except (httpx2.RequestError, ImportError) as error:
            raise self.failure(error) from None
        return self.decode(response, bytes(body))


def _checked(patience: float | None) -> float:
    default = os.environ.get("JUPYTER_PTY_PATIENCE") or _DEFAULT_TIMEOUT
    given = default if patience is None else patience
    try:
        if 0 < (seconds := float(given)) < math.inf:
            return seconds
    except ValueError:
        pass
    name = "JUPYTER_PTY_PATIENCE" if patience is None else "'patience'"
    raise PtyError("invalid", f"{name} must be a number of seconds above 0, not {given!r}.")
