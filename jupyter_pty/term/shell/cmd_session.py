"""The session of cmd.exe, which has no hooks and cannot run text that it has read.

So a command is typed, one statement at each prompt, and means what it would to a person there.
Each begins with `echo TAG^:go`, whose output shows where its echo ends. After the last,
`echo TAG^:%errorlevel%` gives the exit code. All from a prompt up to such a report is held back.

The only marks are two round the prompt. A batch file with echo on prints that before each of its
lines, so a prompt counts only when no line has followed it and the output is quiet.
"""

import itertools
import re

from jupyter_pty.term import console
from jupyter_pty.term.quoting import with_carets
from jupyter_pty.term.shell import cmd_text, events
from jupyter_pty.term.shell.echo import printable
from jupyter_pty.term.shell.session import ERASE_PROMPT, MOST_HELD, Phase, Session, Step

_LONGEST_PROMPT = 4096
_SEQUENCE = rb"\x1b\[[0-?]*[@-~]|\x1b\][02];[^\a\x1b]*(?:\a|\x1b\\)"
_INVISIBLE = re.compile(rb"(?:%s|\s)*" % _SEQUENCE)
_STYLE = rb"(?:\x1b\[(?:\?25[hl]|[0-9;]*m)|\x1b\][02];[^\a\x1b]*(?:\a|\x1b\\))*"
# cmd.exe prints an empty line first, and Python's environments put their names before our mark.
_BEFORE_PROMPT = re.compile(
    rb"(?<=\n)%s(?:\r\n%s)?(?P<name>\([^\r\n]*)?(?:\r|\x1b(?:\[[0-?]*|\][^\a\r\n]*)?)?\Z"
    % (_STYLE, _STYLE)
)
_READS_ERRORLEVEL = re.compile(r"\bif\s+(not\s+)?errorlevel\b", re.IGNORECASE)
_CLEAR_ERRORLEVEL = "(call )&"  # Most builtins leave the last one as it is.


