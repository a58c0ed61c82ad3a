"""One level down, commands, questions and signals work as in the terminal's own shell."""

import os
import tempfile
from pathlib import Path

import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.support import needs
from tests.support.hosts import eventually
from tests.support.questions import check_questions


def nested(*ways):
    return pytest.mark.parametrize("inner", ways, indirect=True)


@pytest.fixture
def scratch():
    """A folder that another user can write to, with a path short enough for gpg's socket."""
    with tempfile.TemporaryDirectory(prefix="pty") as folder:
        os.chmod(folder, 0o777)
        yield folder


def test_a_shell_is_entered_after_a_program_that_one_key_has_ended(shell):
    assert shell.run("read -n1", timeout=60).state == "waiting_input"
    assert shell.send("q", enter=False, timeout=60).exit_code == 0
    assert shell.run("bash", timeout=60).at_shell_prompt
    assert shell.result("echo in") == ("in\n", 0)


@nested("bash", "zsh", "sudo", "su", "ssh", "script-bash4.4", "script-zsh")
def test_commands_are_exact(inner, client, scratch, tmp_path):
    first = inner.run("cd /usr; export K=7; f(){ echo ok; }; false")
    assert (first.output, first.exit_code, first.cwd, first.login) == ("", 1, "/usr", inner.login)
    assert first.notice.startswith("Entered a nested ")
    assert inner.status().nested.login == inner.login
    assert inner.run("pwd", cwd="bin").output == "/usr/bin\n"
    assert inner.result("pwd; echo $K; f") == ("/usr\n7\nok\n", 0)
    assert inner.result("sleep 0.3; echo late; false") == ("late\n", 1)
    assert inner.result("echo a\n(echo b)\nfalse") == ("a\nb\n", 1)
    assert inner.result(r"printf '  a\tb  \n\nnoeol'") == ("  a\tb  \n\nnoeol", 0)
    text = "".join(f"\t{n} $x `y` é\n" for n in range(300)) + "z" * 5000 + "\n"
    assert inner.result(f"cat > {scratch}/f <<'EOF'\n{text}EOF\necho two") == ("two\n", 0)
    with open(f"{scratch}/f") as file:
        assert file.read() == text
    assert inner.result('echo "a!b"') == ("a!b\n", 0)
    assert inner.result("# only a comment") == ("", 0)
    message, code = inner.result('echo "open')
    assert ('"' in message, code > 0) == (True, True)
    assert inner.result("set -euo pipefail; false; echo no") == ("", 1)
    assert inner.result("false; echo alive $K") == ("alive 7\n", 0)
    for interrupt in (
        lambda: inner.send(keys=["C-c"]),
        lambda: client.send_signal("INT", inner.name),
    ):
        sleeping = inner.run("sh -c 'echo up; exec sleep 99'", timeout=0)
        inner.wait("up")
        interrupt()
        assert inner.wait(command_id=sleeping.command_id, until="finished").exit_code == 130

    left = inner.run("sleep 60 & echo $! > " + scratch + "/pid; echo bye; exit 3")
    assert ("bye" in left.output.split(), left.exit_code) == (True, 3)
    assert left.notice.startswith(f"Left the nested shell of {inner.login}.")
    back = inner.run(f"kill $(cat {scratch}/pid) 2>/dev/null; pwd; echo ${{K-unset}}")
    assert (back.output, back.login, back.notice) == (f"{tmp_path}\nunset\n", None, None)
    logins = [each.login for each in client.list_commands(inner.name, limit=100)]
    assert logins == [None, *[inner.login] * 15, None]
    assert not any(word in inner.transcript() for word in ("__pty", "_VERSIO"))


@nested("fish", "dash", "script-fish4", "script-dash")
def test_other_shells(inner):
    outcome = inner.run("cd /usr; echo 'a  b'; false")
    assert (outcome.output, outcome.exit_code, outcome.cwd) == ("a  b\n", 1, "/usr")
    assert inner.run("exit 3").exit_code == 3
    assert not any(word in inner.transcript() for word in ("__pty", "_VERSIO"))


def test_a_highlighter_and_vi_keys_show_nothing_of_ours(shell, home):
    plugin = Path("/usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh")
    if not plugin.exists():
        needs.missing("zsh-syntax-highlighting is not installed")
    with open(home / ".zshrc", "a") as rc:
        rc.write(f"bindkey -v; HISTFILE=~/typed SAVEHIST=9; source {plugin}\n")
    shell.run(needs.program("zsh"), timeout=60)
    assert shell.result("echo sent") == ("sent\n", 0)
    shell.type("exit")
    assert shell.transcript().split("\n")[1:4] == ["$ echo sent", "sent", "$ exit"]
    assert (home / "typed").read_text() == "exit\n"


@nested("bash", "sudo", "ssh", "script-bash")
def test_questions_are_seen_and_work_is_awaited(inner, scratch):
    check_questions(inner, scratch)


@nested("ssh")
def test_shells_nest_further_and_may_replace_themselves(inner, sshd):
    assert inner.result(sshd.command("sleep 0.7; echo trained; exit 3")) == ("trained\n", 3)
    for depth, command in enumerate(["zsh", sshd.command(), "exec bash"]):
        assert inner.run(command, timeout=60).at_shell_prompt
        assert inner.result(f"D={depth}; echo $WHERE") == ("far\n", 0)
    assert "back in the nested shell" in inner.run("exit").notice
    assert inner.result("echo $D ${ZSH_VERSION:+zsh}") == ("0 zsh\n", 0)
    inner.run("exit")
    inner.send(keys=["C-d"])
    eventually(lambda: not inner.status().nested)
    assert inner.result("echo ${WHERE-near}") == ("near\n", 0)


@nested("bash", "ssh")
def test_a_wait_for_a_pattern_ends_with_its_command_unless_a_job_is_left(inner, client):
    assert inner.run("true &", until="Listening", timeout=60).reason == "finished"
    served = inner.run("(sleep 2; echo Listen''ing) &", until="Listening", timeout=60)
    assert served.reason == "matched" and served.output.endswith("Listening\n")
    inner.run("wait")
    with Client(caller=Caller.here("agent")) as agent:
        client.hand_over_shell(inner.name)

        def wait_after(command):
            # An agent's wait follows the command that it was last told runs, however soon it ends.
            assert agent.run_command(f"read; {command}", inner.name).state == "waiting_input"
            inner.send("", timeout=60)
            return agent.wait_for_output("Listening", inner.name, timeout=60)

        crashed = wait_after("false")
        assert (crashed.reason, crashed.exit_code) == ("finished", 1)
        assert wait_after("(sleep 2; echo Listen''ing) &").reason == "matched"
        assert wait_after("wait").reason == "finished"
