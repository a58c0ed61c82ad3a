"""Drives a server with version 1 of the Python SDK: python sdk1.py URL TOKEN COMMAND.

The first progress notification makes the file `progressed`, for which the command may wait.
"""

import asyncio
import json
import sys
from pathlib import Path

import httpx
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def progressed(*_):
    Path("progressed").touch()


async def main(url, token, command):
    async with (
        httpx.AsyncClient(headers={"Authorization": f"token {token}"}, timeout=60) as http,
        streamable_http_client(url, http_client=http) as (reader, writer, _),
        ClientSession(reader, writer) as session,
    ):
        await session.initialize()
        listed = await session.list_tools()
        ran = await session.call_tool(
            "run_command", {"command": command, "terminal": "t"}, progress_callback=progressed
        )
        refused = await session.call_tool("read_screen", {"terminal": "none"})
        terminals = await session.read_resource("pty://terminals")
    return {
        "tools": [tool.name for tool in listed.tools],
        "reply": ran.content[0].text,
        "refused": refused.isError,
        "terminals": terminals.contents[0].text,
    }


print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
