"""In every kind of sandbox, a command is what it is on this machine."""

import os

import pytest

from jupyter_pty import PtyError
from tests.support.hosts import eventually
from tests.support.shells import Gate, in_shells

KINDS = ["bubblewrap", "ssh", "command", "relay", "slurm"]
OTHER_SHELLS = [f"{kind}-{name}" for kind in KINDS[:2] for name in ("zsh", "fish", "dash")]


@in_shells(*KINDS, *OTHER_SHELLS)
def test_output_exit_code_and_state(shell, tmp_path):
    lines = [f'\tline {n}\t$HOME `x` !! "q"  ' for n in range(300)]
    text = "\n".join([*lines[:150], "x" * 5000, "~.", *lines[150:]]) + "\n"
    write = shell.pick(f"cat > f <<'END'\n{text}END", fish=f"printf %s '{text}' > f")
    assert shell.result(f"{write}\necho two") == ("two\n", 0)
    assert (tmp_path / "project/f").read_text() == text

    function = shell.pick("f(){ echo ok; }", fish="function f; echo ok; end")
    assert shell.run(f"cd /usr; export K=7; {function}").cwd == "/usr"
    assert shell.result("pwd; echo $K; f") == ("/usr\n7\nok\n", 0)
    assert shell.result("echo a\necho b\nfalse") == ("a\nb\n", 1)
    assert shell.result(shell.pick("(echo sub)", fish="echo (echo sub)")) == ("sub\n", 0)
    assert shell.result(r"printf '  a\tb  \n\nnoeol'") == ("  a\tb  \n\nnoeol", 0)
    assert shell.result('echo "a!b" é') == ("a!b é\n", 0)
    assert shell.result("# only a comment") == ("", 0)
    assert shell.result('echo "open')[1] != 0
    assert shell.result("echo ok") == ("ok\n", 0)
    if shell.kind in ("bash", "zsh"):
        assert shell.result("set -euo pipefail; false; echo no") == ("", 1)
        assert shell.result("false; echo alive $K $PWD") == ("alive 7 /usr\n", 0)

    for interrupt in (
        lambda: shell.send(keys=["C-c"], timeout=0),
        lambda: shell.client.send_signal("INT", shell.name),
    ):
        command_id = shell.run("sh -c 'echo up; exec sleep 99'", timeout=0).command_id
        shell.wait("up")
        interrupt()
        assert shell.wait(command_id=command_id).exit_code == 130
        assert shell.result("echo ok") == ("ok\n", 0)

    # The job ends with the terminal, so that the test leaves nothing behind.
    outcome = shell.run(
        "sh -c 'while echo -n; do [ -t 1 ] && sleep 1 || exit; done' &\necho bye; exit 3"
    )
    assert ("bye" in outcome.output.splitlines(), outcome.exit_code) == (True, 3)
    assert (shell.status().state, shell.status().exit_code) == ("exited", 3)
    assert shell.result("pwd") == ("/usr\n", 0)
    assert "__pty" not in shell.transcript()


@in_shells(*KINDS)
def test_silence_is_neither_the_end_nor_a_question(shell):
    assert shell.result("printf 'working ... '; sleep 3; echo late; false") == (
        "working ... late\n",
        1,
    )


@in_shells(*KINDS)
def test_questions_and_passwords(shell, isolated):
    asked = shell.run("read -p 'Name? ' n; read -p 'Sure? ' s; echo \"hi $n\"")
    assert (asked.state, asked.password, asked.output) == ("waiting_input", False, "Name? ")
    shell.send("Ann", timeout=0)
    again = shell.wait(until="waiting_input")
    assert (again.state, again.output.endswith("Sure? ")) == ("waiting_input", True)
    shell.send("y", timeout=0)
    done = shell.wait(command_id=asked.command_id, until="finished")
    assert (done.output.splitlines()[-1], done.exit_code) == ("hi Ann", 0)

    asked = shell.run("read -rsp 'Password: ' p; echo ${#p}")
    assert (asked.state, asked.password) == ("waiting_input", True)
    sent = shell.send("hunter2-plugh")
    done = shell.wait(command_id=asked.command_id, until="finished")
    assert done.output == "Password: 13\n"
    assert "plugh" not in repr([sent, shell.transcript(), shell.client.list_events()])
    assert "plugh" not in shell.client.read_output(shell.name, raw=True).text
    files = [path for path in (isolated / "state").rglob("*") if path.is_file()]
    assert not [path for path in files if b"hunter2-plugh" in path.read_bytes()]

    assert shell.run("/usr/bin/python3 -q").state == "waiting_input"


