"""Giving up what no one needs: terminals, whose history stays, and the emulators of screens."""

import asyncio
import logging
import time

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
            if terminal.live is None or terminal.lock.locked():
                continue
            owner = terminal.record.owner
            if owner and not lifetimes.still_runs(owner) and _has_no_job(terminal):
                in_background(self._terminals.kill(terminal, only_if=_has_no_job))
            elif self._is_idle(terminal):
                in_background(self._terminals.kill(terminal, only_if=self._is_idle))

    async def _make_room(self) -> None:
        """Close the longest idle of the shells that tools made. Nothing else ever closes them."""
        made = (t for t in self._terminals.loaded if t.record.by_tool and not t.record.pinned)
        for terminal in sorted(made, key=lambda each: each.record.last_activity):
            if not self._terminals.is_full:
                return
            if not terminal.lock.locked() and self._is_unused(terminal):
                await self._terminals.kill(terminal, only_if=self._is_unused)
                if terminal.live is None:
                    terminal.note("closed", ITSELF, "It was idle, and max_terminals was reached.")

    def _is_idle(self, terminal: HostedTerminal) -> bool:
        live, timeout = terminal.live, self._services.settings.idle_close
        if (
            not timeout
            or live is None
            or time.monotonic() < live.link.watch.last_activity + timeout
        ):
            return False
        return self._is_unused(terminal)

    def _is_unused(self, terminal: HostedTerminal) -> bool:
        return (
            not terminal.viewers
            and not self._watches.is_watched(terminal)
            and _has_no_job(terminal)
        )


def _has_no_job(terminal: HostedTerminal) -> bool:
    live = terminal.live
    if live is None or terminal.commands.current:
        return False
    # A job in the background counts as busy, and behind a connection one cannot be ruled out.
    return live.link.sight.shell_pid is not None and not live.link.sight.has_jobs
