"""Giving up what no one needs: terminals, whose history stays, and the emulators of screens."""

import asyncio
import logging
import time
from typing import TYPE_CHECKING

from jupyter_pty.host import processes
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.journal import ITSELF
from jupyter_pty.host.terminal import HostedTerminal

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host

log = logging.getLogger(__name__)

_BETWEEN_RESTS = 0.01
"""Each takes some milliseconds, and keys should not wait for one after another."""


async def rest_screens(host: "Host") -> None:
    screens = {each.recorder.screen: each for each in host.terminals if each.live is not None}
    for screen in host.services.screens.to_rest(screens, time.monotonic()):
        try:
            screen.rest()
        except Exception:  # The host must not end for it.
            log.exception("The screen of %s cannot be packed", screens[screen].record.id)
        await asyncio.sleep(_BETWEEN_RESTS)


def close_unneeded(host: "Host") -> None:
    for terminal in host.terminals:
        if terminal.live is None or terminal.lock.locked():
            continue
        owner = terminal.record.resume.get("owner")
        if owner and not processes.still_runs(owner) and _has_no_job(terminal):
            in_background(host.terminals.kill(terminal, only_if=_has_no_job))
        elif _is_idle(terminal, host):
            in_background(host.terminals.kill(terminal, only_if=lambda it: _is_idle(it, host)))


async def make_room(host: "Host") -> None:
    """Close the longest idle of the shells that tools made. Nothing else ever closes them."""
    made = (t for t in host.terminals if t.record.resume.get("by_tool") and not t.record.pinned)
    for terminal in sorted(made, key=lambda each: each.record.last_activity):
        if not host.terminals.is_full:
            return
        if not terminal.lock.locked() and _is_unused(terminal, host):
            await host.terminals.kill(terminal, only_if=lambda it: _is_unused(it, host))
            if terminal.live is None:
                terminal.note("closed", ITSELF, "It was idle, and max_terminals was reached.")


def _is_idle(terminal: HostedTerminal, host: "Host") -> bool:
    live, patience = terminal.live, host.services.settings.idle_close
    if not patience or live is None or time.monotonic() < live.link.watch.last_activity + patience:
        return False
    return _is_unused(terminal, host)


def _is_unused(terminal: HostedTerminal, host: "Host") -> bool:
    return not terminal.viewers and not host.watches.is_watched(terminal) and _has_no_job(terminal)


def _has_no_job(terminal: HostedTerminal) -> bool:
    live = terminal.live
    if live is None or terminal.commands.current:
        return False
    # A job in the background counts as busy, and behind a connection one cannot be ruled out.
    return live.link.shell_pid is not None and not live.link.has_jobs()
