"""The shell session, against a pretended shell."""

import json

from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty.host.shell.driver import ShellState
from jupyter_pty.host.terminal import process_state
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.term.shell import events, stack
from jupyter_pty.term.shell.dialects import DIALECTS
from jupyter_pty.term.shell.marks import MarkScanner
from jupyter_pty.term.shell.session import Phase, Session, SessionState
from jupyter_pty.term.shell.stack import NestedShell, SessionStack
from jupyter_pty.term.transcript import Transcript
from tests.term.output_strategies import restored

LINE = DIALECTS["bash"].line.encode()


def mark(text, depth=0):
    return b"\x1b]133;pty=%sabc.123;%s\a" % (b"n" * depth, text.encode())


def prompt(depth):
    return mark("A;0", depth) + b"$ " + mark("B", depth)


class Driver:
    def __init__(self):
        self.transcript, self.lines = Transcript(40, 5), b""
        self.commands, self.typed, self.offered = [], {}, ""
        self._start(ShellState(session=SessionState(dialect="bash", scanner=MarkScanner("abc"))))

    def _start(self, state):
        self.state = state
        self.stack = SessionStack(state.session, state.nested, self.transcript, self._carry_out)

    @property
    def session(self):
        return self.stack.top

    def push(self):
        shell = NestedShell.new(DIALECTS["bash"], 1, ("agent", None))
        shell.session.scanner.nonce, shell.secret = "n" * len(self.stack.sessions) + "abc", ".123"
        self.stack.push(shell, " load")

    def _carry_out(self, event):
        match event:
            case events.Output(data):
                self.transcript.feed(data)
            case events.Input(number, data):
                assert self.typed.setdefault(number, data) == data
            case events.CommandWanted():
                self.session.give(self.offered)
            case events.CommandBegan(typed):
                self.transcript.seal()
                self.commands.append([typed or self.offered, self.transcript.final])
            case events.CommandEnded(exit_code):
                self.transcript.seal()
                self.commands[-1] += [self.transcript.final, exit_code]
            case stack.ScriptWanted():
                self.session.answer(b"script")
            case stack.ShellEntered(shell) | stack.ShellLeft(shell):
                self.commands[-1] += [type(event).__name__, shell.login, shell.folder]

    def text(self):
        self.lines += self.transcript.take()
        return self.lines.decode() + self.transcript.tail()

    def crash(self):
        self.text()
        self.transcript = restored(self.transcript)
        stored = process_state.dump(ProcessState(shell=self.state))
        record = type("Record", (), {"process": json.loads(json.dumps(stored))})
        self._start(process_state.load(record).shell)
        self.session.repeat_input(self.offered)


def play(script, cuts=()):
    """The host crashes at each cut, counted in bytes of all the output."""
    driver, position = Driver(), 0

    def feed(data):
        nonlocal position
        start = 0
        for cut in sorted(cut - position for cut in cuts if 0 <= cut - position < len(data)):
            driver.stack.feed(data[start:cut], 0)
            driver.crash()
            start = cut
        driver.stack.feed(data[start:], 0)
        position += len(data)

    def end(code, depth):
        return mark(f"D;{code};/{depth}", depth) + prompt(depth)

    feed(prompt(0))
    for how, command, output, code in script:
        depth, output = len(driver.state.nested.shells), output + b"\x1b[m\r\n"
        if how == "typed":
            driver.session.keys_sent(command.encode() + b"\r", 0, line_mode=False)
            feed(command.encode() + b"\r\n" + mark("C", depth) + output + end(code, depth))
            continue
        driver.offered = command
        driver.session.offer(hidden=how == "hidden")
        feed(LINE + b"\r\n" + mark("R", depth))
        if how not in ("interrupted", "cut off"):
            feed(mark("S", depth))
        if how == "nests":
            feed(output + b"$ ")
            driver.push()
            greeting = mark("X", depth + 1).replace(b".123", b"")
            feed(b" load\r\n" + greeting + mark("N;me@far", depth + 1) + end(0, depth + 1))
        elif how == "exits":
            feed(output + mark("W;/last", depth) + end(code, max(0, depth - 1)))
        elif how == "cut off":  # In the middle of a mark, and with every shell but the first.
            feed(output + mark("S", depth)[:-1] * bool(depth) + end(255, 0))
        else:
            feed(output * (how != "hidden") + end(code, depth))
    assert driver.session.phase is Phase.PROMPT
    return driver.text(), driver.commands, driver.typed


pieces = [
    "text",
    "é日",
    "\r",
    "\r\n",
    "\x1b[31m",
    "\x1b]133;D;9\a",
    "\x1b]133;pty=abc;D;9\a",
    "x" * 50,
]
outputs = st.lists(st.sampled_from(pieces), max_size=6).map(lambda each: "".join(each).encode())
ways = st.sampled_from(["sent", "typed", "hidden", "interrupted", "nests", "exits", "cut off"])
scripts = st.lists(
    st.tuples(ways, st.sampled_from(["make", "echo é"]), outputs, st.integers(0, 3)), max_size=6
)


@given(scripts, st.sets(st.integers(0, 2000), min_size=5, max_size=40))
def test_a_crash_at_any_byte_changes_no_command_line_or_input(script, cuts):
    assert play(script, cuts) == play(script)


def test_a_crash_at_every_byte():
    script = [("sent", "make", b"a\r\nb", 2), ("hidden", "K=1", b"", 0), ("typed", "ls", b"c", 0)]
    text, commands, typed = play(script, range(1000))
    assert text == "$ make\na\nb\n$ ls\nc\n$ "
    assert commands == [["make", 1, 3, 2], ["ls", 4, 5, 0]]
    assert typed == {1: LINE + b"\n", 2: b"#make~", 3: LINE + b"\n", 4: b"#K=1~"}


def test_a_crash_at_every_byte_of_a_nested_shell():
    script = [("nests", "ssh", b"hi", 0), ("sent", "make", b"a", 2), ("exits", "exit", b"bye", 3)]
    text, commands, typed = play(script, range(1500))
    assert text == "$ ssh\nhi\n$ make\na\n$ exit\nbye\n$ "
    assert commands == [
        ["ssh", 1, "ShellEntered", "me@far", "/1"],
        ["make", 3, 4, 2],
        ["exit", 5, "ShellLeft", "me@far", "/last", 6, 3],
    ]
    assert [typed[number] for number in (3, 4, 6)] == [
        b" load\n",
        b"script",
        rb"#\0155\0141\0153\0145~",
    ]


def test_a_query_is_answered_while_our_line_is_hidden():
    seen = []
    session = Session(SessionState(dialect="bash", scanner=MarkScanner("abc")), None, seen.append)
    session.type_own_line(" __load")
    for piece in (b" __lo\x1b[", b"0", b"cad\r\n"):
        session.feed(piece, 0)
    assert seen[1:] == [events.Output(b"\x1b[0c")]


def test_half_a_report_of_variables_is_not_stored():
    driver = Driver()
    driver.session.feed(mark("K;TOKEN=hunter2")[:-1], 0)
    driver.crash()
    assert b"hunter2" not in driver.session.state.scanner.held
    driver.session.feed(b"\aon", 0)
    assert driver.text() == "on"
