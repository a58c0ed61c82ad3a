"""Loading our hooks into a shell that lacks them: after `exec zsh`, or one started as `zsh -f`."""

import time
from collections.abc import Callable

from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.link.link import Link
from jupyter_pty.host.shell.driver import ShellDriver
from jupyter_pty.term.shell.dialects import Dialect, dialect_of
from jupyter_pty.term.shell.session import Phase


class HookInjector:
    def __init__(self, shell: ShellDriver, link: Link, hooks_folder: Callable[[], str]) -> None:
        self._shell, self._link, self._hooks_folder = shell, link, hooks_folder
        self._session, self._scanner = shell.stack.sessions[0], shell.state.session.scanner
        self._confirmed = False

    def hooks_work(self) -> None:
        """A prompt was marked. A wrapper script may have exec'd the shell on the way here."""
        if not self._confirmed:
            self._remember()
            self._confirmed = True

    def is_due(self) -> bool:
        """Whether the terminal's process is a shell that is about to get our hooks."""
        return self._session.awaits_echo or self._new_shell() is not None

    async def try_now(self) -> bool:
        """Whether there was a shell to load them into."""
        if not self._may_type() or self._new_shell() is None:
            return False
        # A line editor leaves line mode; a shell without one has to be seen reading.
        if self._link.modes().lines and not await self._link.waiting():
            return False
        if not (await self._link.stream.catch_up() and self._may_type()):
            return False
        if (dialect := self._new_shell()) is None:
            return False
        self._remember()
        self._session.state.dialect, self._confirmed = dialect.name, False
        nonce = self._scanner.whole_nonce
        self._shell.type_own_line(dialect.loading_line(nonce, self._hooks_folder()))
        return True

    def _remember(self) -> None:
        if process := self._link.shell_process():
            self._shell.state.fingerprint = process.fingerprint

    def _new_shell(self) -> Dialect | None:
        if self._shell.state.nested.shells:
            return None
        known = self._shell.state.fingerprint
        process = self._link.shell_has_tty() and self._link.shell_process()
        if not process or process.fingerprint == known:
            return None
        dialect = dialect_of(process.argv)
        if process.nonce is None:
            return None if known is None and dialect is self._session.dialect else dialect
        # With the nonce it is still the shell that was launched, and loads the hooks itself.
        is_launched = process.nonce == self._scanner.nonce and dialect is self._session.dialect
        return None if is_launched else dialect

    def _may_type(self) -> bool:
        return (
            self._session.phase in (Phase.STARTING, Phase.RUNNING)
            and not self._session.awaits_echo
            and self._session.prompt.line_ended
            and time.monotonic() >= self._link.watch.last_activity + QUIET
        )
