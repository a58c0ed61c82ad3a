"""Loading our hooks into a shell that lacks them: after `exec zsh`, or one started as `zsh -f`."""

import time

from jupyter_pty.host import processes
from jupyter_pty.host.input_watch import QUIET, InputWatch
from jupyter_pty.host.pty import Pty
from jupyter_pty.host.shell.dialects import Dialect, Hooks, dialect_of
from jupyter_pty.host.shell.driver import Shell


class Takeover:
    def __init__(
        self, shell: Shell, pid: int, pty: Pty, watch: InputWatch, hooks: Hooks, known: str | None
    ) -> None:
        self._shell, self._pid, self._pty, self._watch, self._hooks = shell, pid, pty, watch, hooks
        self.known = known
        """The fingerprint of the process while it has our hooks. None before it has shown any."""
        self._confirmed = False

    def hooks_work(self) -> None:
        """A prompt was marked. A wrapper script may have exec'd the shell on the way here."""
        if not self._confirmed:
            self.known, self._confirmed = processes.fingerprint(self._pid), True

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
        dialect = dialect_of(processes.argv_of(self._pid))
        return None if self._loads_hooks_itself(dialect) else dialect

    def _loads_hooks_itself(self, dialect: Dialect | None) -> bool:
        """Whether it is still the shell that was launched with them, and not one that it exec'd."""
        variables = processes.variables_of(self._pid)
        if not variables:  # For a moment after an exec, the kernel shows none.
            return variables is not None and self.known is None
        has_nonce = variables.get("JUPYTER_PTY_NONCE") == self._shell.nonce
        return has_nonce and dialect is self._shell.dialect

    def _may_type(self) -> bool:
        return (
            self._shell.phase in ("starting", "running")
            and not self._shell.is_hiding
            and self._shell.prompt.line_ended
            and time.monotonic() >= self._watch.last_activity + QUIET
        )
