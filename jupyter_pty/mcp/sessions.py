"""A session is one run of an agent's client. The host gives each a shell of its own."""

import asyncio
import contextlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_pty.client.remote.host import RemoteHost

SESSION_ID = "Mcp-Session-Id"
KEEP_ALIVE = 30.0
"""Seconds between two signs of life on a session's stream, which proxies would cut if silent."""
_PAUSE = 5.0


def new_session() -> str:
    return os.urandom(12).hex()


async def stay_present(host: "RemoteHost", session: str) -> None:
    """A server cannot see this process, so it is shown a stream that ends with it."""
    import httpx2

    headers = host.login() | {SESSION_ID: session}
    while True:
        with contextlib.suppress(httpx2.RequestError, ImportError):  # The calls report these.
            async with httpx2.AsyncClient(**host.http_settings) as http:
                await http.get(f"{host.server}/pty/mcp", headers=headers, timeout=2 * KEEP_ALIVE)
        await asyncio.sleep(_PAUSE)
