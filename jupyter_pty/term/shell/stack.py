"""A terminal's shells: its own, and above it those that were opened from it.

To the session below it, a nested shell is a command that runs. So output goes up through the
stack, and each session takes out its own marks. A mark from below means that all above have ended.

The script that brings the hooks to a nested shell prints these marks:

X  the stub waits for the script      N;USER@MACHINE  the hooks are there
F;TEXT  they cannot be written        I;REPORT        what `watch.sh` sees
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from secrets import token_hex
from typing import Self

from jupyter_pty.models import Source
from jupyter_pty.term.shell import events, recognition
from jupyter_pty.term.shell.cmd_session import CmdSession
from jupyter_pty.term.shell.dialects import Dialect
from jupyter_pty.term.shell.marks import Mark, MarkScanner
from jupyter_pty.term.shell.session import KILL_LINE, Phase, Session, SessionState
from jupyter_pty.term.transcript import Transcript

_LONGEST_LOGIN = 128


@dataclass(kw_only=True)
class NestedShell:
    session: SessionState
    secret: str
    """The second half of its nonce. The first is typed, and so is in a command line."""
    command_id: int
    """The command that opened it."""
    opener: tuple[Source, str | None]
    is_handed_over: bool = False
    """A person has let everyone use it."""
    group: int | None = None
    """The process group that has the terminal's own tty while this shell is at its prompt."""
    is_watched: bool = False
    """Its jobs cannot be seen from outside, so `watch.sh` runs beside it."""
    is_open: bool = False
    """It has shown that it has the hooks."""
    is_exiting: bool = False
    failure: str = ""
    login: str = ""
    folder: str = ""
    report: bytes = b""

    @classmethod
    def new(cls, dialect: Dialect, command_id: int, opener: tuple[Source, str | None]) -> Self:
        """Its session begins in the line that loads the hooks."""
        scanner, secret = MarkScanner(token_hex(8)), f".{token_hex(8)}"
        session = SessionState(
            dialect=dialect.name, scanner=scanner, phase=Phase.RUNNING, is_nested=True
        )
        return cls(session=session, secret=secret, command_id=command_id, opener=opener)


@dataclass(kw_only=True)
class StackState:
    shells: list[NestedShell] = field(default_factory=list)
    cut_off: MarkScanner | None = None
    """For the last one that went without a word. It may only have been suspended, or slow."""
    typists: list[tuple[Source, str | None]] = field(default_factory=list)
    """Who has typed lines into the current command, other than to answer a question."""
    left_during: int | None = None
    """The last command during which a shell ended."""


@dataclass
class ScriptWanted:
    shell: NestedShell


@dataclass
class Reported:
    text: bytes


@dataclass
class ShellEntered:
    shell: NestedShell


@dataclass
class ShellLeft:
    """Also for one that never opened."""

    shell: NestedShell


Event = events.Event | ScriptWanted | Reported | ShellEntered | ShellLeft


class SessionStack:
    def __init__(
        self,
        own: SessionState,
        state: StackState,
        transcript: Transcript,
        emit: Callable[[Event], None],
    ) -> None:
        self.state, self._transcript, self._emit = state, transcript, emit
        self.sessions: list[Session] = []
        self._now = 0.0
        for session in (own, *(shell.session for shell in state.shells)):
            self._add(session)

    @property
    def top(self) -> Session:
        return self.sessions[-1]

    @property
    def innermost(self) -> NestedShell | None:
        """Of those that are open."""
        return next((shell for shell in reversed(self.state.shells) if shell.is_open), None)

    @property
    def opening(self) -> NestedShell | None:
        return next((shell for shell in self.state.shells if not shell.is_open), None)

    def feed(self, data: bytes, now: float) -> None:
        self._now = now
        self.sessions[0].feed(data, now)

    def note_typist(self, sender: tuple[Source, str | None]) -> None:
        """Before the session hears of the keys."""
        top, typists = self.top, self.state.typists
        begins_line = top.runs_command and top.prompt.line_ended and sender not in typists
        if begins_line and not recognition.is_question(self._transcript.before_cursor):
            typists.append(sender)

    def push(self, shell: NestedShell, line: str) -> None:
        """Type the line that loads the hooks. The shell opens when that line has ended."""
        shell.session.inputs = self.top.state.inputs
        self.state.shells.append(shell)
        self._add(shell.session)
        self.top.type_own_line(line)

    def pop(self) -> None:
        scanner = self.top.state.scanner
        if scanner.nonce.encode() in scanner.held:  # A mark was cut short, and may hold a secret.
            scanner.held = scanner.held.partition(b"\n")[2]
        self.top.close()
        shell, inner = self.state.shells.pop(), self.sessions.pop().state
        outer = self.top
        outer.state.inputs, outer.state.last_input = inner.inputs, b""
        outer.prompt.line_ended, outer.prompt.line_in_tty = inner.prompt.line_ended, False
        outer.prompt.touched = inner.prompt.touched
        if inner.phase in (Phase.OFFERED, Phase.SENDING):  # What we typed may land below.
            outer.answer(None)
            outer.answer(KILL_LINE)
        self.state.cut_off = None if shell.is_exiting else inner.scanner
        self._emit(ShellLeft(shell))

    def close(self) -> None:
        while self.state.shells:
            self.pop()
        self.top.close()

    def _add(self, state: SessionState) -> None:
        route = partial(self._route, len(self.sessions))
        kind = CmdSession if state.dialect == "cmd" else Session
        self.sessions.append(kind(state, self._transcript, route))

    def _route(self, depth: int, event: events.Event) -> None:
        shells = self.state.shells
        if isinstance(event, events.Output):
            if depth < len(shells):
                self.sessions[depth + 1].feed(event.data, self._now)
            else:
                self._show(event)
            return
        if isinstance(event, events.CommandBegan):
            self.state.typists.clear()
        if isinstance(event, Mark) and event.kind != "I":
            while len(shells) > depth:
                self.pop()
        if 0 < depth <= len(shells):
            self._follow(shells[depth - 1], event)
        else:
            self._emit(event)

    def _show(self, output: events.Output) -> None:
        if (scanner := self.state.cut_off) is None:
            self._emit(output)
            return
        for part in scanner.feed(output.data):
            if isinstance(part, bytes):
                self._emit(events.Output(part))
            elif part.kind == "X":  # No script will come, and the stub would wait for good.
                self.top.answer(f"{scanner.nonce}exit\n".encode())

    def _follow(self, shell: NestedShell, event: events.Event) -> None:
        match event:
            case Mark("X", _) if not shell.is_open:
                shell.session.scanner.secret = shell.secret
                self._emit(ScriptWanted(shell))
            case Mark("F", text):
                shell.failure = text.decode(errors="replace")
            case Mark("N", text):
                login = text.decode(errors="replace")[:_LONGEST_LOGIN]
                shell.login = "".join(filter(str.isprintable, login))
            case Mark("I", text):
                if shell is self.state.shells[-1]:
                    shell.report = text
                    self._emit(Reported(text))
            case events.FolderChanged(folder):
                shell.folder = folder
            case events.CommandEnded() if not shell.is_open:
                shell.is_open = True
                self._emit(ShellEntered(shell))
            case _:
                shell.is_exiting |= isinstance(event, Mark) and event.kind == "W"
                self._emit(event)
