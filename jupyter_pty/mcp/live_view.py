"""A running command as a live, read-only terminal in the client's chat (MCP Apps).

The client shows `static/live_view.html` beside each `run_command`. That page may reach no network,
so it asks the client to call `view_command`, a tool that is hidden from the model.
"""

import asyncio
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from jupyter_pty.mcp.abilities import APP_TYPE
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.models import Outcome

Json = dict[str, Any]

URI = "ui://jupyter-pty/live-view.html"
TOOL = "view_command"
_LINES, _MOST_CHARS, _MOST_RAW = 200, 30_000, 100_000
_LISTED = {
    "name": TOOL,
    "description": "What the live view of a command shows.",
    "inputSchema": {
        "type": "object",
        "properties": {
            "command_id": {"type": "integer"},
            "command": {"type": "string"},
            "terminal": {"type": "string"},
        },
    },
    "annotations": {"readOnlyHint": True},
    "_meta": {"ui": {"visibility": ["app"]}},
}


def with_view(manifest: Json) -> Json:
    link = {"_meta": {"ui": {"resourceUri": URI}}}
    tools = [each | link if each["name"] == "run_command" else each for each in manifest["tools"]]
    return {"tools": [*tools, _LISTED]}


def page() -> Json:
    text = (files("jupyter_pty.mcp") / "static/live_view.html").read_text("utf-8")
    return {
        "uri": URI,
        "mimeType": APP_TYPE,
        "text": text,
        "_meta": {"ui": {"prefersBorder": True}},
    }


async def view(agent: Agent, arguments: Mapping[str, Any]) -> Json:
    """Until `run_command` has returned, the page knows only that call's arguments."""
    from jupyter_pty.term.html import ansi_to_html  # No other client need wait for the emulator.

    agent = agent.onlooker
    command_id = arguments.get("command_id") or await _running(agent, arguments)
    if command_id is None:
        return {"status": "Starting", "html": "", "ended": False}
    glance = {"command_id": command_id, "timeout": 0, "max_chars": 1}
    outcome: Outcome = await agent.call("wait_for_output", glance)
    if outcome.screen is None:
        text = await _last_lines(agent, outcome)
    else:
        screen = await agent.call("read_screen", {"terminal": outcome.terminal, "format": "ansi"})
        text = screen.text
    return {
        "command_id": outcome.command_id,
        "status": f"{_status(outcome)} · {outcome.terminal}",
        "html": ansi_to_html(text),
        "ended": not outcome.is_under_way,
    }


async def _running(agent: Agent, arguments: Mapping[str, Any]) -> int | None:
    terminal = await agent.call("terminal_status", {"terminal": arguments.get("terminal") or None})
    for latest in await agent.call("list_commands", {"terminal": terminal.name, "limit": 1}):
        if latest.duration is None and latest.command == arguments.get("command"):
            return int(latest.id)
    return None


async def _last_lines(agent: Agent, outcome: Outcome) -> str:
    from jupyter_pty.term.html import recoloured, render_ansi

    tail = {"command_id": outcome.command_id, "tail": _LINES}
    plain = await agent.call("read_output", tail | {"max_chars": _MOST_CHARS})
    raw = await agent.call("read_output", tail | {"max_chars": _MOST_RAW, "raw": True})
    size = await agent.call("terminal_status", {"terminal": outcome.terminal})
    drawn = await asyncio.to_thread(render_ansi, raw.text.encode(), size.cols, size.rows)
    lines = recoloured(plain.text.split("\n")[::-1], drawn.split("\n")[::-1])[::-1]
    above = f"[{plain.omitted_lines:,} earlier lines]\n" if plain.omitted_lines else ""
    return above + "\n".join(lines)


def _status(outcome: Outcome) -> str:
    if outcome.state == "finished":
        return f"Exit {outcome.exit_code}"
    if outcome.state == "waiting_input":
        return f"Waiting for {'a password' if outcome.password else 'input'}"
    return outcome.state.capitalize()
