"""An agent for tests: the official client, and a model's way of reading what it gets."""

import contextlib
import json
import re
from pathlib import Path

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from jupyter_pty import AsyncClient
from jupyter_pty.caller import Caller
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.passwords import local_pages
from jupyter_pty.mcp.server import build_server
from tests.support import needs

CLIENTS = Path(__file__).parent / "clients"


def installed(path):
    return path if path.exists() else needs.missing("tests/mcp/clients/install.sh has not run")


def node(script):
    installed(CLIENTS / "node_modules")
    return [needs.program("node"), CLIENTS / script]


class Model:
    def __init__(self, session):
        self.session = session

    async def __call__(self, tool, **arguments):
        return await self._text(tool, arguments, is_error=False)

    async def refused(self, tool, **arguments):
        return await self._text(tool, arguments, is_error=True)

    async def follow(self, reply, tool):
        """Make the call that the reply's notes spell out."""
        spelt = re.search(rf"{tool}\((.*?)\)", "\n".join(notes(reply)))[1]
        arguments = json.loads("{" + re.sub(r"(\w+)=", r'"\1":', spelt) + "}")
        return await self(tool, **arguments)

    async def _text(self, tool, arguments, is_error):
        result = await self.session.call_tool(tool, arguments)
        (content,) = result.content
        assert (result.is_error, result.structured_content) == (is_error, None), content.text
        assert len(content.text.encode()) <= 10_000 or "max_chars" in arguments
        return content.text


def notes(reply):
    return re.search(r"(\n\[.*\])*\Z", reply)[0].split("\n")[1:]


def body(reply):
    """What stands between the status and the notes."""
    return reply.removesuffix("\n".join(notes(reply))).partition("\n")[2]


@contextlib.asynccontextmanager
async def over_http(jupyter, query="", **options):
    # There is no TLS here, and loading the certificates would take longer than most calls.
    async with httpx2.AsyncClient(headers=jupyter.headers, timeout=60, verify=False) as http:
        transport = streamable_http_client(f"{jupyter.url}pty/mcp?{query}", http_client=http)
        async with mcp.Client(transport, **options) as session:
            yield Model(session)


@contextlib.asynccontextmanager
async def in_process(**options):
    """Here a test can patch the limits."""
    async with AsyncClient() as client:
        server = build_server(Agent(client, Caller.here("agent")), "all", local_pages(client, "."))
        async with mcp.Client(server, **options) as session:
            yield Model(session)
