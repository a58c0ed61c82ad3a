"""Sessions and transcripts behind ConPTY. The streams are modelled on Microsoft's source, and not
recorded: see `conpty.py`."""

import itertools
import os
import re
import select

import ptyprocess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jupyter_pty.errors import PtyError
from jupyter_pty.host.places.launch import with_hooks
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.notebook.expansion import expand_command
from jupyter_pty.secrets.variables import assigned_in
from jupyter_pty.term import console
from jupyter_pty.term.quoting import Words
from jupyter_pty.term.shell import cmd_text, events
from jupyter_pty.term.shell.dialects import DIALECTS, dialect_of
from jupyter_pty.term.shell.session import Phase
from jupyter_pty.term.transcript import Transcript
from tests.support import needs
from tests.term.conpty import WHERE, Cmd, Overtaking, PassThrough, Plain, Renderer, whole_sequences
from tests.term.test_session import LINE, Driver, mark, prompt

SIZE = 40, 12


class Terminal(Driver):
    """Its host crashes after every `step` bytes."""

    def __init__(self, model, dialect, step=10**6):
        super().__init__()
        self.console, self.step, self.folder, self.entered = model(*SIZE), step, None, 0
        self.transcript, self.answers = Transcript(*SIZE), []
        self.state.session.dialect, self.state.session.on_console = dialect, model is not Plain
        self._start(self.state)

    def _carry_out(self, event):
        if isinstance(event, events.FolderChanged):
            self.folder = event.folder
        if isinstance(event, events.CommandEnded) and not self.transcript.at_fresh_line:
            self.transcript.feed(b"\r\n")  # As the host does.
        if isinstance(event, events.Answer):
            self.answers.append(event.data)
        super()._carry_out(event)
        if isinstance(event, events.Output) and event.data.endswith(WHERE.encode()):
            self.answers.append(console.position(self.transcript).replace(b"H", b"R"))

    def read(self):
        data = self.console.read()
        for start in range(0, len(data), self.step):
            self.stack.feed(data[start : start + self.step], 0)
            if self.step < len(data):
                self.crash()

    def results(self):
        lines = self.text().splitlines(keepends=True)
        return [(text, "".join(lines[a:b]), code) for text, a, b, code in self.commands]


class CmdTerminal(Terminal):
    def __init__(self, programs=None, step=10**6, prompt="$P$G"):
        super().__init__(PassThrough, "cmd", step)
        self.cmd = Cmd(self.console, programs)
        self.cmd.prompt = prompt
        self.finish()

    def finish(self, is_interrupted=False):
        for _ in range(20):
            self.read()
            self.session.quiet(self.offered, 0, is_interrupted=is_interrupted)
            if self.session.phase is Phase.PROMPT:
                return
            while self.entered + 1 in self.typed:
                self.entered += 1
                self.cmd.enter(self.typed[self.entered].decode().removesuffix("\r"))
        pytest.fail("No prompt came.")

    def run(self, command, **options):
        self.offered = command
        self.session.offer(hidden=False)
        self.finish(**options)
        return self.results()[-1][1:]

    def type(self, line):
        self.session.keys_sent(line.encode() + b"\r", 0, line_mode=False)
        self.cmd.enter(line)
        self.finish()


def play(model, script, step=10**6):
    """A shell with hooks, whose line editor is the console's."""
    terminal = Terminal(model, "bash", step)
    write = terminal.console.write
    write(prompt(0).decode())
    for how, output, code in script:
        terminal.read()
        if how == "typed":
            terminal.session.keys_sent(b"make all\r", 0, line_mode=False)
            terminal.console.edit_line("make all")
            write(mark("C").decode())
        else:
            terminal.offered = how
            terminal.session.offer(hidden=False)
            write(f"{LINE.decode()}\r\n{(mark('R') + mark('S')).decode()}")
        for piece in output:
            terminal.read() if piece is None else write(piece)
        write((mark(f"D;{code};/") + prompt(0)).decode())
    terminal.read()
    return terminal