class CmdSession(Session):
    @property
    def holds_keys(self) -> bool:
        return self.awaits_echo

    def feed(self, data: bytes, now: float) -> None:
        state = self.state
        state.held += data
        while self.awaits_echo and (report := self._report.search(state.held)):
            self._echo_ends(report.end(), report[1])
        if self.awaits_echo and len(state.held) > MOST_HELD:
            self._echo_ends(len(state.held), b"go")
        if self._enters_silently(now) and b"\n" in state.held:
            self._release(state.held.index(b"\n") + 1)
            self._typed_command_begins(b"")
        if not self.awaits_echo:
            self._pass_on(now)
        self._answer_console()
        if state.held or not state.silent:
            self._emit(events.QuietWanted())

    def quiet(self, command: str, now: float, *, is_interrupted: bool) -> None:
        state, prompt = self.state, self._last_prompt()
        if not state.silent and self._transcript.after_text:
            self._load()
        elif prompt is None:
            if not self.awaits_echo and b"(" in state.held and self._opening not in state.held:
                self._release(len(state.held))  # It may be a program's question.
        elif not _INVISIBLE.fullmatch(state.held, prompt.end()):
            if not self.awaits_echo:  # Someone has typed ahead, and our line would join theirs.
                self._accept(prompt, now)
        elif self.awaits_echo:  # Our line was not understood, or a program has read it.
            has_failed = state.echoed_line != self._status_line
            self._echo_ends(self._start_of(prompt.start()), b"1" if has_failed else b"")
            self._pass_on(now)
        elif state.statements and (line := self._next_line(command, is_interrupted)):
            if state.way_back is None:
                self._emit(events.FolderChanged(_folder(prompt).decode(errors="replace")))
            skipped = console.drawn(self._transcript, self._without_marks(state.held))
            state.held = console.position(skipped)
            self._type_line(line)
        else:
            self._accept(prompt, now)

    def close(self) -> None:
        if self.awaits_echo:
            self._echo_ends(len(self.state.held), b"go")
        self._release(len(self.state.held))

    def offer(self, *, hidden: bool) -> None:
        if self._step(Step.OFFER_HIDDEN if hidden else Step.OFFER):
            self.prompt.touched = self.prompt.stray_answer = self.prompt.typed_ahead = False
            self._emit(events.CommandWanted())

    def give(self, command: str, shown: str | None = None) -> None:
        state = self.state
        self._step(Step.GIVE)
        state.held = console.position(self._transcript) + state.held
        if self._step(Step.TAKEN):
            self._emit(events.Output(printable(shown or command)))
            self._emit(events.CommandBegan(None))
        else:
            self._emit(events.Output(ERASE_PROMPT))
        state.statements = 1
        self._type_line(self._lines(command)[0])

    def repeat_input(self, command: str) -> None:
        state = self.state
        if (line := state.echoed_line) is not None:
            line = line or "".join(self._lines(command)[state.statements - 1 :][:1])
            self._emit(events.Input(state.inputs, _keys(line)))
        self._emit(events.QuietWanted())

    @property
    def _tag(self) -> str:
        return self.state.scanner.nonce[:6]

    @property
    def _status_line(self) -> str:
        return f"echo {self._tag}^:%errorlevel%"

    @property
    def _go(self) -> str:
        return f"echo {self._tag}^:go"

    @property
    def _report(self) -> re.Pattern[bytes]:
        return re.compile(rb"%s:(go|-?\d+)(?:%s| )*\r\n" % (self._tag.encode(), _SEQUENCE))

    @property
    def _opening(self) -> bytes:
        return f"\x1b]133;pty={self.state.scanner.nonce};".encode()

    @property
    def _marked_prompt(self) -> re.Pattern[bytes]:
        """Its folder, and its text."""
        end, closing = map(_across_rows, ("\x1b\\", f"\x1b]133;{self._tag}\x1b\\"))
        opening = re.escape(self._opening)
        return re.compile(
            rb"(?s)%s([^\x1b]*)%s((?:(?!%s).)*?)%s" % (opening, end, opening, closing)
        )

    def _load(self) -> None:
        """It is typed, since cmd.exe's AutoRun or a `/K` may set a prompt of their own."""
        self.state.silent = True
        self.state.held = console.position(self._transcript)
        self._emit(events.Output(ERASE_PROMPT))
        marked = rf"$e]133;pty={self.state.scanner.nonce};$P$e\%PROMPT%$e]133;{self._tag}$e" "\\"
        self._type_line(f'set "PROMPT={marked}"&{self._go}')

    def _lines(self, command: str) -> list[str]:
        """One that reports no `go` has failed, and ends the command."""
        folder, _, command = command.rpartition("\0")
        try:
            statements = cmd_text.statements(command) or ["rem"]
            enter = f"{cmd_text.statements(cmd_text.cd(folder))[0]}&if not errorlevel 1 {self._go}"
        except cmd_text.CannotTypeError as error:
            return [f"echo {with_carets(str(error))}"]
        if not (self.runs_hidden or _READS_ERRORLEVEL.search(statements[0])):
            statements[0] = _CLEAR_ERRORLEVEL + statements[0]
        lines = [f"{self._go}&{statement}" for statement in statements]
        return [_CLEAR_ERRORLEVEL + enter, *lines] if folder else lines

    def _next_line(self, command: str, is_interrupted: bool) -> str | None:
        """None if there is nothing to ask: what was cut short has no exit code."""
        if not (left := self._lines(command)[self.state.statements :]):
            return None if self.runs_hidden else self._status_line
        self.state.statements += 1
        return None if is_interrupted and not self.runs_hidden else left[0]

    def _type_line(self, line: str) -> None:
        state = self.state
        state.echoed_line = "" if self.runs_hidden else line  # That one may hold a secret.
        state.inputs += 1
        self._emit(events.Input(state.inputs, _keys(line), is_unprompted=True))

    def _answer_console(self) -> None:
        """It stands still until it hears where the cursor is, which is after what we hold back."""
        before, query, after = self.state.held.rpartition(console.WHERE)
        if query:
            self.state.held = before + after
            x, y = console.drawn(self._transcript, self._without_marks(before)).cursor
            self._emit(events.Answer(b"\x1b[%d;%dR" % (y + 1, x + 1)))

    def _echo_ends(self, end: int, report: bytes) -> None:
        """Of what was held back, only lines that are none of ours are output."""
        state = self.state
        if report != b"go" and self._ran_typed_ahead(end):
            report = b""
        unseen, state.held = self._without_marks(state.held[:end]), state.held[end:]
        typed, state.echoed_line = state.echoed_line, None
        screen = console.drawn(self._transcript, unseen)
        for line in _not_in_echo(console.lines(screen), typed) if typed else ():
            if not self._report.search(line.encode() + b"\r\n"):
                self._emit(events.Output(line.encode() + b"\r\n"))
        if report != b"go":
            state.statements = 0
            self._command_ended(report)
        self._emit(events.Output(console.scroll_to(self._transcript, screen.cursor[1])))

    def _pass_on(self, now: float) -> None:
        """Give out all but what may be a prompt that waits."""
        state, prompt = self.state, self._last_prompt()
        if prompt and self.phase is Phase.STARTING:
            self._accept(prompt, now)
            return
        end = prompt.start() if prompt else self._unfinished_prompt()
        if self._ran_typed_ahead(end):
            state.statements = 0
        self._release(self._start_of(end) if self.runs_command else end)

    def _ran_typed_ahead(self, end: int) -> bool:
        """Whether a line that someone typed may have run, and have set the exit code."""
        return self.prompt.typed_ahead and self._opening in self.state.held[:end]

    def _accept(self, prompt: re.Match[bytes], now: float) -> None:
        """The shell waits at this prompt, and whatever ran has ended."""
        self.state.statements = 0
        self._command_ended(b";" + _folder(prompt))
        self._release(prompt.end())
        self._prompt_ready(now, silent=True)
        if not self.awaits_echo:
            self._release(len(self.state.held))

    def _last_prompt(self) -> re.Match[bytes] | None:
        held = self.state.held
        prompt = self._marked_prompt.match(held, max(held.rfind(self._opening), 0))
        return prompt if prompt and b"\n" not in held[prompt.end() :] else None

    def _unfinished_prompt(self) -> int:
        held, opening = self.state.held, self._opening
        start = held.rfind(opening, -_LONGEST_PROMPT)
        if start >= 0 and not self._marked_prompt.match(held, start):
            return start
        start = held.rfind(b"\x1b")
        return start if start >= 0 and opening.startswith(held[start:]) else len(held)

    def _start_of(self, mark: int) -> int:
        """Where a prompt begins, if its first mark is here."""
        first = max(0, mark - _LONGEST_PROMPT)
        is_fresh = first == 0 and self._transcript.at_fresh_line
        found = _BEFORE_PROMPT.search((b"\n" if is_fresh else b" ") + self.state.held[first:mark])
        return first + found.start() - 1 if found else mark

    def _release(self, end: int) -> None:
        output, self.state.held = self.state.held[:end], self.state.held[end:]
        self._emit(events.Output(self._without_marks(output)))

    def _without_marks(self, output: bytes) -> bytes:
        return self._marked_prompt.sub(rb"\2", output)


def _keys(line: str) -> bytes:
    return f"{line}\n".replace("\n", "\r").encode(errors="replace")


def _folder(prompt: re.Match[bytes]) -> bytes:
    return prompt[1].replace(b"\r\n", b"")


def _across_rows(text: str) -> bytes:
    """A console that does not know a sequence draws it, and breaks it at the margin."""
    return rb"(?:\r\n)?" + rb"(?:\r\n)?".join(re.escape(each.encode()) for each in text)


def _not_in_echo(lines: list[str], typed: str) -> list[str]:
    """The echo of a line follows a prompt, and may have been broken into several."""
    packed = ["".join(line.split()) for line in lines]
    whole, spans, end = "".join(packed), [], 0
    for line in ("".join(each.split()) for each in typed.split("\n")):
        if (start := whole.find(line, end)) >= 0:
            spans.append((start, end := start + len(line)))
    bounds = itertools.pairwise(itertools.accumulate(map(len, packed), initial=0))
    return [
        line
        for line, (first, last) in zip(lines, bounds, strict=True)
        if first < last and not any(start < last and first < end for start, end in spans)
    ]
