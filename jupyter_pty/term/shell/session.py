"""What a shell is doing, as a state machine. Its output, keys and the time go in; events come out.

The hooks print these marks:

A;STATUS[;CWD]  the prompt begins           B[;silent]    it is ready; silent: no C will come
P               a second prompt is drawn    C[;TEXT]      a typed command begins
H[;LINE]        the editor enters our line  R             it reads a command from the tty
S               the sent command begins     D;STATUS;CWD  a command has ended
W;CWD           the shell exits             K, L, V       what the driver has asked or should know
Q[;password|text]  a question begins or ends, where the tty's modes would not tell which kind
F;WHY           the hooks cannot be loaded

A command is never typed. We type one short line, which reads the command from the tty with the echo
off and evaluates it; the echo of that line is held back and replaced by the command. So tabs, `!`,
open quotes and length do no harm, and nothing but the tty has to reach the shell.

All that a session knows is in its `SessionState`. From a copy of that, the same output gives the
same events, and input with the same numbers.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto

from jupyter_pty.term import console
from jupyter_pty.term.quoting import from_shell
from jupyter_pty.term.shell import events
from jupyter_pty.term.shell.dialects import DIALECTS, Dialect
from jupyter_pty.term.shell.echo import printable
from jupyter_pty.term.shell.marks import Mark, MarkScanner
from jupyter_pty.term.shell.prompt import Prompt
from jupyter_pty.term.transcript import Transcript


class Phase(StrEnum):
    STARTING = auto()
    """Before a prompt is ready, after a command as well as at first."""
    PROMPT = auto()
    OFFERED = auto()
    """Our line is typed, and the shell has yet to ask for the command."""
    SENDING = auto()
    """The command is on its way, and the shell has yet to have read all of it."""
    RUNNING = auto()
    HIDDEN_OFFERED = auto()
    HIDDEN = auto()
    """A command of our own runs, with no record and nothing shown."""


class Step(StrEnum):
    READY = auto()
    TYPED = auto()
    OFFER = auto()
    OFFER_HIDDEN = auto()
    GIVE = auto()
    TAKEN = auto()
    ENDED = auto()
    WITHDRAW = auto()
    OWN_LINE = auto()


# A step that a phase does not list is ignored. Any phase can end.
_TRANSITIONS: dict[Phase, dict[Step, Phase]] = {
    Phase.STARTING: {Step.READY: Phase.PROMPT},
    Phase.PROMPT: {
        Step.READY: Phase.PROMPT,
        Step.TYPED: Phase.RUNNING,
        Step.OFFER: Phase.OFFERED,
        Step.OFFER_HIDDEN: Phase.HIDDEN_OFFERED,
        Step.OWN_LINE: Phase.STARTING,
    },
    Phase.OFFERED: {Step.GIVE: Phase.SENDING, Step.WITHDRAW: Phase.PROMPT},
    Phase.SENDING: {Step.TAKEN: Phase.RUNNING},
    Phase.RUNNING: {},
    Phase.HIDDEN_OFFERED: {Step.GIVE: Phase.HIDDEN, Step.WITHDRAW: Phase.PROMPT},
    Phase.HIDDEN: {},
}

ERASE_PROMPT = b"\r\x1b[K"
KILL_LINE = b"\x15"
MOST_HELD = 2**18
# A line editor that starts as we type waits for the answer to these before it reads our line.
_AWAITED_QUERY = re.compile(rb"\x1b\[(?:0?c|6n)")
_WHERE, _NEW_LINE = console.WHERE, b"\r\n"


@dataclass(kw_only=True)
class SessionState:
    dialect: str
    scanner: MarkScanner
    phase: Phase = Phase.STARTING
    is_nested: bool = False
    """It may end at any moment, and what was typed for it then goes to the shell below."""
    on_console: bool = False
    """Its output comes through Windows' ConPTY."""
    silent: bool = False
    """The shell does not say when a typed command begins."""
    prompts: int = 0
    prompt: Prompt = field(default_factory=Prompt)
    echoed_line: str | None = None
    """A line of ours whose echo is coming. Output is held back until it can be taken out."""
    held: bytes = b""
    inputs: int = 0
    """The number of the last input."""
    last_input: bytes = b""
    """Empty if it was a command, which the driver can give again."""
    way_back: str | None = None
    """The shell's own folder, while it is in another for one command."""
    statements: int = 0
    """How many of the sent command's have been typed into cmd.exe."""
    question: str = ""
    """What the shell itself is asking for: `text` or `password`."""
    failure: str = ""
    """Why the shell could not load our hooks."""
    ending: bytes = b""
    """What the output ends in of `_WHERE` and `_NEW_LINE`. The latter is held back."""


