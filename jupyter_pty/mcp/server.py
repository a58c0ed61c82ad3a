"""The MCP server, the same on every transport. It keeps no state between requests."""

import asyncio
import contextlib
import dataclasses
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import mcp.types as types
from mcp.server.lowlevel import Server

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import guide, limits, live_view, prompts, resources
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.calls import ToolCall, encodable, text_content
from jupyter_pty.mcp.passwords import Pages
from jupyter_pty.mcp.sdk import Answer, Json, Request, new_server, protocol_error
from jupyter_pty.mcp.steps import explain
from jupyter_pty.mcp.text import clipped
from jupyter_pty.mcp.tools import ToolSet, manifest
from jupyter_pty.version import __version__

_MOST_COMPLETIONS = 100


def build_server(
    seated: Agent,
    tools: ToolSet,
    pages: Pages,
    complete: Callable[[Request], Request] = lambda request: request,
) -> Server[Any]:
    """`complete` adds to a request what only the transport knows."""
    # Clients list resources as they start, and one that never goes on to work needs no shell.
    agent = dataclasses.replace(seated, caller=dataclasses.replace(seated.caller, session=None))

    async def answer(request: Request) -> Json:
        request, params = complete(request), request.params
        match request.method:
            case "tools/list":
                return tool_list(tools, request)
            case "tools/call":
                call = ToolCall(_named(seated, request.client), request, pages)
                async with reporting_progress(request.report_progress):
                    return await call.result(tools)
            case "resources/list":
                return {"resources": await resources.list_resources(agent)}
            case "resources/templates/list":
                return {"resourceTemplates": resources.TEMPLATES}
            case "resources/read" if params["uri"] == live_view.URI:
                return {"contents": [live_view.page()]}
            case "resources/read":
                text = await resources.read_resource(agent, params["uri"])
                content = {"uri": params["uri"], "mimeType": "text/plain", "text": encodable(text)}
                return {"contents": [content]}
            case "prompts/list":
                return {"prompts": prompts.PROMPTS}
            case "prompts/get":
                named = _named(seated, request.client)
                text = await prompts.prompt_text(named, params["name"], params.get("arguments", {}))
                return {"messages": [{"role": "user", "content": text_content(text)}]}
            case "completion/complete":
                return {"completion": {"values": await _completions(agent, params["argument"])}}
        raise protocol_error(types.METHOD_NOT_FOUND, "Method not found")

    return server_for(answer)


def server_for(answer: Answer) -> Server[Any]:
    """Our server, in which a `PtyError` from `answer` is an error of the protocol."""

    async def explained(request: Request) -> Json:
        try:
            return await answer(request)
        except PtyError as error:
            code = types.INTERNAL_ERROR if error.code == "unavailable" else types.INVALID_PARAMS
            raise protocol_error(code, explain(error)) from None

    return new_server("jupyter-pty", __version__, guide.INSTRUCTIONS, explained)


def tool_list(tools: ToolSet, request: Request) -> Json:
    return live_view.with_view(manifest(tools)) if request.abilities.shows_apps else manifest(tools)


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


def _named(agent: Agent, client: str | None) -> Agent:
    """History names the client as it names itself, unless it was given a name."""
    if agent.caller.client is not None or client is None:
        return agent
    caller = dataclasses.replace(agent.caller, client=clipped(client))
    return dataclasses.replace(agent, caller=caller)


async def _completions(agent: Agent, argument: Json) -> list[str]:
    names = await resources.terminal_names(agent) if argument["name"] == "terminal" else []
    return [name for name in names if name.startswith(argument["value"])][:_MOST_COMPLETIONS]
