"""What commands and stray keys do to a shell, which the next command must not suffer from."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from jupyter_pty import PtyError
from jupyter_pty.term.shell.dialects import DIALECTS
from tests.support import needs
from tests.support.hosts import eventually
from tests.support.shells import MAIN_SHELLS, in_shells


@in_shells("bash", "bash4.4", "zsh", "dash")
def test_redirecting_the_shell_ends_with_the_command(shell, tmp_path):
    assert shell.result("exec >log 2>&1; echo start") == ("", 0)
    assert shell.result("echo out; echo err >&2") == ("out\nerr\n", 0)
    assert (tmp_path / "log").read_text() == "start\n"


@in_shells("bash", "bash4.4", "zsh")
def test_a_missing_file_to_source_in_strict_mode_spares_the_shell(shell, tmp_path):
    (tmp_path / "fails").write_text("false\necho no\n")
    shell.run("K=1")
    missing = shell.run("set -e; source ./missing; echo on")
    assert (bool(missing.exit_code), "on" in missing.output.split(), missing.shell_ended) == (
        True,
        False,
        False,
    )
    assert shell.result("set -e; . ./fails; echo no") == ("", 1)
    assert shell.result("echo $K") == ("1\n", 0)


def test_an_outcome_says_that_the_shell_ended(shell):
    assert (shell.run("true").shell_ended, shell.run("exit 2").shell_ended) == (False, True)


@in_shells(*MAIN_SHELLS)
def test_a_background_jobs_output_is_no_half_typed_line(shell, gate):
    needs.program("less")
    shell.run(f"sh -c '{gate.command}; echo log-$((1+1))' &")
    shell.run("seq 99 | less")
    shell.send("q")
    quit = shell.wait(until="finished")
    assert (quit.exit_code, quit.output) == (0, "")
    gate.open()
    shell.wait("log-2")
    assert shell.result("echo ok") == ("ok\n", 0)


def test_a_half_typed_line_is_seen_without_an_echo(shell, tmp_path):
    shell.run("stty -echo")
    shell.send("touch half;", enter=False)
    with pytest.raises(PtyError, match="half-typed"):
        shell.run("echo ok")
    assert not (tmp_path / "half").exists()


@in_shells(*MAIN_SHELLS)
def test_an_unfinished_command_of_several_lines_is_left_alone(shell):
    shell.send("echo 'open")
    with pytest.raises(PtyError, match="half-typed"):
        shell.run("echo ok")


@in_shells("dash")
@pytest.mark.parametrize("enter", [True, False])
def test_what_was_typed_ahead_in_a_shell_without_hooks_is_left_alone(shell, gate, tmp_path, enter):
    shell.run(gate.command, timeout=0)
    shell.send("cat > f", enter=enter)
    gate.open()
    shell.wait(until="finished")
    eventually(lambda: (tmp_path / "f").exists() == enter)
    with pytest.raises(PtyError) as refusal:
        shell.run("echo hi")
    assert refusal.value.code == "busy"


@pytest.mark.parametrize("how", ["key", "signal"])
def test_an_interrupt_cancels_a_command_that_waits_for_its_shell(shell, client, home, gate, how):
    (home / ".bashrc").write_text(gate.command)
    shell.start()
    # `timeout=0` would use up most of the time after which the rc file is interrupted too.
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(shell.run, "touch ran", timeout=60)
        eventually(lambda: shell.status().command_id)
        if how == "key":
            shell.send(keys=["C-c"], timeout=0)
        else:
            client.send_signal("INT", shell.name)
    assert waiting.result().exit_code == 130
    gate.open()
    assert shell.result("ls ran 2>/dev/null || echo never") == ("never\n", 0)


def test_a_late_password_is_not_run(shell, client):
    assert shell.run("read -rsp 'Password: ' p").password
    client.send_signal("INT", shell.name)
    shell.wait(until="finished")
    with pytest.raises(PtyError, match="prompt has gone"):
        shell.send("hunter2")
    assert shell.type("echo on").output == "on\n"
    assert "hunter2" not in shell.transcript()


@in_shells("bash", "zsh", "dash")
def test_strict_mode_ends_with_an_interrupted_command(shell):
    shell.run("K=1; set -e; sh -c 'echo up; exec sleep 99' || :", timeout=0)
    shell.wait("up")
    shell.send(keys=["C-c"])
    shell.wait(until="finished")
    assert shell.result("false; echo $K") == ("1\n", 0)


@in_shells("bash", "bash4.4")
def test_appending_to_prompt_command(shell, tmp_path):
    shell.run('PROMPT_COMMAND="$PROMPT_COMMAND; echo x >> prompts"')
    assert shell.type("false").exit_code == 1
    assert shell.result("cat prompts") == ("x\nx\n", 0)
    assert "syntax error" not in shell.transcript()


@in_shells("bash", "zsh")
def test_exporting_everything_leaves_the_command_out(shell):
    shell.run("set -a")
    assert shell.result(f"wc -c <<END | tr -d ' '\n{'x' * 140_000}\nEND") == ("140001\n", 0)


@in_shells(*MAIN_SHELLS)
def test_a_spare_escape(shell):
    shell.run("true")
    shell.send(keys=["Escape"])
    assert shell.result("echo ok") == ("ok\n", 0)
    assert shell.transcript().startswith("$ true\n$ echo ok\nok\n")


@in_shells("bash", "zsh", "dash")
@pytest.mark.parametrize("mishap", ["ulimit -n 60", "stty raw", "cd /usr\r\ncd lib\r\n"])
def test_the_next_command_is_exact(shell, mishap):
    assert shell.result(mishap) == ("", 0)
    assert shell.result("echo ok") == ("ok\n", 0)


@in_shells("bash", "zsh")
def test_an_unread_answer_leaves_no_trace(shell):
    shell.run(r"printf '\033[6n'; sleep 0.1")
    eventually(lambda: shell.transcript().rpartition("$ ")[2].endswith("R"))
    shell.run("echo ok")
    assert "\n$ echo ok\nok\n" in shell.transcript()


def test_flow_control_can_be_undone(shell):
    shell.run("true")
    shell.send(keys=["C-s"])
    with pytest.raises(PtyError) as refusal:
        shell.run("echo no")
    assert refusal.value.code == "busy"
    shell.send(keys=["C-q"])
    assert shell.result("echo ok") == ("ok\n", 0)


@in_shells("zsh")
def test_a_long_command_is_whole_though_zsh_is_slow_to_leave_line_mode(shell, home, gate):
    # zsh's own `read` takes the same three steps, with only a moment before the last.
    (home / ".zshrc").write_text(
        "PS1='$ '\n"
        "functions[__pty_fetch]=${functions[__pty_fetch]/builtin read/slowly}\n"
        f'slowly() {{ stty -echo; print -rn -- "${{4#*\\?}}" >/dev/tty; {gate.command}\n'
        "  builtin read $1 $2 $3; stty echo }\n"
    )
    words = " ".join(f"#{n}" for n in range(2000))
    started = shell.run(f"echo '{words}' # last-word", timeout=0)
    eventually(lambda: "last-word" in shell.transcript())
    gate.open()
    assert shell.wait(command_id=started.command_id, max_chars=10**5).output == f"{words}\n"


@in_shells("zsh")
def test_the_lines_of_a_command_do_nothing_if_they_land_at_the_prompt(shell, tmp_path):
    command = "true; touch a $(touch b) `touch c` >d | touch e & touch f; " * 20
    stray = DIALECTS["zsh"].payload(command)
    assert stray.count(b"\n") > 1
    shell.run("true")
    before = set(tmp_path.iterdir())
    for line in stray.decode().split("\n"):
        assert shell.type(line.rstrip("\\")).exit_code == 127
    assert set(tmp_path.iterdir()) == before


def test_a_command_that_typing_gets_in_the_way_of_is_said_not_to_have_run(shell, home, tmp_path):
    (home / ".bashrc").write_text("PS1='$ '; read -p 'Update? ' answer\n")
    waiting = shell.run("touch ran")
    shell.send("no\nhalf a line", enter=False, timeout=0)
    with pytest.raises(PtyError, match="not run"):
        shell.wait(command_id=waiting.command_id, until="finished")
    assert not (tmp_path / "ran").exists()
