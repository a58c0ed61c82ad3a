"""Who is behind an HTTP request, and with what folder and variables their terminals start."""

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, cast, get_args
from urllib.parse import unquote

from jupyter_server.base.handlers import JupyterHandler

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Source
from jupyter_pty.models.names import name_for_path
from jupyter_pty.secrets import is_secret
from jupyter_pty.server.sessions import session_id

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp

_LONGEST_CLIENT = 200
_UNMISTAKABLE_LENGTH = 16
"""A shorter token, such as `jupyter`, may be part of a path or a user's name by chance."""


def caller_of(
    handler: JupyterHandler,
    source: Source | None = None,
    client: str | None = None,
    *,
    folder: str | None = None,
) -> Caller:
    """`source`, `client` and `folder` are what the handler knows; the request says the rest."""
    server = cast("ServerApp", handler.serverapp)
    source = source or _source(handler)
    project = folder or _project(server.root_dir, handler.get_query_argument("project", ""))
    env = {
        **os.environ,
        "JUPYTER_SERVER_ROOT": server.root_dir,
        "JUPYTER_SERVER_URL": server.connection_url,
    }
    if source == "agent":
        env = without_tokens(env, handler.identity_provider.token)
    return Caller(
        source=source,
        client=(client or _header(handler, "X-Pty-Client"))[:_LONGEST_CLIENT] or None,
        session=session_id(handler) or None,
        terminal=_header(handler, "X-Pty-Terminal") or name_for_path(project),
        cwd=project,
        env=env,
        hides_secrets=_header(handler, "X-Pty-Hide-Secrets").lower() == "true",
        server_url=f"{handler.request.protocol}://{handler.request.host}{handler.base_url}",
    )


def without_tokens(env: Mapping[str, str], server_token: str) -> dict[str, str]:
    """Our variables, without Jupyter's and JupyterHub's secrets or any that holds one."""
    named = {
        name
        for name, value in env.items()
        if name.startswith(("JUPYTER", "JPY_")) and is_secret(name, value)
    }
    tokens = {server_token, *(env[name] for name in named if name.endswith("TOKEN"))} - {""}
    return {
        name: value
        for name, value in env.items()
        if name not in named and not any(_holds(value, token) for token in tokens)
    }


def _holds(value: str, token: str) -> bool:
    if len(token) >= _UNMISTAKABLE_LENGTH:
        return token in value
    given_as_token = rf"(?i:token|bearer)\W+{re.escape(token)}(?!\w)"
    return value == token or re.search(given_as_token, value) is not None


def _source(handler: JupyterHandler) -> Source:
    claimed = handler.request.headers.get("X-Pty-Source")
    if claimed is None:
        return "script" if handler.token_authenticated else "person"
    if claimed not in get_args(Source):
        raise PtyError("invalid", f"X-Pty-Source must be one of: {', '.join(get_args(Source))}.")
    return cast(Source, claimed)


def _project(root: str, given: str) -> str:
    project = os.path.normpath(os.path.join(root, os.path.expanduser(given)))
    if given and not os.path.isdir(project):
        raise PtyError(
            "invalid",
            f"The project {project[:200]!r} is not a folder. Give one on the server's machine, "
            "absolute or from the server's root.",
        )
    return project


def _header(handler: JupyterHandler, name: str) -> str:
    return unquote(handler.request.headers.get(name, ""))
