"""An MCP server that passes each request on to a Jupyter server's MCP address.

Only that address takes an agent token or confines its caller. It keeps no state, so a request
needs no handshake, and the SDK here deals with the client's revision of the protocol.
"""

import json
from collections.abc import Mapping
from typing import Any

import httpx2
from mcp.server.lowlevel import Server

from jupyter_pty.client.remote.host import RemoteHost
from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import limits
from jupyter_pty.mcp.abilities import Abilities
from jupyter_pty.mcp.confinement import SANDBOX_ID
from jupyter_pty.mcp.sdk import Json, Request, protocol_error
from jupyter_pty.mcp.server import reporting_progress, server_for, tool_list
from jupyter_pty.mcp.sessions import SESSION_ID
from jupyter_pty.mcp.tools import ToolSet

_HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}


def build_forwarder(
    host: RemoteHost, tools: ToolSet, options: Mapping[str, str], session: str
) -> Server[Any]:
    """`options` are the query of the MCP address."""
    headers = dict(_HEADERS)

    async def answer(request: Request) -> Json:
        if request.method == "tools/list":
            return tool_list(tools, request)  # Some clients drop a server that is away at first.
        # The server's questions would not get back to the client, so it is to ask none.
        headers[SESSION_ID] = session + Abilities(shows_apps=request.abilities.shows_apps).suffix
        async with reporting_progress(request.report_progress):
            return await _ask(host, options, headers, request.method, request.params)

    return server_for(answer)


async def _ask(
    host: RemoteHost, options: Mapping[str, str], headers: dict[str, str], method: str, params: Json
) -> Json:
    silence = host.longest_silence + limits.LONGEST_TIMEOUT
    try:
        async with httpx2.AsyncClient(**host.http_settings) as http:
            response = await http.post(
                f"{host.server}/pty/mcp",
                params=options,
                headers=headers | host.login(),
                json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params},
                timeout=httpx2.Timeout(host.longest_silence, read=silence),
            )
    except (httpx2.RequestError, ImportError) as error:
        raise host.failure(error) from None
    if SANDBOX_ID in response.headers:
        headers.setdefault(SANDBOX_ID, response.headers[SANDBOX_ID])
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        events = httpx2.EventSource(response, max_event_size=None)
        messages = [json.loads(event.data) for event in events if event.data]
    else:
        messages = [host.decode(response, response.content)]
    for message in messages:
        if "error" in message:
            raise protocol_error(message["error"]["code"], message["error"]["message"])
        if "result" in message:
            return dict(message["result"])
    raise PtyError("unavailable", f"{host.server} gave no answer. Look before you repeat the call.")
