"""MCP resources: the list of terminals, and each one's output, screen and status."""

import re
from urllib.parse import quote, unquote

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp.agent import Agent

_ROOT = "pty://terminals"
_VIEWS = {
    "output": ("read_output", "The end of a terminal's output."),
    "screen": ("read_screen", "What a terminal shows now."),
    "status": ("terminal_status", "A terminal's state, folder and running command."),
}
_MOST_LISTED = 30
"""Terminals. The others can still be read through the resource templates."""

TEMPLATES = [
    {
        "name": view,
        "uriTemplate": f"{_ROOT}/{{terminal}}/{view}",
        "description": description,
        "mimeType": "text/plain",
    }
    for view, (_, description) in _VIEWS.items()
]


async def terminal_names(agent: Agent) -> list[str]:
    """The most recently active first."""
    try:
        terminals = await agent.call("list_terminals", {})
    except PtyError as error:
        if error.code != "unavailable":
            raise
        return []  # Clients list at start-up, and some drop a server that fails then.
    return [each.name for each in sorted(terminals, key=lambda each: -each.last_activity)]


async def list_resources(agent: Agent) -> list[dict[str, str]]:
    listed = [(_ROOT, "terminals", "Every terminal, with what it is running.")]
    for name in (await terminal_names(agent))[:_MOST_LISTED]:
        listed += [
            (f"{_ROOT}/{quote(name, safe='')}/{view}", f"{name} {view}", description)
            for view, (_, description) in _VIEWS.items()
        ]
    return [
        {"uri": uri, "name": name, "description": description, "mimeType": "text/plain"}
        for uri, name, description in listed
    ]


async def read_resource(agent: Agent, uri: str) -> str:
    if uri == _ROOT:
        return await agent.reply("list_terminals", {})
    parts = re.fullmatch(rf"{_ROOT}/([^/]+)/({'|'.join(_VIEWS)})", uri)
    if parts is None:
        raise PtyError(
            "not_found",
            f"There is no resource {uri[:200]!r}. Use {_ROOT} or {_ROOT}/NAME/{'|'.join(_VIEWS)}.",
        )
    return await agent.reply(_VIEWS[parts[2]][0], {"terminal": unquote(parts[1])})
