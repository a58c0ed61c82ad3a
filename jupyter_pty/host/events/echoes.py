"""Telling what was typed from what was printed.

At a prompt, a line editor draws only when it is asked to: by a key, a resize or the need for a new
prompt. Its answer ends with the cursor in the line that it edits, and what it adds later, such as a
suggestion, leaves the cursor after the same text. All other output at a prompt is a background
job's.

Inside a program, the echo is the line on which its editor takes input, or the text that the tty
repeats. No typed text is stored.
"""

import re
import zlib

from jupyter_pty.host.events.records import state_of
from jupyter_pty.host.link.link import Link
from jupyter_pty.host.shell.driver import ShellDriver
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.term.shell.session import Phase

_PATIENCE = 2.0
"""Seconds for which an answer is awaited. Some keys have none."""
_MOMENT = 0.1
"""Seconds over which the pieces of one answer may come."""
_MOST_TYPED_BYTES = 2**16
_MOST_TYPED_LINES = 1000
_MOST_DELAY_LINES = 200
"""A tty echoes at once, but behind the output that it has already taken."""
_KEYS = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|O?.)?|[\x00-\x08\x0b\x0c\x0e-\x1f]", re.DOTALL)
_COMMAND_KEY = re.compile(rb"[\x00-\x1f]")
"""Any other key changes only the line that is being edited."""
_LINE_KEY = re.compile(rb"[\t\n\r]")
"""Its answer may be whole lines, and long in coming."""
_UNSEEN = re.compile(rb"\x1b[\]P][^\a\x1b]*|\x1b(?:\[[0-?]*[ -/]*|[ -/]*)[0-~]|\a")
_WHOLE_LINE = re.compile(rb"([^\r\n]+)\r*\n")