pieces = ["text", "é", "\r\n", "\r\n", "x" * 47, "  y", "\r\nbar 10%\rbar 99%", "\x1b[31m", None]
outputs = st.lists(st.sampled_from(pieces), max_size=8)
ways = st.sampled_from(["make", "typed", "\n".join("abcdefg")])
scripts = st.lists(st.tuples(ways, outputs, st.integers(0, 2)), max_size=4)
steps = st.integers(40, 400)
few = settings(max_examples=settings().max_examples // 2)


@few
@given(scripts, steps)
def test_passed_through_all_is_as_on_a_pty(script, step):
    terminal, plain = play(PassThrough, script, step), play(Plain, script)
    assert terminal.results() == plain.results()
    # After an unfinished line the console's prompt is further right, and so is what is typed.
    assert re.sub(" +", " ", terminal.text()) == re.sub(" +", " ", plain.text())


@few
@given(st.lists(st.tuples(st.sampled_from(["make", "typed"]), outputs, st.just(1)), max_size=4))
def test_rendered_all_is_as_on_a_pty_but_for_empty_lines(script):
    def results(model):
        ended = [(how, [*output, "\r\n"], code) for how, output, code in script]
        return [
            (text, [line for line in output.splitlines() if line], code)
            for text, output, code in play(model, ended).results()
        ]

    assert results(Renderer) == results(Plain)


@few
@given(scripts, steps)
def test_where_marks_overtake_text_no_exit_code_is_wrong_and_no_line_lost(script, step):
    """A line may be counted for the wrong command, or for none."""
    labels = (f"<{number}>" for number in itertools.count())
    script = [
        (how, [piece and f"{piece}{next(labels)}\r\n" for piece in output], code)
        for how, output, code in script
    ]
    terminal, plain = play(Overtaking, script, step), play(Plain, script)
    assert [code for *_, code in terminal.commands] == [code for *_, code in script]
    assert re.findall(r"<\d+>", terminal.text()) == re.findall(r"<\d+>", plain.text())


@pytest.mark.parametrize(("program", "model"), [("bash", Renderer), ("pwsh", PassThrough)])
def test_a_real_shell_behind_the_model(program, model, tmp_path):
    argv = [needs.program(program)]
    dialect = dialect_of(argv)
    env = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "TERM": "xterm", "LANG": "C.UTF-8"}
    argv = with_hooks(argv, dialect, env, {}, Hooks(tmp_path / "hooks").install(), "abc")
    shell = ptyprocess.PtyProcessUnicode.spawn(argv, "/", env, dimensions=SIZE[::-1])
    terminal = Terminal(model, dialect.name)
    terminal.console.screen.write_process_input, unread = shell.write, ""

    def until_prompt():
        nonlocal unread
        prompts = terminal.session.state.prompts
        while terminal.session.state.prompts == prompts:
            while terminal.entered + 1 in terminal.typed:
                terminal.entered += 1
                shell.write(terminal.typed[terminal.entered].decode())
            assert select.select([shell], [], [], 60)[0], terminal.text()
            whole, unread = whole_sequences(unread + shell.read(2**16))
            terminal.console.write(whole)
            terminal.read()

    expected = [
        ("echo a\necho b\necho c\nsh -c 'exit 3'", "a\nb\nc\n", 3),
        ("echo typed", "typed\n", 0),
        ("seq 20", "".join(f"{n}\n" for n in range(1, 21)), 0),
        ("printf '%0100d\\n' 7", f"{7:0100d}\n", 0),
    ]
    try:
        until_prompt()
        for command, _, _ in expected:
            if command == "echo typed":
                terminal.session.keys_sent(b"echo typed\r", 0, line_mode=False)
                shell.write("echo typed\r")
            else:
                terminal.offered = command
                terminal.session.offer(hidden=False)
            until_prompt()
    finally:
        shell.close(force=True)
    assert terminal.results() == expected
    assert re.search(r"\nc\n.*[$#>] ?echo typed\ntyped\n", terminal.text())


def test_the_console_s_own_queries_do_not_mislead_powershell():
    """With no PSReadLine, and a command that prints an empty line."""
    terminal = Terminal(PassThrough, "powershell")
    write = terminal.console.write
    write(f"{mark('D;0;/').decode()}PS> {mark('B;silent').decode()}")
    terminal.read()
    terminal.session.prompt.stray_answer, terminal.offered = True, "''"
    terminal.session.offer(hidden=False)
    assert terminal.typed == {1: b" __pty_take\r"}
    terminal.console.edit_line(" __pty_take")
    write(f"{(mark('R') + mark('S')).decode()}{WHERE}\r\n{mark('D;0;/').decode()}")
    terminal.read()
    assert terminal.results() == [("''", "\n", 0)]


def test_a_repaint_is_left_out_unless_it_has_new_text():
    terminal = play(Renderer, [("typed", ["one\r\n", "x" * 47, "\r\n"], 0)])
    model, before = terminal.console, terminal.text()
    shown = "\n".join(model.screen.display)
    repaint = model.repaint()
    terminal.transcript.feed(
        console.without_repaint(repaint + b"ls", terminal.transcript, lambda: shown)
    )
    assert terminal.text() == before + " ls"
    model.write("\r\nnew")
    assert b"new" in console.without_repaint(model.repaint(), terminal.transcript, lambda: shown)


lines = st.lists(st.sampled_from(["text", "", "é", "x" * 47, "(Pdb)", "C:\\>"]), max_size=4)


@few
@given(
    st.lists(st.tuples(st.booleans(), lines, st.integers(-1, 2)), max_size=3),
    st.sampled_from(["$P$G", "$P$_$G"]),
    steps,
)
def test_cmd_gives_each_commands_lines_and_exit_code(script, prompt, step):
    programs, expected = {}, []
    terminal = CmdTerminal(programs, step, prompt)
    for is_typed, output, code in script:
        programs["job"] = "".join(f"{line}\r\n" for line in output), code
        text = "".join(f"{line}\n" for line in output)
        if is_typed:
            terminal.type("job --now")
            expected.append(("job --now", text, None))
        else:
            terminal.run("job\njob")
            expected.append(("job\njob", text * 2, code % 2**32))
    assert terminal.results() == expected
    assert "abc" not in terminal.text()


