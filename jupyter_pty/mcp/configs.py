"""A configuration to paste into each MCP client. None holds a token: each says where one goes."""

import json
import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import limits
from jupyter_pty.ops.table import OPERATIONS

NAME = "jupyter-pty"
_VARIABLE = "JUPYTER_PTY_TOKEN"
_PLACEHOLDER = "PASTE_THE_TOKEN_HERE"
_PROMPTED = "jupyter-token"
_OPTIONS = ("project", "sandbox", "tools")

GIT_VARIABLES = (
    *("SSH_AUTH_SOCK", "GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN"),
    *("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"),
)
"""What `git` needs to commit and push. Gemini and Codex pass them on only if they are named."""


@dataclass(frozen=True)
class ClientConfig:
    document: dict[str, Any]
    is_toml: bool
    file: str
    """Where it goes, in words."""
    token_advice: str

    @property
    def text(self) -> str:
        if self.is_toml:
            return _toml(self.document)
        return json.dumps(self.document, indent=2, ensure_ascii=False) + "\n"

    @property
    def where(self) -> str:
        return f"Merge this into {self.file}, or add --install. {self.token_advice}".strip()


@dataclass(frozen=True, kw_only=True)
class _Dialect:
    file: str
    token: str
    """How its file refers to the token."""
    section: str = "mcpServers"
    stdio: dict[str, Any] = field(default_factory=dict)
    http: dict[str, Any] | None = field(default_factory=dict)
    """None where the file takes only commands."""
    url_key: str = "url"
    project: str | None = None
    """Its variable for the open folder, where it may start a server somewhere else."""


_DIALECTS = {
    "claude-code": _Dialect(
        file=".mcp.json in the project", token=f"${{{_VARIABLE}}}", http={"type": "http"}
    ),
    "claude-desktop": _Dialect(
        file="claude_desktop_config.json (Settings > Developer > Edit Config)",
        token=_PLACEHOLDER,
        http=None,
    ),
    "cursor": _Dialect(
        file=".cursor/mcp.json in the project",
        token=f"${{env:{_VARIABLE}}}",
        project="${workspaceFolder}",
    ),
    "cline": _Dialect(
        file="cline_mcp_settings.json (MCP Servers > Configure > Configure MCP Servers)",
        token=_PLACEHOLDER,
        http={"type": "streamableHttp"},
    ),
    "vscode": _Dialect(
        file=".vscode/mcp.json in the workspace",
        token=f"${{input:{_PROMPTED}}}",
        section="servers",
        stdio={"type": "stdio"},
        http={"type": "http"},
        project="${workspaceFolder}",
    ),
    "codex": _Dialect(file="~/.codex/config.toml", token=_VARIABLE, section="mcp_servers"),
    # OpenCode 2 would nest this under `servers`, but it still reads the shape of OpenCode 1.
    "opencode": _Dialect(
        file="opencode.json in the project, or in ~/.config/opencode",
        token=f"{{env:{_VARIABLE}}}",
        section="mcp",
        stdio={"type": "local"},
        http={"type": "remote", "oauth": False},
    ),
    "gemini": _Dialect(
        file="~/.gemini/settings.json, or .gemini/settings.json in the project",
        token=f"${{{_VARIABLE}}}",
        url_key="httpUrl",
    ),
}

CLIENTS = tuple(_DIALECTS)


