"""The link to a console of Windows, where a password prompt has to be known by its words."""

import re

from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.link import Link
from jupyter_pty.system.signals import Signal

_ASKS_FOR_SECRET = re.compile(r"(pass(word|phrase|code)|\bPIN\b)[^>]*: *\**$", re.IGNORECASE)
_ENOUGH_TEXT = 200


class ConsoleLink(Link):
    """Each line editor turns the console's echo off, so that alone says nothing."""

    _echo_seen = (-1.0, False)
    """At which activity it was looked at, which is slow, and whether it was off."""

    async def waiting(self, since: float = 0) -> Waiting | None:
        waiting, moment = await super().waiting(since), self.watch.last_activity
        if waiting is None or not self.hides_input():
            return waiting
        if self._echo_seen[0] != moment:
            self._echo_seen = moment, await self.ask("echo_is_off")
        if self.watch.last_activity != moment:
            return None
        return Waiting(asks=True, password=True) if self._echo_seen[1] else waiting

    def kill_command(self, number: Signal, job: int) -> str:
        return f"taskkill -f -t -pid {job}"

    def hides_input(self) -> bool:
        return bool(_ASKS_FOR_SECRET.search(self.watch.display().before_cursor[-_ENOUGH_TEXT:]))
