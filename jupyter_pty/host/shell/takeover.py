"""Loading our hooks into a shell that lacks them: after `exec zsh`, or one started as `zsh -f`."""

import asyncio
import time

from jupyter_pty.host import processes
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.input_watch import QUIET, InputWatch
from jupyter_pty.host.pty import Pty
from jupyter_pty.host.shell.dialects import Dialect, Hooks, dialect_of
from jupyter_pty.host.shell.driver import Shell

_LOOK_FOR = 10.0
"""Seconds after the last output or input for which a new shell's prompt is looked for."""


class Takeover:
    def __init__(
        self, shell: Shell, pid: int, pty: Pty, watch: InputWatch, hooks: Hooks, known: str | None
    ) -> None:
        self._shell, self._pid, self._pty, self._watch, self._hooks = shell, pid, pty, watch, hooks
        self.known = known
        """The fingerprint of the process while it has our hooks."""
        self._confirmed = False
        self._looking: asyncio.Task[None] | None = None

    def hooks_work(self) -> None:
        """A prompt was marked. A wrapper script may have exec'd the shell on the way here."""
        if not self._confirmed:
            self.known, self._confirmed = processes.fingerprint(self._pid), True

    def keep_looking(self) -> None:
        if self._looking is None and self._shell.phase in ("starting", "running"):
            self._looking = in_background(self._look())

    def close(self) -> None:
        if self._looking is not None:
            self._looking.cancel()

    async def _look(self) -> None:
        try:
            while self._shell.phase in ("starting", "running"):
                silence = time.monotonic() - self._watch.last_activity
                if silence > _LOOK_FOR:
                    break
                await asyncio.sleep(max(QUIET, silence / 2))
                await self.try_now()
        finally:
            self._looking = None

    def is_due(self) -> bool:
        """Whether the terminal's process is a shell that is about to get our hooks."""
        return self._shell.is_hiding or self._new_shell() is not None

    async def try_now(self) -> bool:
        """Whether there was a shell to take over."""
        if not self._may_type() or (dialect := self._new_shell()) is None:
            return False
        # A line editor leaves line mode; a shell without one has to be seen reading.
        if self._pty.modes().lines and not (await self._watch.check() and self._may_type()):
            return False
        self.known, self._confirmed = processes.fingerprint(self._pid), False
        self._shell.dialect = dialect
        self._shell.type_unseen(dialect.loading_line(self._shell.nonce, self._hooks.install()))
        return True

    def _new_shell(self) -> Dialect | None:
        if self._pty.foreground() != self._pid or processes.fingerprint(self._pid) == self.known:
            return None
        return dialect_of(processes.argv_of(self._pid))

    def _may_type(self) -> bool:
        return (
            self._shell.phase in ("starting", "running")
            and not self._shell.is_hiding
            and self._shell.prompt.line_ended
            and time.monotonic() >= self._watch.last_activity + QUIET
        )
