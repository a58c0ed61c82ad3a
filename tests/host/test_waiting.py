"""Prompts, interactive programs and waits."""

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from tests.support import needs
from tests.support.hosts import eventually
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, PROMPTS_HELPER, add_to_rc, in_shells


@in_shells(*ALL_SHELLS)
def test_a_prompt_is_answered(shell):
    ask = shell.pick("read -p 'Name? ' n", zsh="read 'n?Name? '", fish="read -P 'Name? ' n")
    outcome = shell.run(f'{ask}; echo "hi $n"')
    assert (outcome.state, outcome.password) == ("waiting_input", False)
    assert outcome.output.rstrip() == "Name?"
    shell.send("Ann")
    outcome = shell.wait()
    assert (outcome.output, outcome.exit_code) == ("Name? Ann\nhi Ann\n", 0)


@in_shells(*MAIN_SHELLS)
def test_a_password_is_kept_nowhere(shell, client, isolated):
    ask = shell.pick(
        "read -rsp 'Password: ' p; echo ${#p}",
        zsh="read -rs 'p?Password: '; echo ${#p}",
        fish="python -c 'import getpass; print(len(getpass.getpass()))'",
    )
    asked = shell.run(ask)
    assert (asked.state, asked.password, asked.output) == ("waiting_input", True, "Password: ")
    replies = [shell.send("tr0ub4dor"), shell.wait(), client.list_commands(), shell.transcript()]
    assert replies[1].output.endswith("9\n")
    assert "tr0ub4dor" not in repr(replies)
    assert not client.search_output("tr0ub4dor").matches
    for path in (isolated / "state").rglob("*"):
        assert not path.is_file() or b"tr0ub4dor" not in path.read_bytes()


@pytest.mark.parametrize(
    "program",
    [
        "import threading as t, time; t.Thread(target=input, daemon=True).start(); time.sleep(1)",
        "import pty; pty.spawn(['sleep', '1'])",
        "import select, socket; s = socket.create_server(('127.0.0.1', 0)); "
        "select.select([0, s], [], [], 1)",
        "import os, subprocess; subprocess.run('sleep 1 | cat', shell=True)",
    ],
    ids=["listens on the side", "relay", "server", "reads a pipe"],
)
def test_weak_evidence_stays_running(shell, program):
    outcome = shell.run(f'python -c "{program}"')
    assert outcome.state == "finished"


@pytest.mark.parametrize(
    "call",
    [
        "select.select([0], [], [])",
        "p = select.poll(); p.register(0, 1); p.poll()",
        "input()",
        "p = select.epoll(); p.register(0, 1); p.poll()",
        "open('/dev/tty').readline()",
    ],
)
def test_every_way_of_waiting_is_seen(shell, call):
    assert shell.run(f'python -c "import select; {call}"').state == "waiting_input"


@in_shells(*MAIN_SHELLS)
def test_a_repl_survives_an_interrupt(shell):
    assert shell.run("python -q").state == "waiting_input"
    shell.send("import time; print(6 * 7); time.sleep(99)")
    assert shell.wait("42").state == "running"
    shell.send(keys=["C-c"], timeout=60)
    assert shell.wait("KeyboardInterrupt").reason == "matched"
    shell.send("1+1")
    assert shell.wait(until="waiting_input").output == ">>> 1+1\n2\n>>> "


@in_shells(*MAIN_SHELLS)
def test_vim_has_a_screen_and_no_transcript(shell, client, tmp_path):
    needs.program("vim")
    opened = shell.run("vim -u NONE -N -i NONE notes")
    assert (opened.state, opened.output) == ("waiting_input", "")
    assert opened.screen.startswith("\n~\n~")
    shell.send(keys=["i"])
    shell.send("first\n\tsecond", keys=["Escape"])
    eventually(lambda: client.read_screen(shell.name).text.startswith("first\n        second\n~"))
    shell.send(":wq", enter=True)
    assert shell.wait(until="finished").exit_code == 0
    assert (tmp_path / "notes").read_text() == "first\n\tsecond\n"
    assert "second" not in shell.transcript()
    assert not client.read_screen(shell.name).alternate


def test_a_killed_full_screen_program_hides_nothing_that_follows(shell, client):
    shell.run(r"sh -c 'printf \\033[?1049hinside; read x'")
    assert client.read_screen(shell.name).alternate
    client.send_signal("KILL", shell.name)
    shell.wait(until="finished")
    assert shell.result("echo after") == ("after\n", 0)
    assert not client.read_screen(shell.name).alternate


@in_shells(*MAIN_SHELLS)
def test_a_pattern_matches_neither_the_echo_nor_the_past(shell, gate):
    shell.run("echo READY")
    shell.run(f"{gate.command}; echo READY now; sleep 99", timeout=0)
    assert shell.wait("READY", timeout=0.5).reason == "timeout"
    gate.open()
    outcome = shell.wait("READY")
    assert (outcome.reason, outcome.match, outcome.state) == ("matched", "READY now", "running")
    earliest = shell.wait("READY", since=0)
    assert shell.transcript().split("\n")[earliest.match_line - 1] == earliest.match == "READY"


