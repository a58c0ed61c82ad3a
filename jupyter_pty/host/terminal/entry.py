"""The way into a sandbox: it answers the stub, and takes the setup script's marks from the output.

X;BASH;SHELL;TTY;PYTHON  the stub waits for the script, and says what it has found
O;NAME=VALUE             PWD, PATH or HOME on arrival, before the profile
W;CWD     it has reached its folder       K;FOLDER  the hooks are there; the shell starts
F;TEXT    it cannot start the shell       E;STATUS  the shell has exited
I;REPORT  what `watch.sh` sees
"""

import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.launch import Inside
from jupyter_pty.host.link.link import Link
from jupyter_pty.host.link.relayed import RelayLink
from jupyter_pty.host.places import sandbox_script
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.keeper.portable.frames import Kind
from jupyter_pty.term.quoting import from_shell
from jupyter_pty.term.shell.dialects import DIALECTS, dialect_of
from jupyter_pty.term.shell.marks import Mark, MarkScanner
from jupyter_pty.term.shell.session import SessionState

_MOST_SAID = 600


@dataclass(kw_only=True)
class EntryState:
    scanner: MarkScanner
    is_remote: bool
    greeting: str | None = None
    """Set once the stub has asked for its script."""
    hooks: str | None = None
    """Their folder inside, once the shell starts there."""
    has_exited: bool = False
    report: bytes = b""


class Entry:
    def __init__(
        self,
        state: EntryState,
        link: Link,
        record: TerminalRecord,
        services: Services,
        session: SessionState | None,
        inside: Inside | None,
        on_python: Callable[[Inside, str], object],
    ) -> None:
        """`inside` holds secrets and is not stored, so a host that takes over may have none.

        `on_python` is told where a relay has found one, and has the stub to itself from then on.
        """
        self._on_python = on_python
        self.state, self._link, self._record, self._services = state, link, record, services
        self._session, self._inside = session, inside
        self.failure: str | None = None
        self.has_logged_in = False
        self.said = b""
        """The end of what was printed on the way in."""
        self._update_relay()
        if state.greeting is not None:
            self._give_up()  # Unless the last host's script got through.

    @property
    def is_under_way(self) -> bool:
        return self.state.hooks is None

    @property
    def is_cut_off(self) -> bool:
        """Asked once the relay has ended: whether the shell was still running."""
        return self.state.is_remote and not self.is_under_way and not self.state.has_exited

    async def question(self) -> Waiting | None:
        """Whether the relay asks something. The stub's wait for its script is no question."""
        waiting = await self._link.waiting() if self.state.is_remote else None
        is_relay = self._link.near_modes().lines
        return waiting if waiting and waiting.asks and is_relay and self.is_under_way else None

    def feed(self, data: bytes) -> Iterator[bytes]:
        """The output that is not ours."""
        for part in self.state.scanner.feed(data):
            if isinstance(part, Mark):
                self._on_mark(part)
                if part.kind in "XF" and self.failure is not None:
                    yield f"{self.failure}\r\n".encode()
            elif not self.state.has_exited:  # What follows is the relay's farewell.
                if self.is_under_way:
                    self.said = (self.said + part)[-_MOST_SAID:]
                yield part

    def _on_mark(self, mark: Mark) -> None:
        match mark.kind:
            case "X":
                self._answer(mark.text)
            case "F":
                self._fail(mark.text.decode(errors="replace"))
            case "O":
                name, _, value = from_shell(mark.text).partition("=")
                self._record.arrival[name] = value
            case "W":
                self._record.cwd = from_shell(mark.text)
            case "K":
                self.state.hooks = from_shell(mark.text)
                self._update_relay()
            case "I":
                self.state.report = mark.text
                self._update_relay()
            case "E":
                self.state.has_exited = True

    def _update_relay(self) -> None:
        if isinstance(self._link, RelayLink):
            self._link.is_inside = not self.is_under_way
            if self.state.report:
                self._link.take(self.state.report)

    def _answer(self, offered_shells: bytes) -> None:
        inside, self._inside, session = self._inside, None, self._session
        self.state.greeting = self.state.scanner.nonce
        if inside is None:
            self._fail("The host was restarted before the shell had started")
            self._give_up()
            return
        if inside.is_remote and (python := sandbox_script.python_of(offered_shells)):
            self.has_logged_in = True
            self._on_python(inside, python)
            return
        if inside.is_remote and (inside.needs_keeper or not sandbox_script.has_tty(offered_shells)):
            self._fail("Python 3.6 or later does not exist")
            self._give_up()
            return
        argv, dialect, nonce = sandbox_script.choose_shell(inside, offered_shells), None, ""
        if not inside.shell:
            self._record.shell = shlex.join(argv)
        if session is not None:
            dialect, nonce = dialect_of(argv) or DIALECTS[session.dialect], session.scanner.nonce
            session.dialect = dialect.name
        # The greeting is in a command line, which other users of the far machine can read.
        key = os.urandom(8).hex()
        self.state.scanner = MarkScanner(key)
        in_background(
            self._send(
                sandbox_script.answer(inside, argv, dialect, nonce, key, self._services.hooks)
            )
        )

    async def _send(self, script: bytes) -> None:
        await self._services.commit()  # The next host needs the key.
        self._link.stream.write(script, Kind.ENTRY, 1)

    def _give_up(self) -> None:
        self._link.stream.write(f"{self.state.greeting}exit 127\n".encode(), Kind.ENTRY, 1)

    def _fail(self, text: str) -> None:
        self.failure = f"{text} in the sandbox {self._record.sandbox!r}."
