"""A caller that can reach one sandbox and nothing else. The host enforces it."""

import dataclasses
import hashlib

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError


async def confined(client: AsyncClient, caller: Caller, sandbox: str, project: str) -> Caller:
    """Its default terminal is apart from the project's own, which lies outside the sandbox."""
    user = dataclasses.replace(caller, source="script")
    known = await client.call("list_sandboxes", {}, caller=user)
    if sandbox not in (each.name for each in known):
        raise PtyError(
            "not_found", f"There is no sandbox {sandbox[:80]!r}. create_sandbox makes one."
        )
    digest = hashlib.sha256(f"{sandbox}/{project}".encode(errors="replace")).hexdigest()
    terminal = f"{sandbox[:40]}-{digest[:6]}"
    return dataclasses.replace(caller, source="agent", sandbox=sandbox, terminal=terminal)
