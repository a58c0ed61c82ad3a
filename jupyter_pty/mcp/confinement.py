"""A caller that can reach one sandbox and nothing else. The host enforces it."""

import dataclasses
import hashlib

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.steps import Step

SANDBOX_ID = "X-Pty-Sandbox-Id"
"""The MCP address keeps no state. A client that sends this header back stays with one sandbox."""


async def confined(client: AsyncClient, caller: Caller, sandbox: str, project: str) -> Caller:
    """The confined caller. It gets a default terminal of its own, inside the sandbox."""
    user = dataclasses.replace(caller, source="script")
    ids = {each.name: each.id for each in await client.call("list_sandboxes", {}, caller=user)}
    if sandbox not in ids:
        raise PtyError(
            "not_found",
            f"There is no sandbox {sandbox[:80]!r}.",
            Step("List the sandboxes", "list_sandboxes"),
        )
    # By id, since a removed sandbox's terminals keep their names and are out of its reach.
    digest = hashlib.sha256(f"{ids[sandbox]}/{project}".encode(errors="replace")).hexdigest()
    terminal = f"{sandbox[:40]}-{digest[:6]}"
    return dataclasses.replace(
        caller, source="agent", sandbox=sandbox, sandbox_id=ids[sandbox], terminal=terminal
    )