def test_cmd_with_a_crash_at_every_byte():
    terminal = CmdTerminal({"fail": ("no", 2)}, step=1)
    assert terminal.run("cd C:\\é\nfail") == ("no\n", 2)
    assert terminal.run("echo yes") == ("yes\n", 0)
    assert terminal.folder == "C:\\é"
    assert terminal.text().endswith("\nC:\\é>echo yes\nyes\n\nC:\\é>")


def test_cmd_s_console_hears_at_once_where_its_cursor_is():
    terminal = CmdTerminal({"job": ("done\r\n", 0)})
    terminal.offered = "job"
    terminal.session.offer(hidden=False)
    terminal.cmd.enter(terminal.typed[2].decode().strip())
    terminal.answers.clear()
    terminal.read()
    assert terminal.answers == [b"\x1b[%d;5R" % (terminal.console.screen.cursor.y + 1)]


def test_cmd_where_a_prompt_or_an_echo_misleads():
    terminal, cmd = CmdTerminal({"job": ("", 5)}), DIALECTS["cmd"]
    assert terminal.run("echoing.bat") == ("\nC:\\>make \nmade\n", 4)
    assert terminal.run('set "PROMPT=(venv) %PROMPT%"\necho a') == ("a\n", 0)
    assert terminal.run("job |\njob") == ("The syntax of the command is incorrect.\n", 1)
    assert terminal.run(cmd.in_folder("job", "missing")) == ("No such path.\n", 1)
    assert terminal.run("job\ta") == (f"{cmd_text._control_error(chr(9))}\n", 1)
    assert terminal.cmd.ran == []
    assert terminal.run("job 1\njob 2", is_interrupted=True) == ("", None)
    assert terminal.cmd.ran == ["job 1"]


def test_cmd_gets_nothing_from_us_where_someone_has_typed_ahead():
    terminal = CmdTerminal({"job": ("done\r\n", 5)})
    terminal.offered = "job\njob"
    terminal.session.offer(hidden=False)
    terminal.session.keys_sent(b"del ", 0, line_mode=False)
    terminal.cmd.enter(terminal.typed[2].decode().strip())
    terminal.console.write("del ")
    terminal.finish()
    assert (terminal.results(), len(terminal.typed)) == ([("job\njob", "done\n", None)], 2)
    assert not terminal.session.prompt.looks_empty(terminal.transcript)


@pytest.mark.parametrize(
    "statements",
    [
        ["echo (a", "echo b)", 'echo "^', "echo ^^", "echo ^( & echo off now"],
        ["if a==b (\n echo :^)\n) else (\n for %i in (1\n2) do (echo %i)\n)"],
        ["echo a^\nb", "a && (\nb\n)", 'set "PROMPT=x %PROMPT%"'],
    ],
)
def test_statements(statements):
    assert cmd_text.statements("\r\n".join(["@echo off", "rem (", "", *statements])) == statements


@pytest.mark.parametrize(
    "command", ["a\tb", "\x1b", "if a==b (", "a^", "x" * 8200, "a & @prompt $g", "set PROMPT=x"]
)
def test_what_cannot_be_typed_is_refused(command):
    with pytest.raises(cmd_text.CannotTypeError):
        cmd_text.statements(command)


def test_values_stay_text_in_cmd():
    lines = DIALECTS["cmd"].assignments({"A": '%PATH%&"^', "B": "x\ny", "C": None}, "~/a b")
    first, refusal, *rest = lines.split("\n")
    assert (first, rest) == ('set A=^%^PATH^%^&^"^^', ["set C=", 'cd /d "%USERPROFILE%"\\a b'])
    assert refusal.startswith("echo 'B' is not set.")


def test_words_stay_words_in_cmd():
    words = [r"C:\Program Files\a.exe", r"C:\b", 'x & "%y%"', "a b\\", ""]
    typed = r'"C:\Program Files\a.exe" C:\b ^"x ^& \^"^%^y^%^\^"^" ^"a b\\^" ^"^"'
    assert Words.of(words).in_shell["cmd"] == typed
    values = {"v": "a&b", "w": "%PATH%"}
    assert expand_command('x {v} "{v}" {w}', values, "cmd") == 'x ^"a^&b^" "a&b" ^"^%^PATH^%^"'
    with pytest.raises(PtyError):
        expand_command('x "{w}"', values, "cmd")
    assert assigned_in('set A=1& set "B=2 3"') == {"A": "1", "B": "2 3"}


def test_shells_are_known_by_their_windows_names():
    assert dialect_of([r"C:\WINDOWS\system32\CMD.EXE", "/K", "a /c"]) is DIALECTS["cmd"]
    assert dialect_of(["cmd", "/q/C", "dir"]) is None
    assert dialect_of([r"C:\Program Files\Git\bin\bash.exe", "-l"]) is DIALECTS["bash"]
