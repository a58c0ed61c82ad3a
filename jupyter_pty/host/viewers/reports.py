"""What a viewer may ask to be told of the running command, beside its output."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs.glance import glance
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.terminal.hosted import HostedTerminal

_EVERY = 1.0
_SLOWEST_POLL = 0.5
_BETWEEN_KEYS = 1.0


async def progress(
    terminal: HostedTerminal, caller: Caller, only: CommandRecord | None
) -> AsyncIterator[dict[str, Any]]:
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
            yield {"type": "progress", **(sent := now)}
        if count == changes.count:
            await changes.next()


async def questions(
    terminal: HostedTerminal, command: CommandRecord
) -> AsyncIterator[dict[str, Any]]:
    """Once for each question, and once when none stands any more."""
    recorder = terminal.recorder
    asked: tuple[str, int] | None = None
    while (live := terminal.live) and (now := terminal.commands.current) and now.id == command.id:
        waiting, line = await live.waiting(), recorder.transcript.settled
        watch = live.link.watch
        question = None
        if waiting is not None and waiting.asks:
            question = "password" if waiting.password else "input", line
        elif asked and asked[1] == line and time.monotonic() < watch.last_input + _BETWEEN_KEYS:
            question = asked  # After each key it takes a moment to see that the program waits.
        if question != asked:
            asked = question
            yield {"type": "question", "asks": question and question[0]}
        await asyncio.sleep(QUIET)
        silence = time.monotonic() - watch.last_activity
        await recorder.changes.next(min(silence / 4, _SLOWEST_POLL))