@in_shells(*KINDS)
def test_size_history_checkpoints_and_profile(shell, client, tmp_path):
    shell.run("true")
    client.resize_terminal(shell.name, cols=77, rows=21)
    assert shell.result("until [ \"$(stty size)\" = '21 77' ]; do sleep 0.1; done") == ("", 0)
    typed = shell.type("cd /usr; export K=7; (exit 4)")
    assert (typed.exit_code, client.list_commands(shell.name)[0].cwd) == (4, f"{tmp_path}/project")
    client.configure_terminal(shell.name, set_env={"P": "it's $HOME"})
    assert client.add_checkpoint("c", shell.name).env["K"] == "7"
    restored = client.restore_checkpoint("c", shell.name)
    assert restored.sandbox == "box"
    assert client.run_command('echo "$K $P $PWD"', restored.name).output == "7 it's $HOME /usr\n"
    assert shell.run("exec zsh").exit_code == 0
    assert shell.result("echo ${ZSH_VERSION:+zsh} $K") == ("zsh 7\n", 0)


@pytest.mark.parametrize("kind", KINDS)
def test_a_program_gets_its_variables_and_survives_ctrl_c(client, make_sandbox, kind):
    make_sandbox(kind)
    program = (
        '/bin/bash -c \'trap "echo caught; exit 5" INT; echo "$K"; while :; do sleep 0.1; done\''
    )
    client.create_terminal("t", sandbox="box", program=program, env={"K": "a 'b' é", "o.dd": "1"})
    assert client.wait_for_output("é", "t").match == "a 'b' é"
    client.send_signal("INT", "t")
    outcome = client.wait_for_output(terminal="t", until="exited")
    assert (outcome.output.endswith("caught\n"), outcome.exit_code) == (True, 5)


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_missing_inside_is_an_error(request, client, make_sandbox, kind):
    make_sandbox(kind)
    for wrong in ({"cwd": "/no/such"}, {"shell": "/no/such/zsh"}, {"program": "/no/such x"}):
        if kind == "slurm":  # A job that has to queue fails only after the call.
            eventually(lambda: not request.getfixturevalue("slurm").jobs())
        with pytest.raises(PtyError, match=r"'/no/such.*sandbox 'box'") as refusal:
            client.create_terminal("t", sandbox="box", **wrong)
        assert (refusal.value.code, list(client.list_terminals())) == ("invalid", [])


@in_shells("bubblewrap", "ssh")
def test_a_job_is_busy_and_its_folder_is_known(shell, tmp_path):
    gate = Gate(tmp_path / "project")
    command_id = shell.run(f"echo up; {gate.command}; cd /usr", timeout=0).command_id
    shell.wait("up")
    assert (shell.status().busy, shell.status().cwd) == (True, f"{tmp_path}/project")
    assert shell.client.add_checkpoint("busy", shell.name).cwd == f"{tmp_path}/project"
    gate.open()
    assert shell.wait(command_id=command_id).cwd == "/usr"


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_workspace_is_applied_and_left_inside(client, make_sandbox, tmp_path, kind):
    make_sandbox(kind)
    (sub := tmp_path / "project/sub").mkdir()
    relative = os.path.relpath(sub, client.create_terminal(sandbox="box").cwd)
    client.create_workspace("w", sandbox="box", cwd=relative, env={"PATH": "/w:/usr/bin:/bin"})
    assert client.create_terminal("t", workspace="w").cwd == str(sub)
    client.run_command("cd /usr/lib", "t")
    client.apply_workspace("w")
    assert client.run_command("pwd", "t").output == f"{sub}\n"
    client.configure_terminal("t", workspace="")
    path = client.run_command("printenv PATH", "t")
    assert (path.exit_code, "/usr/bin" in path.output, "/w:" in path.output) == (0, True, False)


def test_a_sandbox_changes_only_while_nothing_runs_in_it(client, make_sandbox):
    script = make_sandbox("command").argv
    client.create_terminal("t", sandbox="box")
    changed = ["env", "K=new", *script]
    with pytest.raises(PtyError, match="used by the terminal 't'"):
        client.configure_sandbox("box", argv=changed)
    with pytest.raises(PtyError, match="has no 'host'"):
        client.configure_sandbox("box", host="gpu1")
    assert client.configure_sandbox("box", argv=script).argv == script
    client.kill_terminal("t")
    client.configure_sandbox("box", argv=changed)
    assert client.run_command("echo $K", "t").output == "new\n"


@in_shells("relay")
def test_a_call_waits_for_the_line_of_a_job_that_it_has_left(shell):
    assert shell.run("true &", until="Listening", timeout=60).reason == "finished"
    served = shell.run("(sleep 2; echo Listen''ing) &", until="Listening", timeout=60)
    assert served.reason == "matched"
