"""The subcommands that connect an AI agent. The MCP library takes a second to import."""

import json
from pathlib import Path

from jupyter_pty.cli.invocation import Invocation, tell, write, write_json


def serve(invocation: Invocation) -> int:
    """Serve MCP on stdin and stdout, for the local host or, with `--url`, a Jupyter server's."""
    from jupyter_pty.mcp.loading import load_stdio

    arguments = invocation.arguments
    load_stdio()(
        tools=arguments.get("tools", "default"),
        url=invocation.url,
        token=invocation.token,
        project=arguments.get("project"),
        client=arguments.get("client"),
        sandbox=arguments.get("sandbox"),
    )
    return 0


def configuration(invocation: Invocation) -> int:
    """Print an MCP client's configuration, or merge it into the client's file."""
    from jupyter_pty.mcp.configs import client_config, client_file

    arguments = invocation.arguments
    client = arguments["client"]
    config = client_config(client, url=invocation.url, sandbox=arguments.get("sandbox"))
    if arguments.get("install") or "file" in arguments:
        from jupyter_pty.mcp.installing import install

        file = Path(arguments.get("file") or client_file(client)).expanduser()
        changed = install(config, file)
        if invocation.json:
            write_json({"file": str(file), "changed": changed})
        else:
            done = f"Wrote it to {file}." if changed else f"{file} has it already."
            tell(f"{done} {config.token_advice}".strip())
    elif invocation.json:
        write_json({"text": config.text, "where": config.where})
    else:
        write(config.text)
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
