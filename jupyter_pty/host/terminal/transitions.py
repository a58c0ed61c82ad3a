"""Seeing a terminal's process through its end, or through its way into a sandbox."""

import asyncio
import time
from collections.abc import Iterable

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link import signals
from jupyter_pty.host.link.far.connection import last_words
from jupyter_pty.host.terminal.hosted import HostedTerminal

_ENTRY_TIMEOUT = 15.0
_LOGIN_TIME = 5.0


async def end(terminal: HostedTerminal, signal: str) -> None:
    number = signals.parse_signal(signal)
    if terminal.live is not None:
        terminal.record.cwd = terminal.cwd()
        terminal.live.is_being_ended = True
        await terminal.live.child.end(number.name)
    if terminal.ending is not None:
        _, stuck = await asyncio.wait([terminal.ending], timeout=10)
        if stuck:
            raise PtyError(
                "busy",
                f"The process of {terminal.name!r} does not end even on KILL: it belongs to "
                "another user, or is stuck in the kernel. Try again later.",
            )


async def await_first_login(terminals: Iterable[HostedTerminal], sandbox: str | None) -> None:
    """Of terminals that are created together, the first logs in for all."""

    def is_logging_in(terminal: HostedTerminal) -> bool:
        entry = terminal.live.entry if terminal.live else None
        return entry is not None and entry.state.is_remote and entry.is_under_way

    there = (each for each in terminals if each.record.sandbox == sandbox)
    if sandbox is not None and (first := next(filter(is_logging_in, there), None)):
        # Counted from its last key or output, since a password may have just been typed.
        time_left = _LOGIN_TIME + first.require_live().link.watch.last_activity - time.monotonic()
        await first.recorder.changes.until(lambda: not is_logging_in(first), time_left)


async def enter(terminal: HostedTerminal) -> None:
    """Give the way into a sandbox a moment, so that its failure is this call's error."""
    live = terminal.live
    if live is None or live.entry is None:
        return
    await live.finish_entering(_ENTRY_TIMEOUT)
    if terminal.live is live or not live.entry.is_under_way:
        return
    if live.entry.failure is not None:
        raise PtyError("invalid", f"{live.entry.failure} Create it there, or name another.")
    if live.entry.state.greeting and terminal.record.exit_code == 0:  # It has only logged in.
        return
    if cause := terminal.record.cause:
        raise PtyError(
            "unavailable", f"The sandbox {terminal.record.sandbox!r} cannot be entered. {cause}"
        )
    raise PtyError(
        "unavailable",
        f"The sandbox {terminal.record.sandbox!r} cannot be entered (exit code "
        f"{terminal.record.exit_code}): {last_words(live.entry.said) or 'no reason was given.'}",
    )
