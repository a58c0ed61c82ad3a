"""MCP on standard input and output, for the local host or a Jupyter server."""

import asyncio
import os
import signal
import sys
from functools import partial

from mcp.server.stdio import stdio_server

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.errors import PtyError
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.configs import GIT_VARIABLES
from jupyter_pty.mcp.confinement import confined
from jupyter_pty.mcp.passwords import local_pages, page_on
from jupyter_pty.mcp.server import build_server
from jupyter_pty.mcp.sessions import new_session, stay_present
from jupyter_pty.mcp.tools import ToolSet
from jupyter_pty.models.names import name_for_path
from jupyter_pty.system.folders import is_within
from jupyter_pty.system.loading import without_plugins


def serve_stdio(
    *,
    tools: ToolSet = "default",
    url: str | None = None,
    token: str | None = None,
    project: str | None = None,
    client: str | None = None,
    sandbox: str | None = None,
) -> None:
    """Serve until standard input ends. With `url`, `project` is a folder on that server."""
    # The SDK reads in a thread, for which a KeyboardInterrupt would wait until the next line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_serve(AsyncClient(url, token), tools, project, client, sandbox))
    except* BrokenPipeError:
        pass  # The client has gone without waiting for its answer.


async def _serve(
    connection: AsyncClient,
    tools: ToolSet,
    project: str | None,
    client: str | None,
    sandbox: str | None,
) -> None:
    host, session = connection.host, new_session()
    if isinstance(host, LocalHost):
        caller = _caller(_folder(project), client, session)
        if sandbox is not None:
            caller = await confined(connection, caller, sandbox, caller.cwd)
        server = build_server(Agent(connection, caller), tools, local_pages(connection, caller.cwd))
    elif sandbox is not None or host.has_agent_token:
        from jupyter_pty.mcp.forwarding import build_forwarder

        given = {"project": project, "client": client, "sandbox": sandbox}
        options = {name: value for name, value in given.items() if value is not None}
        server = build_forwarder(host, tools, options, session)
    else:
        host.project = project
        agent = Agent(connection, _caller(_folder(None), client, session))
        server = build_server(agent, tools, partial(page_on, host.server))
    with without_plugins():  # The caller has its variables by now.
        async with connection, stdio_server() as (reader, writer):
            staying = (
                None
                if isinstance(host, LocalHost)
                else asyncio.create_task(stay_present(host, session))
            )
            await server.run(reader, writer, server.create_initialization_options())
            if staying is not None:
                staying.cancel()


def _caller(folder: str, client: str | None, session: str) -> Caller:
    return Caller(
        source="agent",
        client=client,
        session=session,
        session_pid=os.getpid(),
        terminal=name_for_path(folder),
        cwd=folder,
        env=_variables(),
    )


def _folder(project: str | None) -> str:
    if project is None:
        here = Caller.here().cwd
        # Desktop applications start their servers in `/` or System32, where nobody works.
        system = os.environ.get("SYSTEMROOT")
        is_nowhere = here == os.path.dirname(here) or (system and is_within(here, system))
        return os.path.expanduser("~") if is_nowhere else here
    folder = os.path.abspath(os.path.expanduser(project))
    if not os.path.isdir(folder):
        raise PtyError("invalid", f"The project {folder!r} is not a folder. Give one that exists.")
    return folder


def _variables() -> dict[str, str]:
    """uvx puts its throwaway environment first on PATH, where it would hide the user's Python."""
    # Gemini passes on as empty those that its configuration names and that are not set.
    env = {name: value for name, value in os.environ.items() if value or name not in GIT_VARIABLES}
    first, _, rest = env.get("PATH", "").partition(os.pathsep)
    is_ours = first == os.path.dirname(sys.executable)
    if "UV" in env and is_ours and rest and env.get("VIRTUAL_ENV") != sys.prefix:
        env["PATH"] = rest + os.pathsep + first
    return env
