"""Giving up what no one needs: terminals, whose history stays, and the emulators of screens."""

import asyncio
import logging
import time
from collections.abc import Callable

from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.shared.journal import ITSELF
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.system import lifetimes

log = logging.getLogger(__name__)

_BETWEEN_RESTS = 0.01
"""Each takes some milliseconds, and keys should not wait for one after another."""


class Idling:
    def __init__(self, services: Services, terminals: Terminals, watches: Watches) -> None:
        self._services, self._terminals, self._watches = services, terminals, watches
        terminals.on_full.append(self._make_room)

    async def rest_screens(self) -> None:
        screens = {
            each.recorder.screen: each for each in self._terminals.loaded if each.live is not None
        }
        for screen in self._services.screens.to_rest(screens, time.monotonic()):
            try:
                screen.rest()
            except Exception:  # The other screens can still be packed.
                log.exception("The screen of %s cannot be packed", screens[screen].record.id)
            await asyncio.sleep(_BETWEEN_RESTS)

    def close_unneeded(self) -> None:
        for terminal in self._terminals.loaded:
            if self._is_unneeded(terminal):
                in_background(self._close(terminal, self._is_unneeded))

    async def _make_room(self) -> None:
        """Close the longest idle of the shells that tools made. Nothing else ever closes them."""
        made = (t for t in self._terminals.loaded if t.record.by_tool and not t.record.pinned)
        for terminal in sorted(made, key=lambda each: each.record.last_activity):
            if not self._terminals.is_full:
                return
            if await self._close(terminal, self._is_unused):
                terminal.note("closed", ITSELF, "It was idle, and max_terminals was reached.")

    async def _close(
        self, terminal: HostedTerminal, may_close: Callable[[HostedTerminal], bool]
    ) -> bool:
        """Not while anything would end with it, as a server that a script has left behind would."""
        if (live := terminal.live) is None or terminal.lock.locked() or not may_close(terminal):
            return False
        jobs = await live.link.jobs_since(live.shell.state.ready_at if live.shell else 0)
        if jobs is None or jobs:
            return False
        await self._terminals.kill(terminal, only_if=may_close)
        return terminal.live is None

    def _is_unneeded(self, terminal: HostedTerminal) -> bool:
        """Its owner has gone, or it has been idle for too long."""
        live, owner = terminal.live, terminal.record.owner
        if live is None:
            return False
        if owner and not lifetimes.still_runs(owner):
            return _seems_free(terminal)
        timeout = self._services.settings.idle_close
        is_idle = timeout and time.monotonic() >= live.link.watch.last_activity + timeout
        return bool(is_idle) and self._is_unused(terminal)

    def _is_unused(self, terminal: HostedTerminal) -> bool:
        is_followed = terminal.viewers or self._watches.is_watched(terminal)
        return not is_followed and _seems_free(terminal)


def _seems_free(terminal: HostedTerminal) -> bool:
    live = terminal.live
    if live is None or terminal.commands.current:
        return False
    # A job in the background counts as busy, and behind a connection one cannot be ruled out.
    return live.link.sight.shell_pid is not None and not live.link.sight.has_jobs