class Session:
    def __init__(
        self, state: SessionState, transcript: Transcript, emit: Callable[[events.Event], None]
    ) -> None:
        """The transcript is only read. `emit` acts on each event before it returns."""
        self.state, self.prompt = state, state.prompt
        self._transcript, self._emit = transcript, emit

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def dialect(self) -> Dialect:
        dialect = DIALECTS[self.state.dialect]
        dialect = dialect.on_console() if self.state.on_console else dialect
        return dialect.without_editor() if self.state.silent and dialect.take_key else dialect

    @property
    def runs_command(self) -> bool:
        return self.phase in (Phase.SENDING, Phase.RUNNING)

    @property
    def runs_hidden(self) -> bool:
        return self.phase in (Phase.HIDDEN_OFFERED, Phase.HIDDEN)

    @property
    def awaits_echo(self) -> bool:
        return self.state.echoed_line is not None

    @property
    def holds_keys(self) -> bool:
        """Keys would land in a line that we type in the middle of a command."""
        return False

    def feed(self, data: bytes, now: float) -> None:
        for part in self.state.scanner.feed(data):
            if self.dialect.ends_open_lines:
                part = self._without_own_new_line(part)
            if isinstance(part, Mark):
                self._emit(part)
                self._follow(part, now)
            elif self._enters_silently(now) and b"\n" in part:
                echo, newline, output = part.partition(b"\n")
                self._show(echo + newline)
                self._typed_command_begins(b"")
                self._show(output)
            else:
                self._show(part)

    def quiet(self, command: str, now: float, *, is_interrupted: bool) -> None:
        """Answer `QuietWanted`. A shell with hooks says what it does, and never asks."""

    def close(self) -> None:
        """The stream has ended, so what was held back is output after all."""
        self._replace_echo(b"")
        held, self.state.scanner.held = self.state.scanner.held, b""
        self._show(self.state.ending[len(_WHERE) :] + held)

    def keys_sent(self, data: bytes, now: float, *, line_mode: bool) -> None:
        at_prompt = self.phase is Phase.PROMPT
        if at_prompt and not self.prompt.touched:
            self.prompt.anchor(self._transcript)  # A background job may have printed meanwhile.
        self.prompt.keys_sent(data, now, at_prompt=at_prompt, line_mode=line_mode)

    def unknown_keys_sent(self, now: float) -> None:
        """Keys were typed after this state was stored. They may have held an Enter, or not."""
        self.prompt.keys_sent(b"\r?", now, at_prompt=self.phase is Phase.PROMPT, line_mode=False)

    def offer(self, *, hidden: bool) -> None:
        """Have the shell ask for a command. The caller knows that its line is empty."""
        if not self._step(Step.OFFER_HIDDEN if hidden else Step.OFFER):
            return
        dialect, prompt = self.dialect, self.prompt
        keys = dialect.insert_key * prompt.touched + dialect.kill_key * prompt.stray_answer
        prompt.touched = prompt.stray_answer = prompt.typed_ahead = False
        prompt.line_ended = True  # Also if the last key, such as a pager's `q`, was no Enter.
        if dialect.take_key:
            self._type(dialect.take_key)
        else:
            self.state.echoed_line = dialect.line
            self._type(keys + dialect.line.encode() + dialect.enter_key)

    def give(self, command: str, shown: str | None = None) -> None:
        """Answer `CommandWanted`. Unless it is hidden, it is shown as if it had been typed."""
        self._step(Step.GIVE)
        self._type_command(command)
        if self.phase is Phase.SENDING:
            self._replace_echo(printable(shown or command))
            self._emit(events.CommandBegan(None))

    def withdraw(self) -> None:
        """Give up an offer that the shell does not take. Our line may still be in its editor."""
        if self._step(Step.WITHDRAW):
            self._replace_echo(b"")
            self.prompt.touched = True

    def type_own_line(self, line: str) -> None:
        """Its echo and the prompt before it give way to the next prompt."""
        self._step(Step.OWN_LINE)
        self.state.echoed_line, self.state.failure = line, ""
        self._type(line.encode() + self.dialect.enter_key)

    def answer(self, data: bytes | None) -> None:
        """Type what the output has called for, as a replay will again. None withdraws input."""
        self.state.inputs, self.state.last_input = self.state.inputs + 1, b""
        self._emit(events.Input(self.state.inputs, data))

    def repeat_input(self, command: str) -> None:
        """After a break, in which the last input may not have got through."""
        is_command = self.phase in (Phase.SENDING, Phase.HIDDEN)
        if data := self._payload(command) if is_command else self.state.last_input:
            self._emit(events.Input(self.state.inputs, data))

    def _step(self, step: Step) -> bool:
        following = Phase.STARTING if step is Step.ENDED else _TRANSITIONS[self.phase].get(step)
        self.state.phase = following or self.phase
        return following is not None

    def _follow(self, mark: Mark, now: float) -> None:
        match mark.kind:
            case "D":
                self._command_ended(mark.text)
            case "A" if self.runs_command or self.state.silent:
                self._command_ended(mark.text)
            case "B":
                self._prompt_ready(now, silent=mark.text == b"silent")
            case "P" if self.phase is Phase.PROMPT:
                self.prompt.continued(self._transcript)
            case "C" if self.phase is Phase.PROMPT:
                self._typed_command_begins(mark.text)
            case "H":
                self.state.echoed_line = mark.text.decode(errors="replace") or self.dialect.line
            case "R" if Step.GIVE in _TRANSITIONS[self.phase]:
                self._emit(events.CommandWanted())
            case "R":  # Someone ran our line by hand, or its offer was withdrawn.
                self._replace_echo(b"\r\n")
                self._step(Step.OWN_LINE)
                self._type_command("")
            case "Q":
                self.state.question = mark.text.decode(errors="replace")
            case "F":
                self.state.failure = mark.text.decode(errors="replace")
                self._replace_echo(ERASE_PROMPT)
            case "S":
                self._step(Step.TAKEN)
            case "W" if self.state.way_back is None:
                self._emit(events.FolderChanged(_folder(mark.text)))

    def _without_own_new_line(self, part: bytes | Mark) -> bytes | Mark:
        """One that comes between the shell's query and the end of a command is not output."""
        before, self.state.ending = self.state.ending, b""
        if isinstance(part, Mark):
            if part.kind != "D" and (held := before[len(_WHERE) :]):
                self._show(held)
            return part
        if not self.runs_command:
            return part
        data, whole = before + part, _WHERE + _NEW_LINE
        start = data.rfind(b"\x1b")
        if start >= 0 and whole.startswith(data[start:]):
            self.state.ending = data[start:]
        return data[min(len(before), len(_WHERE)) :].removesuffix(self.state.ending[len(_WHERE) :])

    def _prompt_ready(self, now: float, *, silent: bool) -> None:
        if Step.READY not in _TRANSITIONS[self.phase]:
            return
        self._replace_echo(ERASE_PROMPT)
        if self.phase is Phase.STARTING:
            self.prompt.drawn_anew(now)
        self._step(Step.READY)
        self.state.silent = silent
        self.state.prompts += 1
        self.prompt.anchor(self._transcript)
        self._emit(events.PromptReady())

    def _enters_silently(self, now: float) -> bool:
        """Enter was pressed, and no mark will say that a command begins."""
        is_heard = self.state.silent and self.phase is Phase.PROMPT and not self.awaits_echo
        return is_heard and self.prompt.is_entered(now)

    def _typed_command_begins(self, reported: bytes) -> None:
        text = reported.decode(errors="replace").replace("\r\n", "\n")
        text = text or self.prompt.typed_text(self._transcript)
        self.prompt.entered_at = None
        if text or not self.state.silent:
            self.state.way_back = None  # Whoever typed it saw the folder that the shell is in.
            self._step(Step.TYPED)
            self._emit(events.CommandBegan(text))

    def _command_ended(self, text: bytes) -> None:
        status, _, folder = text.partition(b";")
        self.state.question = ""
        if self.phase is Phase.HIDDEN:
            self.state.way_back = None
        if folder and self.state.way_back is None:
            self._emit(events.FolderChanged(_folder(folder)))
        if self.phase is Phase.SENDING:  # It was interrupted, and the rest must not be run.
            self.answer(None)
        self._replace_echo(ERASE_PROMPT)
        if self.runs_command:
            # cmd.exe shows the 32 bits as signed, and a negative code would be taken for a signal.
            exit_code = int(status) % 2**32 if status.removeprefix(b"-").isdigit() else None
            self._emit_unseen_by_console(events.CommandEnded(exit_code))
        elif self.phase is Phase.HIDDEN:
            self._emit(events.HiddenCommandEnded())
        self.prompt.command_ended(may_miss_enter=self.dialect.may_miss_enter)
        self._step(Step.ENDED)

    def _type(self, keys: bytes) -> None:
        self.state.inputs, self.state.last_input = self.state.inputs + 1, keys
        self._emit(events.Input(self.state.inputs, keys, is_unprompted=True))

    def _payload(self, command: str) -> bytes:
        return self.dialect.payload(command, inert=self.state.is_nested)

    def _type_command(self, command: str) -> None:
        payload = self._payload(command)
        self.state.inputs, self.state.last_input = (
            self.state.inputs + 1,
            b"" if command else payload,
        )
        self._emit(events.Input(self.state.inputs, payload))

    def _show(self, data: bytes) -> None:
        state = self.state
        if state.echoed_line is None:
            self._emit(events.Output(data))
            return
        start = max(0, len(state.held) - 3)
        state.held += data
        while query := _AWAITED_QUERY.search(state.held, start):
            state.held = state.held[: query.start()] + state.held[query.end() :]
            self._emit(events.Output(query[0]))
        if len(state.held) > MOST_HELD:
            held, state.held = state.held, b""
            self._emit(events.Output(self.dialect.replace_echo(held, state.echoed_line, b"")))

    def _replace_echo(self, shown: bytes) -> None:
        """Give out what was held back, with `shown` in place of the echo of our line."""
        if (line := self.state.echoed_line) is not None:
            held, self.state.held, self.state.echoed_line = self.state.held, b"", None
            output = events.Output(self.dialect.replace_echo(held, line, shown))
            self._emit_unseen_by_console(output, held)

    def _emit_unseen_by_console(self, event: events.Event, drawn: bytes = b"") -> None:
        """For an event that may move our cursor, where a console has drawn something else."""
        if not self.state.on_console:
            self._emit(event)
            return
        _, row = console.drawn(self._transcript, drawn).cursor
        self._emit(event)
        self._emit(events.Output(console.scroll_to(self._transcript, row)))


def _folder(text: bytes) -> str:
    return from_shell(text.replace(b"\r\n", b"\n"))
