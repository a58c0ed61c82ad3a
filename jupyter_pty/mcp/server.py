"""The MCP server, the same on every transport. It keeps no state between requests."""

import asyncio
import contextlib
import dataclasses
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import guide, limits, prompts, resources
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.text import clipped
from jupyter_pty.mcp.tools import ToolSet, manifest
from jupyter_pty.version import __version__

Context = ServerRequestContext[Any]

_LONGEST_ERROR = 2000
_MOST_COMPLETIONS = 100


def build_server(
    agent: Agent, tools: ToolSet, on_call: Callable[[Agent], None] | None = None
) -> Server[Any]:
    """`on_call` is told of each tool call that follows a handshake, and on whose behalf it is."""
    requests = _Requests(agent, tools, on_call)
    return Server(
        "jupyter-pty",
        version=__version__,
        instructions=guide.INSTRUCTIONS,
        on_list_tools=requests.list_tools,
        on_call_tool=requests.call_tool,
        on_list_resources=requests.list_resources,
        on_list_resource_templates=requests.list_templates,
        on_read_resource=requests.read_resource,
        on_list_prompts=requests.list_prompts,
        on_get_prompt=requests.get_prompt,
        on_completion=requests.complete,
    )


class _Requests:
    def __init__(
        self, agent: Agent, tools: ToolSet, on_call: Callable[[Agent], None] | None
    ) -> None:
        self._agent, self._tools, self._on_call = agent, tools, on_call

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate(manifest(self._tools))

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        agent = self._named(context)
        if self._on_call is not None and context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS:
            self._on_call(agent)
        async with reporting_progress(context.session.report_progress):
            result = await tool_result(agent, params.name, params.arguments or {})
        return types.CallToolResult.model_validate(result)

    async def list_resources(self, context: Context, params: object) -> types.ListResourcesResult:
        with as_protocol_error():
            return types.ListResourcesResult(resources=await resources.list_resources(self._agent))

    async def list_templates(
        self, context: Context, params: object
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=resources.TEMPLATES)

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        with as_protocol_error():
            text = await resources.read_resource(self._agent, params.uri)
        content = types.TextResourceContents(uri=params.uri, mime_type="text/plain", text=text)
        return types.ReadResourceResult(contents=[content])

    async def list_prompts(self, context: Context, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=prompts.PROMPTS)

    async def get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        with as_protocol_error():
            text = await prompts.prompt_text(self._agent, params.name, params.arguments or {})
        message = types.PromptMessage(role="user", content=_text(text))
        return types.GetPromptResult(messages=[message])

    async def complete(
        self, context: Context, params: types.CompleteRequestParams
    ) -> types.CompleteResult:
        names = []
        if params.argument.name == "terminal":
            with as_protocol_error():
                names = await resources.terminal_names(self._agent)
        values = [name for name in names if name.startswith(params.argument.value)]
        return types.CompleteResult(completion=types.Completion(values=values[:_MOST_COMPLETIONS]))

    def _named(self, context: Context) -> Agent:
        """History names the client as it names itself, unless it was given a name."""
        agent, introduction = self._agent, context.session.client_params
        if agent.caller.client is not None or introduction is None:
            return agent
        caller = dataclasses.replace(agent.caller, client=clipped(introduction.client_info.name))
        return dataclasses.replace(agent, caller=caller)


async def tool_result(agent: Agent, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """In text alone: given `structuredContent`, some clients show the model nothing else."""
    try:
        text, is_error = await agent.reply(name, arguments), False
    except PtyError as error:
        text, is_error = _explain(error), True
    return {"content": [{"type": "text", "text": _encodable(text)}], "isError": is_error}


@contextlib.asynccontextmanager
async def reporting_progress(send: Callable[..., Awaitable[None]]) -> AsyncIterator[None]:
    async def report() -> None:
        for beat in itertools.count(1):
            await asyncio.sleep(limits.PROGRESS_EVERY)
            seconds = beat * limits.PROGRESS_EVERY
            await send(seconds, message=f"Waiting, {seconds:g} s")

    reporting = asyncio.create_task(report())
    try:
        yield
    finally:
        reporting.cancel()


@contextlib.contextmanager
def as_protocol_error() -> Iterator[None]:
    try:
        yield
    except PtyError as error:
        code = types.INTERNAL_ERROR if error.code == "unavailable" else types.INVALID_PARAMS
        raise MCPError(code, _explain(error)) from None


def _explain(error: PtyError) -> str:
    return f"{error.code}: {clipped(error.message, _LONGEST_ERROR)}"


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=_encodable(text))


def _encodable(text: str) -> str:
    """A folder's name may hold bytes that are not UTF-8, which JSON cannot carry."""
    return text.encode(errors="replace").decode()