def client_config(
    client: str, *, url: str | None = None, sandbox: str | None = None
) -> ClientConfig:
    """For the local host on stdio or, with `url`, for that Jupyter server."""
    dialect = _DIALECTS.get(client)
    if dialect is None:
        raise PtyError("invalid", f"There is no client {client!r}. Use: {', '.join(CLIENTS)}.")
    options = {k: v for k, v in parse_qsl(urlsplit(url or "").query) if k in _OPTIONS}
    if sandbox is not None:
        options["sandbox"] = sandbox
    entry = (
        _local(client, dialect, options) if url is None else _remote(client, dialect, url, options)
    )
    document: dict[str, Any] = {dialect.section: {NAME: entry}}
    advice = ""
    if url is not None and _VARIABLE in dialect.token:
        advice = f"Set {_VARIABLE} to the server's token before you start the client."
    elif url is not None and _PROMPTED in dialect.token:
        asked = {"type": "promptString", "id": _PROMPTED, "description": "Jupyter token"}
        document["inputs"] = [asked | {"password": True}]
    elif url is not None:
        advice = f"Put the server's token in place of {_PLACEHOLDER}."
    if client == "codex":
        # It waits only a second for an optional server, and then begins its turn without it.
        entry |= {"required": True, "startup_timeout_sec": 60}
        # It may cut a reply at 10 KB, and `max_chars` lets these be four times that.
        long = [op.name for op in OPERATIONS.values() if "max_chars" in op.parameters]
        entry["tools"] = {name: {"output_token_limit": limits.LARGEST_REPLY // 3} for name in long}
    if client == "claude-code":
        entry["alwaysLoad"] = True  # For the same reason. It also spares a search for the tools.
    return ClientConfig(document, client == "codex", dialect.file, advice)


def client_file(client: str) -> Path:
    """The first of the client's usual files that exists, or else the first."""

    def folder(variable: str, default: str) -> Path:
        return Path(os.environ.get(variable) or default).expanduser()

    config = folder("XDG_CONFIG_HOME", "~/.config")
    apps = {
        "darwin": Path.home() / "Library/Application Support",
        "win32": folder("APPDATA", "~/AppData/Roaming"),
    }.get(sys.platform, config)
    # Windows gives an application from its store a folder of its own in place of that one.
    packaged = folder("LOCALAPPDATA", "~/AppData/Local").glob(
        "Packages/Claude_*/LocalCache/Roaming"
    )
    cline = "settings/cline_mcp_settings.json"
    editors = (apps / "Code", Path.home() / ".vscode-server/data")
    files = {
        "claude-code": [Path(".mcp.json")],
        "claude-desktop": [
            each / "Claude/claude_desktop_config.json" for each in (*packaged, apps)
        ],
        "cursor": [Path(".cursor/mcp.json")],
        "cline": [
            folder("CLINE_DIR", "~/.cline") / "data" / cline,
            *(each / "User/globalStorage/saoudrizwan.claude-dev" / cline for each in editors),
        ],
        "vscode": [Path(".vscode/mcp.json")],
        "codex": [folder("CODEX_HOME", "~/.codex") / "config.toml"],
        "opencode": [config / "opencode/opencode.json", config / "opencode/opencode.jsonc"],
        "gemini": [folder("GEMINI_CLI_HOME", "~") / ".gemini/settings.json"],
    }[client]
    return next((file for file in files if file.exists()), files[0]).absolute()


def _local(client: str, dialect: _Dialect, options: dict[str, str]) -> dict[str, Any]:
    arguments = [
        "mcp",
        *_flags(({"project": dialect.project} if dialect.project else {}) | options),
    ]
    entry = dialect.stdio | {"command": script(), "args": arguments}
    if client == "opencode":
        entry["command"] = [entry["command"], *entry.pop("args")]
    variables = {}
    # Clients pass few variables on, and without this one the agent would get another host.
    if folder := os.environ.get("JUPYTER_PTY_DIR"):
        variables["JUPYTER_PTY_DIR"] = os.path.abspath(os.path.expanduser(folder))
    if client == "gemini" and "sandbox" not in options:
        variables |= {name: f"${{{name}}}" for name in GIT_VARIABLES}
    if client == "codex" and "sandbox" not in options:
        entry["env_vars"] = list(GIT_VARIABLES)
    if variables:
        entry["environment" if client == "opencode" else "env"] = variables
    return entry


def _remote(client: str, dialect: _Dialect, url: str, options: dict[str, str]) -> dict[str, Any]:
    from jupyter_pty.client.remote.address import server_address

    server = server_address(url)
    if dialect.http is None:
        arguments = ["mcp", "--url", server, *_flags(options)]
        return {"command": script(), "args": arguments, "env": {_VARIABLE: dialect.token}}
    address = f"{server}/pty/mcp?{urlencode(options | {'client': client})}"
    entry = dialect.http | {dialect.url_key: address}
    if client == "codex":
        return entry | {"bearer_token_env_var": dialect.token}
    return entry | {"headers": {"Authorization": f"Bearer {dialect.token}"}}


def _flags(options: dict[str, str]) -> list[str]:
    return [word for name, value in options.items() for word in (f"--{name}", value)]


def script() -> str:
    """Absolute, because a client's PATH is seldom the user's."""
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", f"{os.name}_user")]
    found = shutil.which(NAME, path=os.pathsep.join(folders)) or shutil.which(NAME)
    if found is None:
        raise PtyError("unavailable", f"The script {NAME} is missing. Install {NAME} again.")
    return os.path.abspath(found)


def _toml(document: dict[str, Any]) -> str:
    """JSON's strings, booleans and lists of them are TOML's too."""

    def lines(table: dict[str, Any], prefix: str) -> Iterator[str]:
        for key, value in table.items():
            if isinstance(value, dict):
                yield from lines(value, f"{prefix}{key}.")
            else:
                yield f"{prefix}{key} = {json.dumps(value, ensure_ascii=False)}\n"

    ((section, servers),) = document.items()
    return f"[{section}.{NAME}]\n" + "".join(lines(servers[NAME], ""))