class Echoes:
    def __init__(self, terminal: HostedTerminal) -> None:
        self._terminal, self._recorder = terminal, terminal.recorder
        self._state = state_of(terminal.record)
        self._texts: list[tuple[int, bytes]] = []
        """Lines that were typed into a program, each with the first line that may echo it."""
        self._open = b""
        """The last of them, while it has no end."""
        self._keys = b""
        """Those that the editor has yet to answer. A NUL stands for each that is a sequence."""
        self._asked_at = self._awaited_until = 0.0
        self._answered_at: float | None = None
        """When the answer to the last key began."""
        self._first: int | None = None
        """The line on which the answer begins, if it may have whole lines."""
        self._before: dict[int, bytes] = {}
        """The lines as they were then."""
        self._rest, self._is_at_rest = (0, ""), False
        """Where the editor has left the cursor: the line, and the text before it."""
        self._late: tuple[bytes, dict[str, list[int]]] | None = None
        """What has come too late to be surely the answer, and what was drawn before that."""
        self._is_paging = False
        """The last answer had whole lines. A list of completions may go on at any key."""
        self._prompts = 0
        """How many the shell had announced at its last output."""

    @property
    def at_prompt(self) -> bool:
        """Output now belongs to no command."""
        return self._idle_shell is not None

    @property
    def is_from_a_job(self) -> bool:
        """Output now is a command's, or a background job's at a prompt that no one types at."""
        if (shell := self._idle_shell) is None:
            return True
        is_echoing = self._keys and self._recorder.now < self._awaited_until
        return shell.phase is Phase.PROMPT and not (shell.session.prompt.touched or is_echoing)

    def is_typed_on(self, line: int) -> bool:
        """Whether an editor may have drawn keys on that line."""
        is_covered = any(first <= line <= last for first, last in self._state["covered"])
        return is_covered or any(line == earliest for earliest, _ in self._texts)

    def typed(self, data: bytes) -> None:
        keys = _KEYS.sub(b"\0", data[-_MOST_TYPED_BYTES:])
        if self.at_prompt:
            self._ask(keys, self._recorder.transcript.cursor_line)
        elif (live := self._terminal.live) and not self._recorder.transcript.alternate:
            self._keys = (self._keys + keys)[-_MOST_TYPED_BYTES:]  # They may be typed ahead.
            self._expect_echo(data, live.link)

    def resized(self) -> None:
        if self.at_prompt:
            self._ask(b"", self._recorder.transcript.cursor_line)

    def wrote(self, data: bytes, line: int) -> None:
        """Output has just been written, from that line on."""
        live, shell, now = self._terminal.live, self._idle_shell, self._recorder.now
        if live is None or shell is None:
            return
        if shell.phase is Phase.PROMPT:
            self._follow_editor(shell, data, line)
        elif shell.phase is not Phase.STARTING or shell.has_prompted or live.is_starting:
            # Or else its rc files have become the job.
            self._note_drawing(min(line, self._first or line))
            is_typed_ahead = len(self._keys) > 1
            self._first = self._recorder.transcript.cursor_line if is_typed_ahead else None
            self._asked_at, self._awaited_until = now, now + _PATIENCE * is_typed_ahead
            self._answered_at, self._late, self._before = now, None, {}

    def command_begins(self, command: str) -> None:
        """Whenever it was typed, a command's echo is the lines just before its output."""
        last = self._recorder.transcript.final
        self._cover(last - command.rstrip("\n").count("\n"), last)
        self._texts, self._open, self._first = [], b"", None
        # Keys after its Enter are typed ahead. A command is sent only to an empty line.
        was_typed = (shell := self._idle_shell) and shell.phase is Phase.RUNNING
        self._keys = self._keys.replace(b"\n", b"\r").partition(b"\r")[2] if was_typed else b""

    def skip(self) -> None:
        """No watch applies, so output was not followed. A prompt that is there now is no job's."""
        transcript, state = self._recorder.transcript, self._state
        line = transcript.cursor_line
        if state["covered"] or state["drawn"] or self._texts:
            self._forget(line - 1)
            self._texts = [each for each in self._texts if each[0] >= line]
        if transcript.tail() and self.at_prompt:
            self._note_drawing(line)

    def removed_from(self, text: bytes, first: int, *, final: bool) -> tuple[bytes, set[int]]:
        """Lines from `first` on with the echo taken out, and the numbers of those that were echo.

        After `final` lines, what concerns only them is forgotten.
        """
        covered, drawn = self._state["covered"], self._state["drawn"]
        if not (covered or drawn or self._texts):
            return text, set()
        last, echoed = first + text.count(b"\n") - 1, set()
        reach = max([*(end for _, end in covered), *map(int, drawn)], default=0)
        reach = max(reach, self._texts[-1][0] + _MOST_DELAY_LINES if self._texts else 0)
        lines = text.split(b"\n", max(0, reach - first + 1))
        last = min(last, reach)
        for start, end in covered:
            for number in range(max(start, first), min(end, last) + 1):
                lines[number - first] = b""
                echoed.add(number)
        for key, (length, checksum) in drawn.items():
            if first <= (number := int(key)) <= last:
                line = lines[number - first]
                if zlib.crc32(line[:length]) == checksum:  # Or else a job has drawn over it.
                    lines[number - first] = line[length:]
                    echoed |= set() if line[length:].strip() else {number}
        found, start = 0, first
        for index, (earliest, typed) in enumerate(self._texts):
            for number in range(max(start, earliest), min(earliest + _MOST_DELAY_LINES, last) + 1):
                before, echo, after = lines[number - first].rpartition(typed)
                if echo:
                    lines[number - first], found, start = before + after, index + 1, number + 1
                    echoed |= set() if before + after else {number}
                    break
        if final:
            self._forget(last)
            self._texts = [t for t in self._texts[found:] if t[0] + _MOST_DELAY_LINES > last]
        return b"\n".join(lines), echoed

    @property
    def _idle_shell(self) -> ShellDriver | None:
        shell = self._terminal.live.shell if self._terminal.live else None
        is_busy = shell and shell.session.runs_command and self._terminal.commands.begun
        return None if is_busy else shell

    @property
    def _is_answered(self) -> bool:
        return self._answered_at is not None and self._recorder.now >= self._answered_at + _MOMENT

    def _ask(self, keys: bytes, line: int) -> None:
        now = self._recorder.now
        if now >= self._awaited_until:
            self._keys, self._first = b"", None
        if not keys or self._is_paging or _COMMAND_KEY.search(keys):
            self._first, self._before = line, self._lines()
        elif self._first != line:  # What has come since the last key may be a job's.
            self._first = None
        self._keys = (self._keys + keys)[-_MOST_TYPED_BYTES:]
        self._asked_at, self._awaited_until = now, now + _PATIENCE
        self._answered_at = self._late = None

    def _follow_editor(self, shell: ShellDriver, data: bytes, line: int) -> None:
        transcript, now = self._recorder.transcript, self._recorder.now
        prompts = shell.session.state.prompts
        is_new = prompts != self._prompts and line == shell.session.prompt.line
        if is_new and str(line) not in self._state["drawn"]:
            self._ask(b"", line)  # fish says that its prompt is ready before it draws it.
        self._prompts, here = prompts, (transcript.cursor_line, transcript.before_cursor)
        was_at_rest, self._is_at_rest = self._is_at_rest, self._is_at_rest and here == self._rest
        if now < self._asked_at - _PATIENCE:  # It was printed long before, as during an outage.
            self._first, self._before = self._first and here[0], {}
            return
        if not (seen := _UNSEEN.sub(b"", data[:_MOST_TYPED_BYTES])):
            self._answered_at = self._answered_at or (now if data == b"\a" else None)
            return
        is_late = self._asked_at + _MOMENT < now < self._awaited_until
        if was_at_rest and is_late and self._is_a_jobs(seen):
            self._awaited_until = now  # No answer will come.
        if self._is_answered and not _LINE_KEY.search(self._keys):
            self._first = None
        if now >= self._awaited_until:
            self._keys, self._first = b"", None
            if here[1] and here[1] == self._rest[1]:  # On a new line too, as after a job's end.
                self._note_drawing(here[0])
        elif self._may_be_answer(shell):
            self._answered_at = self._answered_at or now
            old = self._before if self._first else {}  # It may go up, over a job's lines.
            changed = [n for n, text in self._lines().items() if old.get(n, text) != text]
            self._note_drawing(first := min([self._first or here[0], *changed]))
            self._is_paging, self._first = first < here[0], self._first and here[0]
            # Typed text shows when it has been answered. One key has one answer, but of several
            # others there is no telling.
            text = _COMMAND_KEY.split(self._keys)[-1].decode(errors="replace").strip()
            if text and here[1].rstrip().endswith(text):
                self._awaited_until = now
            elif len(self._keys) <= 1:
                self._keys, self._awaited_until = b"", min(self._awaited_until, now + _MOMENT)

    def _may_be_answer(self, shell: ShellDriver) -> bool:
        """A job leaves the cursor on an empty line, or after a word that no one has typed."""
        transcript = self._recorder.transcript
        if not transcript.cursor_text:  # fish indents a command's next line.
            return bool(transcript.before_cursor and _LINE_KEY.search(self._keys))
        if not self._is_answered:
            return True  # Any word can come of a completion, or from the history.
        drawn, prompts = self._rest[1], shell.session.prompt.prefixes.values()
        known = drawn, self._keys.decode(errors="replace"), *prompts
        if added := transcript.before_cursor.removeprefix(drawn).split():
            return any(added[-1] in each for each in known)
        return bool(transcript.before_cursor) or transcript.cursor_line == self._rest[0]

    def _is_a_jobs(self, seen: bytes) -> bool:
        """Whether late output adds text that no one typed to the editor's line, and ends it."""
        late, drawn = self._late or (b"", dict(self._state["drawn"]))
        self._late = late, _ = (late + seen)[:_MOST_TYPED_BYTES], drawn
        if (whole := _WHOLE_LINE.match(late)) is None or whole[1] in self._keys:
            return False
        self._state["drawn"] = drawn  # Its first piece may have been taken for the answer.
        return True

    def _expect_echo(self, data: bytes, link: Link) -> None:
        transcript = self._recorder.transcript
        line, modes = transcript.cursor_line, link.near_modes()
        has_editor = not modes.lines and not modes.echo and not transcript.at_fresh_line
        if not (modes.echo or has_editor):
            return
        text = self._open + _KEYS.sub(b"", data[:_MOST_TYPED_BYTES]).replace(b"\r", b"\n")
        if self._open and self._texts:
            self._texts.pop()
        lines = _after_erasing(text).split(b"\n")[:_MOST_TYPED_LINES]
        self._open = lines[-1][:_MOST_TYPED_BYTES] if modes.echo else b""
        if has_editor:
            del lines[0]
            self._cover(line, line)
        self._texts += [(line + n, each) for n, each in enumerate(lines) if each]

    def _note_drawing(self, first: int) -> None:
        """All from that line on is the shell's. A job may yet print at the cursor, and below it."""
        transcript = self._recorder.transcript
        line = transcript.cursor_line
        self._cover(first, line - 1)
        self._rest = line, transcript.before_cursor
        self._is_at_rest = bool(self._rest[1])
        for number, each in self._lines().items():
            if each and number >= line:
                self._state["drawn"][str(number)] = [len(each), zlib.crc32(each)]

    def _lines(self) -> dict[int, bytes]:
        transcript = self._recorder.transcript
        return dict(enumerate(transcript.tail().encode().split(b"\n"), transcript.final + 1))

    def _cover(self, first: int, last: int) -> None:
        covered = self._state["covered"]
        if covered and covered[-1][0] <= first <= covered[-1][1] + 1:
            covered[-1][1] = max(last, covered[-1][1])
        elif first <= last:
            covered.append([first, last])

    def _forget(self, last: int) -> None:
        state = self._state
        state["covered"] = [span for span in state["covered"] if span[1] > last]
        state["drawn"] = {key: each for key, each in state["drawn"].items() if int(key) > last}


def _after_erasing(typed: bytes) -> bytes:
    first, *others = typed.decode(errors="replace").split("\x7f")
    kept = list(first)
    for each in others:
        kept[-1:] = each
    return "".join(kept).encode()
