"""A file on its way to or from a Jupyter server. It blocks."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import httpx2

from jupyter_pty.caller import Caller
from jupyter_pty.client.remote.host import RemoteHost
from jupyter_pty.client.remote.request import as_rest
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import EXPORT, IMPORT


@contextlib.contextmanager
def download(
    host: RemoteHost, arguments: Mapping[str, Any], caller: Caller
) -> Iterator[tuple[dict[str, Any], Iterable[bytes]]]:
    request = as_rest(EXPORT, arguments)
    with _exchange(host, EXPORT, request.route, request.query, caller, None) as response:
        if "X-Pty-Export" not in response.headers:
            host.decode(response, response.read())
            raise PtyError("unavailable", f"{host.api} answered, but not with a file.")
        yield json.loads(response.headers["X-Pty-Export"]), response.iter_bytes()


def upload(
    host: RemoteHost, arguments: Mapping[str, Any], caller: Caller, pieces: Iterable[bytes]
) -> dict[str, Any]:
    query = json.loads(as_rest(IMPORT, arguments).body or b"{}")
    with _exchange(host, IMPORT, IMPORT.route, query, caller, pieces) as response:
        return host.decode(response, response.read())


@contextlib.contextmanager
def _exchange(
    host: RemoteHost,
    operation: Operation,
    route: str,
    query: dict[str, Any],
    caller: Caller,
    content: Iterable[bytes] | None,
) -> Iterator[httpx2.Response]:
    settings = dict(host.http_settings)
    if content is not None:
        # Buffers on the way may hold minutes of work for the host when the last byte has left.
        settings["timeout"] = httpx2.Timeout(settings["timeout"], read=None, write=None)
    try:
        with (
            httpx2.Client(**settings) as http,
            http.stream(
                operation.method,
                host.api + route,
                params=query | ({} if host.project is None else {"project": host.project}),
                headers={"Content-Type": "application/octet-stream", **host.headers(caller)},
                content=content,
            ) as response,
        ):
            yield response
    except httpx2.TransportError as error:
        raise host.failure(error) from error
