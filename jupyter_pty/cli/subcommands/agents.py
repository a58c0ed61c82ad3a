"""The subcommands that connect an AI agent. The MCP library takes a second to import."""

import json

from jupyter_pty.cli.invocation import Invocation, tell, write, write_json


def serve(invocation: Invocation) -> int:
    """Serve MCP on stdin and stdout, for the local host or, with `--url`, a Jupyter server's."""
    from jupyter_pty.mcp.stdio import serve_stdio

    arguments = invocation.arguments
    serve_stdio(
        tools=arguments.get("tools", "default"),
        url=invocation.url,
        token=invocation.token,
        project=arguments.get("project"),
        client=arguments.get("client"),
        sandbox=arguments.get("sandbox"),
    )
    return 0


def configuration(invocation: Invocation) -> int:
    """Print an MCP client's configuration, and say where it goes."""
    from jupyter_pty.mcp.configs import client_config

    config = client_config(**invocation.arguments, url=invocation.url)
    if invocation.json:
        write_json({"text": config.text, "where": config.where})
    else:
        write(config.text.rstrip("\n") + "\n")
        tell(config.where)
    return 0


def schema(invocation: Invocation) -> int:
    """Print the manifest of the MCP tools, as JSON."""
    from jupyter_pty.mcp.tools import manifest

    write(json.dumps(manifest(invocation.arguments.get("tools", "default")), indent=2) + "\n")
    return 0


def skill(invocation: Invocation) -> int:
    """Print a skill file that teaches an agent to use these terminals."""
    from jupyter_pty.mcp.guide import skill_file

    if invocation.json:
        write_json({"text": skill_file()})
    else:
        write(skill_file())
    return 0