def test_a_pattern_does_not_match_the_echo_of_input(shell):
    shell.run("read x; echo got; read y; echo $x again")
    shell.send("word")
    assert shell.wait("word", timeout=0.3).reason == "timeout"
    shell.send("")
    assert shell.wait(r"^word \w+$", regex=True).match == "word again"


def test_a_pattern_matches_a_prompt(shell):
    shell.run("printf 'Go on? '; sleep 99", timeout=0)
    outcome = shell.wait("on?")
    assert (outcome.match, outcome.output) == ("Go on? ", "Go on? ")


def test_a_pattern_wait_ends_with_a_job_that_failed(shell, gate):
    command_id = shell.run(f"{gate.command}; echo crash; false", timeout=0).command_id
    gate.open()
    outcome = shell.wait("Listening", command_id=command_id)
    assert (outcome.reason, outcome.exit_code, outcome.output) == ("finished", 1, "crash\n")


def test_a_pattern_finds_a_background_jobs_output(shell, gate):
    shell.run(f"({gate.command}; echo Listening) &")
    gate.open()
    outcome = shell.wait("Listening")
    assert outcome.reason == "matched"
    assert any(line.endswith("Listening") for line in outcome.output.splitlines())


@in_shells(*MAIN_SHELLS)
def test_a_wait_times_out_under_a_flood(shell):
    shell.run("yes", timeout=0)
    eventually(lambda: shell.status().lines > 100_000)
    outcome = shell.wait("never", timeout=0.5)
    assert (outcome.reason, outcome.state) == ("timeout", "running")
    assert len(outcome.output) <= 8000
    shell.send(keys=["C-c"], timeout=0)
    assert shell.wait(until="finished").exit_code == 130


def test_each_kind_of_until(shell, gate):
    started = shell.run(f"echo a; {gate.command}; read x; exit 4", timeout=0)
    assert shell.wait(until="output", since=0, command_id=started.command_id).output == "a\n"
    assert shell.wait(until="quiet", quiet_for=0.1).reason == "quiet"
    gate.open()
    assert shell.wait(until="waiting_input").reason == "waiting_input"
    assert shell.wait(until="finished", timeout=0.5).state == "waiting_input"
    shell.send("x")
    outcome = shell.wait(until="exited")
    assert (outcome.reason, outcome.state, outcome.exit_code) == ("exited", "finished", 4)


def test_a_terminal_with_no_command_is_idle(shell):
    assert (shell.wait().state, shell.wait().command_id) == ("idle", None)


@in_shells(*MAIN_SHELLS)
def test_a_megabyte_of_input_waits_for_its_reader(shell, client, gate, tmp_path):
    text = "".join(f"line {n:014}\n" for n in range(50_000))
    shell.run(f"{gate.command}; cat > f", timeout=0)
    shell.send(text, keys=["C-d"], timeout=0)
    assert client.run_command("echo alive", "other").output == "alive\n"
    gate.open()
    assert shell.wait(until="finished").exit_code == 0
    assert (tmp_path / "f").read_text() == text


@in_shells(*MAIN_SHELLS)
def test_a_line_that_the_tty_would_cut_is_refused(shell, tmp_path):
    shell.run("cat > f")
    with pytest.raises(PtyError, match=r"20000 bytes.*(4095|1023) bytes") as refusal:
        shell.send("x" * 20_000)
    assert refusal.value.code == "limit"
    shell.send("y" * 1000, enter=False)
    with pytest.raises(PtyError, match="4500 bytes"):
        shell.send("y" * 3500)
    shell.send("\n", keys=["C-d"])
    shell.wait(until="finished")
    assert (tmp_path / "f").read_text() == "y" * 1000 + "\n"


def test_a_background_job_that_ends_ahead_of_the_host_has_its_last_line_matched(shell, client):
    job = "(sleep 0.2; seq 300000 | sed 's/$/\\x1b[m/'; echo Listen''ing) &"
    assert shell.run(job, until="Listening", timeout=60).reason == "matched"
    with Client(caller=Caller.here("agent")) as agent:
        agent.run_command(f"read; ({job})", shell.name)  # This one is an orphan.
        shell.send("", timeout=0)
        assert agent.wait_for_output("Listening", shell.name, timeout=60).reason == "matched"


def test_what_an_rc_file_has_left_running_holds_up_no_wait(shell, home):
    add_to_rc(shell, home, PROMPTS_HELPER)
    with Client(caller=Caller.here("agent")) as agent:
        agent.run_command("read; false", shell.name)
        shell.send("", timeout=0)
        crashed = agent.wait_for_output("Listening", shell.name, timeout=20)
    assert (crashed.reason, crashed.exit_code) == ("finished", 1)
