"""Commands that people type are recorded, and nothing is ever typed into their work."""

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from tests.support.hosts import eventually
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, in_shells


@in_shells(*ALL_SHELLS)
def test_a_typed_command_is_recorded_like_a_sent_one(shell, client, tmp_path):
    shell.run("echo sent")
    with Client(caller=Caller.here("person", "Ann")) as person:
        person.send_input("cd /usr; echo a; echo b; false", shell.name, timeout=0)
    eventually(lambda: len(client.list_commands(failed=True)))
    typed, sent = client.list_commands()
    assert (typed.command, typed.source, typed.client) == (
        "cd /usr; echo a; echo b; false",
        "person",
        "Ann",
    )
    assert (typed.exit_code, typed.cwd, shell.status().cwd) == (1, str(tmp_path), "/usr")
    lines = shell.transcript().split("\n")
    assert lines[typed.first_line - 1 : typed.last_line] == ["a", "b"]
    assert (sent.source, lines[sent.first_line - 1 : sent.last_line]) == ("script", ["sent"])


@in_shells(*MAIN_SHELLS)
def test_the_text_is_what_was_entered_after_editing(shell, client):
    shell.start(cols=30)
    word = "w" * 50
    shell.send(f"cho {word} xx", keys=["Backspace", "Backspace", "z", "C-a", "e"], enter=True)
    eventually(lambda: len(client.list_commands(failed=False)))
    assert client.list_commands()[0].command == f"echo {word} z"


def test_a_typed_command_of_several_lines(shell, client):
    for line in ("for n in 1 2", "do echo $n"):
        shell.send(line)
    assert shell.type("done").output == "1\n2\n"
    assert client.list_commands()[0].command == "for n in 1 2\ndo echo $n\ndone"


@in_shells(*ALL_SHELLS)
def test_an_empty_line_is_no_command(shell, client):
    shell.run("false")
    assert shell.send(enter=True).state == "idle"
    assert shell.result("echo ok") == ("ok\n", 0)
    assert [each.command for each in client.list_commands()] == ["echo ok", "false"]


@in_shells(*ALL_SHELLS)
def test_a_persons_program_is_never_typed_into(shell, tmp_path):
    assert shell.type("cat > f").state == "waiting_input"
    with pytest.raises(PtyError, match="`cat > f`") as refusal:
        shell.run("echo hi")
    assert refusal.value.code == "busy"
    shell.send(keys=["C-d"])
    assert shell.wait(until="finished").exit_code == 0
    assert (tmp_path / "f").read_text() == ""


@in_shells(*ALL_SHELLS)
def test_a_half_typed_line_is_left_alone(shell):
    shell.send("echo hal", enter=False)
    eventually(lambda: "echo hal" in shell.transcript())
    with pytest.raises(PtyError, match="half-typed"):
        shell.run("echo hi")
    assert shell.type("f").output == "half\n"
    shell.send("oops", enter=False)
    eventually(lambda: "oops" in shell.transcript())
    shell.send(keys=["C-u"])
    eventually(lambda: "oops" not in shell.transcript())
    assert shell.result("echo hi") == ("hi\n", 0)


@in_shells(*MAIN_SHELLS)
def test_a_line_typed_ahead_is_left_alone(shell, gate):
    shell.run(gate.command, timeout=0)
    shell.send("echo ahead", enter=False)
    gate.open()
    shell.wait(until="finished")
    eventually(lambda: "$ echo ahead" in shell.transcript())
    with pytest.raises(PtyError, match="half-typed"):
        shell.run("echo hi")


@in_shells(*MAIN_SHELLS)
def test_vi_command_mode(shell):
    shell.run(shell.pick("set -o vi", zsh="bindkey -v", fish="fish_vi_key_bindings"))
    shell.send(keys=["Escape", "h"])
    assert shell.result("echo ok") == ("ok\n", 0)


@in_shells(*MAIN_SHELLS, "dash")
def test_an_answer_that_no_one_read_does_not_spoil_the_next_command(shell):
    shell.run(r"printf '\033[6n'")
    assert shell.result("echo ok") == ("ok\n", 0)


def test_a_persons_tracing_shows_none_of_our_hooks(shell):
    shell.type("set -x")
    assert shell.type("echo a").output == "+ echo a\na\n"
    assert "__pty" not in shell.transcript()


@in_shells("bash", "dash")
def test_a_line_sent_as_a_command_ends_waits_for_the_prompt(shell):
    shell.run("PS1='$(sleep 0.2)$ '")
    assert shell.type("echo typed").output == "typed\n"
    assert "\n$ echo typed\n" in shell.transcript()


@pytest.mark.parametrize("delay", ["0.02", "0.04"])
def test_a_prompt_that_comes_soon_after_ctrl_c_is_no_half_typed_line(shell, home, delay):
    (home / ".bashrc").write_text(f"PS1='$(sleep {delay})$ '\n")
    command_id = shell.run("sh -c 'echo up; exec sleep 99'", timeout=0).command_id
    shell.wait("up")
    shell.send(keys=["C-c"], timeout=0)
    assert shell.wait(command_id=command_id).exit_code == 130
    assert shell.result("echo ok") == ("ok\n", 0)
