"""The MCP server, the same on every transport. It keeps no state between requests."""

import asyncio
import contextlib
import dataclasses
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

import mcp.types as types
from mcp.server.lowlevel import Server

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import guide, limits, prompts, resources
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.sdk import Answer, Json, Request, new_server, protocol_error
from jupyter_pty.mcp.steps import explain
from jupyter_pty.mcp.text import clipped
from jupyter_pty.mcp.tools import ToolSet, manifest
from jupyter_pty.version import __version__

_MOST_COMPLETIONS = 100


def build_server(seated: Agent, tools: ToolSet) -> Server[Any]:
    # Clients list resources as they start, and one that never goes on to work needs no shell.
    agent = dataclasses.replace(seated, caller=dataclasses.replace(seated.caller, session=None))

    async def answer(request: Request) -> Json:
        params = request.params
        match request.method:
            case "tools/list":
                return manifest(tools)
            case "tools/call":
                named = _named(seated, request.client)
                async with reporting_progress(request.report_progress):
                    return await _tool_result(
                        named, tools, params["name"], params.get("arguments", {})
                    )
            case "resources/list":
                return {"resources": await resources.list_resources(agent)}
            case "resources/templates/list":
                return {"resourceTemplates": resources.TEMPLATES}
            case "resources/read":
                text = await resources.read_resource(agent, params["uri"])
                content = {"uri": params["uri"], "mimeType": "text/plain", "text": _encodable(text)}
                return {"contents": [content]}
            case "prompts/list":
                return {"prompts": prompts.PROMPTS}
            case "prompts/get":
                named = _named(seated, request.client)
                text = await prompts.prompt_text(named, params["name"], params.get("arguments", {}))
                return {"messages": [{"role": "user", "content": _text(text)}]}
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


async def _tool_result(
    agent: Agent, tools: ToolSet, name: str, arguments: Mapping[str, Any]
) -> Json:
    """In text alone: given `structuredContent`, some clients show the model nothing else."""
    try:
        text, is_error = await agent.reply(name, arguments), False
    except PtyError as error:
        text, is_error = explain(error, tools), True
    return {"content": [_text(text)], "isError": is_error}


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


def _text(text: str) -> Json:
    return {"type": "text", "text": _encodable(text)}


def _encodable(text: str) -> str:
    """A folder's name may hold bytes that are not UTF-8, which JSON cannot carry."""
    return text.encode(errors="replace").decode()
