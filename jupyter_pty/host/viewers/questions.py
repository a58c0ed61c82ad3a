"""Telling a command's viewer when that command asks for input."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.terminal.hosted import HostedTerminal

_SLOWEST_POLL = 0.5
_BETWEEN_KEYS = 1.0


async def send_questions(
    terminal: HostedTerminal,
    command: CommandRecord,
    send: Callable[[dict[str, Any]], Awaitable[None]],
) -> None:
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
            await send({"type": "question", "asks": question and question[0]})
        await asyncio.sleep(QUIET)
        silence = time.monotonic() - watch.last_activity
        await recorder.changes.next(min(silence / 4, _SLOWEST_POLL))
