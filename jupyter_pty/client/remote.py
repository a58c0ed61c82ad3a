"""Calls to a Jupyter server's REST routes, blocking and not."""

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import httpx2

from jupyter_pty.caller import Caller
from jupyter_pty.errors import HTTP_STATUS, PtyError
from jupyter_pty.ops.operation import Operation

# A call may wait for as long as its command runs, so only connecting has a limit.
_TIMEOUT = httpx2.Timeout(None, connect=15)


def server_address(url: str) -> str:
    """People paste the addresses that Jupyter prints, which end in `/lab?token=...` and such."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise PtyError("invalid", "The url must be a Jupyter server's, as in http://host:8888.")
    base = re.sub(r"(/lab(/tree)?|/tree|/pty/mcp|/pty/api)$", "", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc}{base}"


class RemoteHost:
    def __init__(self, url: str, token: str | None) -> None:
        self.api = f"{server_address(url)}/pty/api"
        parts = urlsplit(url)
        self._token = token or parse_qs(parts.query).get("token", [""])[0]
        self.project: str | None = None
        """A folder on the server, to stand for the caller's own."""
        self._blocking: httpx2.Client | None = None
        self._tls = httpx2.create_ssl_context() if parts.scheme == "https" else False

    def headers(self, caller: Caller) -> dict[str, str]:
        headers: dict[str, str] = {"X-Pty-Source": caller.source}
        if caller.client:
            headers["X-Pty-Client"] = quote(caller.client)
        if self.project is None:
            headers["X-Pty-Terminal"] = quote(caller.terminal)
        if self._token:
            headers["Authorization"] = f"token {self._token}"
        return headers

    def terminal_url(self, terminal: str) -> str:
        return f"{self.api}/terminals/{_segment(terminal)}"

    def call(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        self._blocking = self._blocking or httpx2.Client(timeout=_TIMEOUT, verify=self._tls)
        try:
            response = self._blocking.request(**self._request(operation, arguments, caller))
        except httpx2.TransportError as error:
            raise self._unreachable(error) from error
        return self._decode(response)

    async def call_async(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        # A pool would be tied to one event loop, and the client is not.
        async with httpx2.AsyncClient(timeout=_TIMEOUT, verify=self._tls) as http:
            try:
                response = await http.request(**self._request(operation, arguments, caller))
            except httpx2.TransportError as error:
                raise self._unreachable(error) from error
        return self._decode(response)

    def close(self) -> None:
        if self._blocking is not None:
            self._blocking.close()
            self._blocking = None

    def _request(
        self, operation: Operation, arguments: Mapping[str, Any], caller: Caller
    ) -> dict[str, Any]:
        rest = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in arguments.items()}
        route = operation.route
        for name in re.findall(r"\{(\w+)\}", route):
            value = rest.pop(name, None)
            if value == "" or (value is None and name != "terminal"):
                raise PtyError("invalid", f"{operation.name} needs a value for {name!r}.")
            route = route.replace(f"{{{name}}}", "-" if value is None else _segment(str(value)))
        if operation.waits:
            rest.setdefault("timeout", None)  # Left out, REST would give up after 30 seconds.
        query = {} if self.project is None else {"project": self.project}
        request = {
            "method": operation.method,
            "url": self.api + route,
            "headers": self.headers(caller),
        }
        if operation.method == "GET":
            return {**request, "params": query | rest}
        return {**request, "params": query, "json": rest}

    def _decode(self, response: httpx2.Response) -> dict[str, Any]:
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if isinstance(reply, dict):
            if response.is_success:
                return reply
            if reply.get("code") in HTTP_STATUS:
                raise PtyError(reply["code"], reply["message"])
        if response.status_code in (401, 403) or response.is_redirect:
            raise PtyError("forbidden", f"{self.api} asks for a login. Check the token.")
        raise PtyError(
            "unavailable",
            f"{self.api} answered {response.status_code}. Check the address, and that "
            "jupyter-pty is installed there with terminals enabled.",
        )

    def _unreachable(self, error: Exception) -> PtyError:
        return PtyError(
            "unavailable", f"{self.api} cannot be reached: {error}. Check that Jupyter is running."
        )


def _segment(text: str) -> str:
    """Unquoted, `..` would be taken for a step up the path, and `-` for the default terminal."""
    return "%2D" if text == "-" else quote(text, safe="").replace(".", "%2E")
