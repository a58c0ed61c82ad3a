"""Loading our hooks into a shell that lacks them: after `exec zsh`, or one started as `zsh -f`."""

import time
from collections.abc import Callable
from pathlib import Path

from jupyter_pty.host.input_watch import QUIET, InputWatch
from jupyter_pty.host.probe import Probe
from jupyter_pty.host.shell.dialects import Dialect, dialect_of
from jupyter_pty.host.shell.driver import Shell


class Takeover:
    def __init__(
        self,
        shell: Shell,
        probe: Probe,
        watch: InputWatch,
        hooks_folder: Callable[[], Path],
        known: str | None,
    ) -> None:
        self._shell, self._probe, self._watch = shell, probe, watch
        self._hooks_folder = hooks_folder
        self.known = known
        """The fingerprint of the process while it has our hooks. None before it has shown any."""
        self._confirmed = False

    def hooks_work(self) -> None:
        """A prompt was marked. A wrapper script may have exec'd the shell on the way here."""
        if not self._confirmed:
            self._remember()
            self._confirmed = True

    def is_due(self) -> bool:
        """Whether the terminal's process is a shell that is about to get our hooks."""
        return self._shell.curtain.is_drawn or self._new_shell() is not None

    async def try_now(self) -> bool:
        """Whether there was a shell to take over."""
        if not self._may_type() or (dialect := self._new_shell()) is None:
            return False
        # A line editor leaves line mode; a shell without one has to be seen reading.
        if self._probe.modes().lines and not (await self._probe.waiting() and self._may_type()):
            return False
        self._remember()
        self._shell.dialect, self._confirmed = dialect, False
        line = dialect.loading_line(self._shell.scanner.whole_nonce, self._hooks_folder())
        self._shell.type_unseen(line)
        return True

    def _remember(self) -> None:
        if process := self._probe.shell_process(self._shell.nonce):
            self.known = process.fingerprint

    def _new_shell(self) -> Dialect | None:
        process = self._probe.shell_has_tty() and self._probe.shell_process(self._shell.nonce)
        if not process or process.fingerprint == self.known:
            return None
        dialect = dialect_of(process.argv)
        if process.has_nonce is None:
            return None if self.known is None else dialect
        is_same = dialect is not None and dialect.name == self._shell.dialect.name
        # With the nonce it is still the shell that was launched, and loads the hooks itself.
        return None if process.has_nonce and is_same else dialect

    def _may_type(self) -> bool:
        return (
            self._shell.phase in ("starting", "running")
            and not self._shell.curtain.is_drawn
            and self._shell.prompt.line_ended
            and time.monotonic() >= self._watch.last_activity + QUIET
        )
