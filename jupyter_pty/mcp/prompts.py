"""MCP prompts: a usage guide, troubleshooting, and explaining a failed command."""

from collections.abc import Mapping
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import guide
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.steps import explain
from jupyter_pty.mcp.text import clipped

PROMPTS: list[dict[str, Any]] = [
    {"name": "usage_guide", "description": "How to work in these terminals."},
    {
        "name": "troubleshoot",
        "description": "Find out why a terminal is stuck or misbehaves.",
        "arguments": [{"name": "terminal", "description": "Name or id.", "required": False}],
    },
    {
        "name": "explain_failure",
        "description": "Explain the latest command that failed, from its output.",
        "arguments": [
            {"name": "terminal", "description": "Name or id. Default: any.", "required": False}
        ],
    },
]


async def prompt_text(agent: Agent, name: str, arguments: Mapping[str, str]) -> str:
    terminal = arguments.get("terminal") or None
    match name:
        case "usage_guide":
            return guide.USAGE
        case "troubleshoot":
            return await _troubleshoot(agent, terminal)
        case "explain_failure":
            return await _explain_failure(agent, terminal)
    names = ", ".join(prompt["name"] for prompt in PROMPTS)
    raise PtyError("not_found", f"There is no prompt {name[:80]!r}. Use one of: {names}.")


async def _troubleshoot(agent: Agent, terminal: str | None) -> str:
    try:
        is_confined = agent.caller.sandbox is not None
        facts = [] if is_confined else [await agent.reply("health_report", {})]
        if terminal is None:
            facts.append(await agent.reply("list_terminals", {}))
        else:
            facts.append(await agent.reply("read_screen", {"terminal": terminal}))
    except PtyError as error:
        facts = [explain(error)]  # This error may be the one to explain.
    return "\n".join([guide.TROUBLESHOOTING, "How things stand:", *map(_quoted, facts)])


async def _explain_failure(agent: Agent, terminal: str | None) -> str:
    failed = await agent.call("list_commands", {"terminal": terminal, "failed": True, "limit": 1})
    if not failed:
        return "Tell me that the terminals' history holds no failed command to explain."
    command = failed[0]
    output = await agent.reply(
        "read_output", {"terminal": command.terminal, "command_id": command.id}
    )
    return (
        f"This command ended with exit code {command.exit_code} in {command.cwd}. Explain why, "
        f"and suggest a fix. Run nothing yet.\n{_quoted(clipped(command.command, 1000))}\n"
        f"Its output:\n{_quoted(output)}"
    )


def _quoted(text: str) -> str:
    """A prompt speaks as the user, so output must not be able to end its own fence."""
    fence = "```"
    while fence in text:
        fence *= 2
    return f"{fence}\n{text}\n{fence}"
