"""Telling a viewer how far the running command is."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs.glance import glance
from jupyter_pty.host.terminal.hosted import HostedTerminal

_EVERY = 1.0


async def send_progress(
    terminal: HostedTerminal,
    caller: Caller,
    only: CommandRecord | None,
    send: Callable[[dict[str, Any]], Awaitable[None]],
) -> None:
    """At most once a second, and never while nothing changes."""
    changes = terminal.recorder.changes
    sent = nothing = dict[str, float | None](progress=None, eta=None)
    while True:
        await asyncio.sleep(_EVERY)
        count, command, now = changes.count, terminal.commands.current, nothing
        if command is not None and (only is None or only.id == command.id):
            seen = await glance(terminal, command, caller)
            now = {"progress": seen.progress, "eta": seen.eta}
        if now != sent:
            await send({"type": "progress", **(sent := now)})
        if count == changes.count:
            await changes.next()
