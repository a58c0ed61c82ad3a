"""`%pty run` and `%%pty` in a real kernel."""

import pytest

from jupyter_pty.client.streams.opening import open_stream
from tests.notebook.kernels import LIVE
from tests.support.hosts import eventually

GATE = "until [ -e {} ]; do sleep 0.05; done"


def test_folder_and_variables_last_and_the_result_shows_once(kernel, client):
    # A command that takes longer than a moment gets an output to run in, even if it stays empty.
    kernel.run(
        "from unittest.mock import patch\n"
        "patient = patch.multiple('jupyter_pty.notebook.running', _QUICK=60, _POLL=60)"
    )
    assert kernel.run("with patient:\n    %pty run cd /usr; K=7").outputs == []
    assert kernel.run("%pty run pwd; echo $K").text == "/usr\n7\n"
    command = client.list_commands()[0]
    assert (command.source, command.client) == ("notebook", "study.ipynb")
    assert command.terminal == kernel.terminal


def test_a_background_job_has_the_variables_of_the_notebooks_terminal(kernel, client):
    kernel.run("%pty run cd /usr; export PATH=/venv/bin:$PATH MY_TOKEN=never-on-the-disk")
    kernel.run("%pty run K='a  b'; L=(1 '2 3')")
    command = 'echo $PWD ${PATH%%:*} ${#MY_TOKEN} "$K" ${L[1]} $UNSET ${PPID:+own}'
    kernel.run(f"job = %pty run --background {command}")
    assert kernel.value("job.wait().output") == "/usr /venv/bin 17 a  b 2 3 own\n"
    assert client.terminal_status(kernel.value("job.terminal")).env == {}


def test_a_cell_is_one_command(kernel, client):
    script = "cat <<'END'\n>>> a\tb $x?\nEND\necho two"
    assert kernel.run(f"%%pty -t other\n{script}\n").text == ">>> a\tb $x?\ntwo\n"
    assert [each.command for each in client.list_commands("other")] == [script]


@pytest.mark.parametrize("start", ["", "r = ", "if True:\n    "])
def test_the_shell_gets_the_text_unchanged(kernel, client, start):
    command = "awk 'BEGIN{print 1}'; echo ${HOME} {x} $x -t data_?"
    cell = kernel.run(f"x = 'python'\n{start}%pty run {command}")
    assert client.list_commands()[0].command == command
    text = cell.data["text/plain"]
    assert text.startswith("1\n/") and text.endswith(" {x} -t data_?\n")


def test_the_outcome_leads_to_the_full_output(kernel):
    kernel.run("r = %pty run --max-chars 200 seq 700000; printf end")
    assert kernel.value("(r.state, r.exit_code, len(r.output) <= 200)") == ("finished", 0, True)
    assert kernel.value("r.full_output().split('\\n') == [*map(str, range(1, 700001)), 'end']")


def test_a_failure_stops_the_cell_with_one_line(kernel):
    cell = kernel.fail("%pty run sh -c 'echo boom; exit 7'\nprint('went on')")
    assert cell.text == "boom\n[exit code 7]\n"
    assert cell.error["ename"] == "CommandFailed"
    (line,) = cell.error["traceback"]
    assert line.endswith("`sh -c 'echo boom; exit 7'` ended with exit code 7.")


def test_a_failure_can_be_caught_or_let_pass(kernel):
    kernel.run(
        "from jupyter_pty.notebook import CommandFailed\n"
        "try:\n    %pty run echo no; (exit 3)\n"
        "except CommandFailed as error:\n    caught = error.exit_code, error.outcome.output\n"
        "r = %pty run --no-check (exit 4)"
    )
    assert kernel.value("(*caught, r.exit_code)") == (3, "no\n", 4)


def test_a_running_command_is_live_and_a_finished_one_is_not(kernel, client, tmp_path):
    gate, last = tmp_path / "gate", tmp_path / "last"
    command = f"echo one; {GATE.format(gate)}; echo two; {GATE.format(last)}"
    cell = kernel.start(f"%pty run {command}")
    kernel.until(lambda: "one" in cell.text)
    terminal = client.terminal_status(kernel.terminal)
    assert cell.data[LIVE] == {
        "version": 1,
        "terminal": terminal.id,
        "name": terminal.name,
        "command_id": terminal.command_id,
        "command": command,
        "state": "running",
        "exit_code": None,
    }
    gate.touch()
    kernel.until(lambda: "two" in cell.text)
    assert LIVE in cell.data
    last.touch()
    assert set(kernel.finish(cell).data) == {"text/plain", "text/html"}
    assert cell.text == "one\ntwo\n"


def test_a_page_types_into_a_blocked_cell(vs_code, client):
    vs_code.run("%pty run true")
    with open_stream(client, vs_code.terminal, {}) as page:
        page.recv()
        cell = vs_code.start("%pty run read -p 'Name? ' n; sleep 0.5; read -p 'Again? '; echo $n")
        for prompt in ("Name?", "Again?"):
            eventually(lambda prompt=prompt: _asks(client, vs_code.terminal, prompt))
            page.send(b"Ann\r")
        assert vs_code.finish(cell).text == "Name? Ann\nAgain? Ann\nAnn\n"
    assert not vs_code.channels.stdin_channel.msg_ready()


