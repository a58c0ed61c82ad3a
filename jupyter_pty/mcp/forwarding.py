"""An MCP server that passes each request on to a Jupyter server's MCP address.

Only that address takes an agent token or confines its caller. It keeps no state, so a request
needs no handshake, and the SDK here deals with the client's revision of the protocol.
"""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

import httpx2
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from pydantic import BaseModel

from jupyter_pty.client.remote import RemoteHost
from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import guide, limits
from jupyter_pty.mcp.server import Context, as_protocol_error, reporting_progress
from jupyter_pty.mcp.tools import ToolSet, manifest
from jupyter_pty.version import __version__

Result = TypeVar("Result", bound=BaseModel)

_HEADERS = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-06-18"}


def build_forwarder(host: RemoteHost, tools: ToolSet, options: Mapping[str, str]) -> Server[Any]:
    """`options` are the query of the MCP address."""

    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        """From here, since some clients drop a server that is away as they start."""
        return types.ListToolsResult.model_validate(manifest(tools))

    def forward(method: str, result: type[Result]) -> Callable[[Context, Any], Awaitable[Result]]:
        async def answer(context: Context, params: BaseModel | None) -> Result:
            given = params.model_dump(by_alias=True, exclude_none=True) if params else {}
            given.pop("_meta", None)
            with as_protocol_error():
                async with reporting_progress(context.session.report_progress):
                    return result.model_validate(await _ask(host, options, method, given))

        return answer

    return Server(
        "jupyter-pty",
        version=__version__,
        instructions=guide.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=forward("tools/call", types.CallToolResult),
        on_list_resources=forward("resources/list", types.ListResourcesResult),
        on_list_resource_templates=forward(
            "resources/templates/list", types.ListResourceTemplatesResult
        ),
        on_read_resource=forward("resources/read", types.ReadResourceResult),
        on_list_prompts=forward("prompts/list", types.ListPromptsResult),
        on_get_prompt=forward("prompts/get", types.GetPromptResult),
        on_completion=forward("completion/complete", types.CompleteResult),
    )


async def _ask(host: RemoteHost, options: Mapping[str, str], method: str, params: object) -> Any:
    silence = host.longest_silence + limits.LONGEST_TIMEOUT
    try:
        async with httpx2.AsyncClient(**host.http_settings) as http:
            response = await http.post(
                f"{host.server}/pty/mcp",
                params=options,
                headers=_HEADERS | host.login(),
                json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params},
                timeout=httpx2.Timeout(host.longest_silence, read=silence),
            )
    except (httpx2.RequestError, ImportError) as error:
        raise host.failure(error) from None
    if response.headers.get("Content-Type", "").startswith("text/event-stream"):
        events = httpx2.EventSource(response, max_event_size=None)
        messages = [json.loads(event.data) for event in events if event.data]
    else:
        messages = [host.decode(response, response.content)]
    for message in messages:
        if "error" in message:
            raise MCPError(message["error"]["code"], message["error"]["message"])
        if "result" in message:
            return message["result"]
    raise PtyError("unavailable", f"{host.server} gave no answer. Look before you repeat the call.")
