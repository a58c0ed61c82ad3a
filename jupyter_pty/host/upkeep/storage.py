"""Looking after history: its age, its gaps and its damage. Commits keep it within its size."""

import asyncio
import logging
import os
import time

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.events import unread
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.shared.journal import ITSELF
from jupyter_pty.host.terminal.index import PINNED, WITH_ALERTS, Listed
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals

log = logging.getLogger(__name__)

_DAY = 86_400
_PRUNE_EVERY = 600.0
_PRUNER = Caller(source=ITSELF[0], client=ITSELF[1], terminal="", cwd=os.sep)


class Storage:
    def __init__(self, services: Services, terminals: Terminals) -> None:
        self._services, self._terminals, self._history = services, terminals, services.history
        self._max_age = services.settings.history_days * _DAY or None
        self._next_pruning = 0.0
        self._pinned: set[str] = set()
        self._tidying: asyncio.Task[None] | None = None

    async def keep_house(self) -> None:
        """Called every second."""
        for terminal_id, lines in self._history.take_gaps():
            if terminal := self._terminals.get(terminal_id):
                what = f"Lines {lines.start} to {lines.stop - 1}" if lines else "Some raw output"
                terminal.note_gap(f"{what} could not be written to the disk.")
        pinned = {each.id for each in self._terminals.having(PINNED)}
        is_due = time.monotonic() >= self._next_pruning or pinned != self._pinned
        if self._history.is_damaged:
            await self._start_afresh()
        elif is_due and (self._tidying is None or self._tidying.done()):
            pause = min(_PRUNE_EVERY, (self._max_age or _DAY) / 10)
            self._next_pruning, self._pinned = time.monotonic() + pause, pinned
            self._tidying = in_background(self._tidy())

    async def _tidy(self) -> None:
        try:
            while self._history.strays:
                await self._history.delete_terminal(self._history.strays[-1])
                self._history.strays.pop()
            if self._max_age is not None:
                await self._expire(time.time() - self._max_age)
            await self._history.prune(self._max_age)
        except PtyError as error:
            log.warning("Cannot prune the history: %s", error)

    async def _expire(self, cutoff: float) -> None:
        def is_old(each: Listed) -> bool:
            return not each.pinned and max(each.last_activity, each.created) < cutoff

        terminals = self._terminals
        for terminal in terminals.get_each(filter(is_old, terminals.everything())):
            if is_old(terminal.record) and not terminal.is_in_use:
                await terminals.delete(terminal, _PRUNER)
        for terminal in terminals.get_each(terminals.having(WITH_ALERTS)):
            if not terminal.record.pinned:
                unread.remove_alerts(terminal, lambda alert: alert["time"] < cutoff)

    async def _start_afresh(self) -> None:
        everything = self._terminals.get_each(self._terminals.everything())
        terminals = [each for each in everything if not each.record.private]
        try:
            await self._history.start_afresh([each.record for each in terminals])
        except PtyError as error:
            log.warning("%s", error)
            return
        for terminal in terminals:
            if not terminal.deleted:
                if terminal.commands.latest is not None:
                    self._history.save_command(terminal.commands.latest)
                terminal.note_gap("Earlier output is in a damaged history that was set aside.")