def _asks(client, terminal, prompt):
    outcome = client.wait_for_output(terminal=terminal, timeout=1)
    return outcome.state == "waiting_input" and prompt in outcome.output


def test_a_page_that_never_attaches_is_asked_through_input(kernel):
    cell = kernel.start("%pty run read -p 'Name? ' n; echo hi $n")
    assert kernel.question() == {"prompt": "Name? ", "password": False}
    kernel.channels.input("Ann")
    assert kernel.finish(cell).text == "Name? Ann\nhi Ann\n"


def test_a_password_is_asked_for_unseen(vs_code):
    cell = vs_code.start("%pty run read -rsp 'Password: ' p; echo ${#p}")
    assert vs_code.question() == {"prompt": "Password: ", "password": True}
    vs_code.channels.input("hunter2")
    assert vs_code.finish(cell).text == "Password: 7\n"


def test_a_late_answer_never_reaches_the_shell(vs_code, client):
    cell = vs_code.start("%pty run read -p 'Name? ' n")
    vs_code.question()
    assert client.send_input("first", vs_code.terminal, timeout=30).state == "finished"
    vs_code.channels.input("echo late")
    assert vs_code.finish(cell).status == "ok"
    vs_code.run("%pty run true")
    assert "late" not in client.read_output(vs_code.terminal).text


def test_an_interrupt_is_ctrl_c(kernel, client):
    cell = kernel.start("%pty run sh -c 'echo ready; exec sleep 99'\nprint('went on')")
    kernel.until(lambda: "ready" in cell.text)
    kernel.manager.interrupt_kernel()
    assert kernel.finish(cell).error["ename"] == "KeyboardInterrupt"
    assert len(cell.error["traceback"]) == 1
    assert LIVE not in cell.data and cell.text.endswith("[exit code 130]\n")
    assert kernel.run("%pty run echo ok").text == "ok\n"


def test_a_second_interrupt_frees_the_cell_from_a_stubborn_command(kernel, client):
    script = 'trap "echo no" INT; echo ready; while :; do sleep 0.1; done'
    cell = kernel.start(f"%pty run sh -c '{script}'")
    for sign in ("ready", "no"):
        kernel.until(lambda sign=sign: sign in cell.text)
        kernel.manager.interrupt_kernel()
    assert f"still running in {kernel.terminal}" in kernel.finish(cell).error["evalue"]
    assert client.terminal_status(kernel.terminal).busy


def test_a_timeout_stops_nothing_and_the_output_is_finished_later(kernel, tmp_path):
    kernel.run("%pty run true")  # Or else the shell may still be starting at the timeout.
    cell = kernel.run(f"r = %pty run --timeout 0.2 {GATE.format(tmp_path / 'gate')}; echo late")
    assert kernel.value("r.state") == "running" and LIVE in cell.data
    assert "is running" in kernel.fail("%pty run true").error["evalue"]
    (tmp_path / "gate").touch()
    kernel.until(lambda: LIVE not in cell.data)
    assert cell.text == "late\n"


def test_a_server_is_started_in_a_folder_and_awaited_until_it_is_ready(kernel, gate):
    command = f"{gate.command}; echo up in $PWD; sleep 99"
    cell = kernel.start(f"r = %pty run --background --cwd /usr --until 'up .n' --regex {command}")
    kernel.until(lambda: cell.outputs)
    gate.open()
    kernel.finish(cell)
    assert kernel.value("(r.state, r.match)") == ("running", "up in /usr")


def test_a_background_job_has_a_terminal_of_its_own(kernel, client, tmp_path):
    kernel.run(f"%pty run cd {tmp_path}")
    cell = kernel.run(f"job = %pty run --background {GATE.format('gate')}; pwd; false")
    name = f"{kernel.terminal}-job1"
    assert cell.data[LIVE]["name"] == name
    kernel.run("%pty run touch gate")
    assert kernel.value("job.wait().exit_code") == 1
    kernel.until(lambda: LIVE not in cell.data)
    assert cell.text == f"{tmp_path}\n[exit code 1]\n"
    eventually(lambda: client.terminal_status(name).state == "exited")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("%pty run", "There is no command"),
        ("%pty run --quick ls", "no option '--quick'"),
        ("%pty run -t", "-t needs a value"),
        ("%pty run --timeout nan ls", "--timeout takes a number"),
        ("%pty run -t 'a b ls", "A quote is left open"),
        ("%pty run -t a/b ls", "holds a '/'"),
        ("%pty run -t t-00000000 ls", "There is no terminal"),
        ("%pty run --var nothing ls", "no such variable"),
        ("%pty run --var 'a;b' ls", "is not one"),
        ("%%pty ls\npwd", "takes only options"),
        ("%pty serch x", "Did you mean 'search'?"),
        ("%pty search 'x", "No closing quotation"),
        ("%pty open nothing", "There is no terminal"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(kernel, client, code, message):
    (line,) = kernel.fail(code).error["traceback"]
    assert message in line
    assert not client.list_terminals()


def test_options_end_at_the_command_or_at_two_dashes(kernel, client):
    kernel.run("%pty run --terminal='my shell' --no-check -- --timeout 'a  b'")
    assert client.list_commands("my shell")[0].command == "--timeout 'a  b'"
