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

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.launch import EntryState
from jupyter_pty.host.link.link import Link
from jupyter_pty.host.link.relayed import RelayLink
from jupyter_pty.host.places import scripts
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.keeper.portable.frames import Kind
from jupyter_pty.term.quoting import from_shell
from jupyter_pty.term.shell.dialects import dialect_of
from jupyter_pty.term.shell.marks import Mark, MarkScanner
from jupyter_pty.term.shell.session import SessionState

_MOST_SAID = 600
_NOT_DURABLE = (
    "This terminal is not durable: its jobs end if the connection does. To be durable, it needs "
    "Linux and Python 3.6 or later there, outside a step of srun."
)


class Entry:
    def __init__(
        self,
        state: EntryState,
        link: Link,
        record: TerminalRecord,
        services: Services,
        session: SessionState | None,
        on_python: Callable[[str], object],
    ) -> None:
        """`on_python` is told where a relay has found one, and has the stub from then on."""
        self.state, self._link, self._record, self._services = state, link, record, services
        self._session, self._on_python = session, on_python
        self.failure: str | None = None
        self.said = b""
        """The end of what was printed on the way in."""
        self._update_relay()
        if state.greeting is not None and self.is_under_way:
            self._answer()  # The keeper drops it if the last host's got through.

    @property
    def is_under_way(self) -> bool:
        return self.state.hooks is None

    @property
    def is_cut_off(self) -> bool:
        """Asked once the relay has ended: whether the shell was still running."""
        return self.state.is_remote and not self.is_under_way and not self.state.has_exited

    @property
    def risk(self) -> str | None:
        is_relayed = self.state.is_remote and not self.is_under_way
        return _NOT_DURABLE if is_relayed else self._link.child.reach.risk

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
            case "X" if self.state.greeting is None:
                self.state.greeting, self.state.found = self.state.scanner.nonce, mark.text
                # The greeting is in a command line, which other users of the far machine can read.
                self.state.scanner = MarkScanner(os.urandom(8).hex())
                self._answer()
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

    def _answer(self) -> None:
        state, record, services, session = self.state, self._record, self._services, self._session
        found = scripts.Found.read(state.found)
        sandbox = services.sandboxes.by_name.get(record.sandbox or "")
        if sandbox is None:
            self._give_up("The history was lost before the shell had started")
        elif state.is_remote and found.python:
            self._on_python(found.python)
        # Slurm's login node is no place for a shell.
        elif state.is_remote and (state.only_logs_in or sandbox.kind == "slurm" or not found.tty):
            self._give_up("Python 3.6 or later does not exist")
        else:
            if not record.shell:
                argv = found.default_shell(logs_in=sandbox.host is not None)
                record.shell = shlex.join(argv)
                if session is not None and (dialect := dialect_of(argv)):
                    session.dialect = dialect.name
            profile = profile_of(record, services.workspaces)
            script = scripts.for_sandbox(state, sandbox, record, profile, session, services.hooks)
            in_background(self._send(script))

    async def _send(self, script: bytes) -> None:
        await self._services.commit()  # The next host needs the key.
        self._link.stream.write(script, Kind.ENTRY, 1)

    def _give_up(self, why: str) -> None:
        self._fail(why)
        self._link.stream.write(f"{self.state.greeting}exit 127\n".encode(), Kind.ENTRY, 1)

    def _fail(self, text: str) -> None:
        self.failure = f"{text} in the sandbox {self._record.sandbox!r}."
