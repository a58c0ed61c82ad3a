"""What must hold without Linux's view of processes: on macOS, and in `make test-like-macos`."""

import pytest

from jupyter_pty import Client
from tests.support import needs
from tests.support.hosts import eventually, is_gone
from tests.support.listeners import python
from tests.support.shells import add_to_rc, in_shells

pytestmark = pytest.mark.skipif(needs.HAS_LINUX, reason="`make test-like-macos` runs it")


def test_a_question_is_guessed_and_a_password_is_known(shell):
    asked = shell.run("read -p 'Name? ' n; echo \"hi $n\"", timeout=60)
    assert (asked.state, asked.output, asked.listening) == ("waiting_input", "Name? ", True)
    shell.send("Ann", timeout=0)
    assert shell.wait(until="finished").output.endswith("hi Ann\n")
    asked = shell.run("read -rsp 'Password: ' p; echo ${#p}", timeout=60)
    assert (asked.state, asked.password, asked.listening) == ("waiting_input", True, False)
    shell.send("abc", timeout=0)
    assert shell.wait(until="finished").output.endswith("3\n")


def test_a_reader_with_no_prompt_is_found(shell):
    asked = shell.run("head -n 1", timeout=60)
    assert (asked.state, asked.listening) == ("waiting_input", True)


def test_work_is_not_taken_for_a_question(shell):
    assert shell.result("printf '1/2 [00:01<00:01]'; sleep 2; echo") == ("1/2 [00:01<00:01]\n", 0)
    working = python(
        "import time",
        "print(end='Result: ', flush=True)",
        "end = time.time() + 2",
        "while time.time() < end: pass",
    )
    assert shell.result(working) == ("Result: ", 0)


@in_shells("zsh")
def test_a_shell_that_hides_its_variables_gets_the_hooks_after_each_exec(shell):
    shell.start(env={"SHELL": shell.program})
    for _ in range(2):
        shell.run("exec $SHELL")
        assert shell.result("echo hi; false") == ("hi\n", 1)


def test_a_shell_that_hides_its_variables_and_reads_no_files_gets_the_hooks(client):
    client.create_terminal("t", shell=f"{needs.program('zsh')} -f")
    assert client.run_command("false", "t").exit_code == 1


@in_shells("bash4.4")
def test_apples_bash_keeps_the_users_traps_and_tells_its_variables(shell, client, home):
    add_to_rc(shell, home, "trap 'echo failed' ERR")
    assert shell.result("export MINE=1; false") == ("failed\n", 1)
    assert shell.result("# nothing")[0] == ""
    copy = client.copy_terminal(shell.name)
    assert client.run_command("echo $MINE", copy.name).output == "1\n"


def test_a_caller_that_the_dock_started_gets_a_login_shell(client, home, monkeypatch):
    (home / ".zprofile").write_text("export BREW=found\n")
    monkeypatch.setenv("SHELL", needs.program("zsh"))
    for path, expected in ("/usr/local/bin:", "\n"), ("", "found\n"):
        monkeypatch.setenv("PATH", f"{path}/usr/bin:/bin:/usr/sbin:/sbin")
        with Client() as caller:
            name = caller.create_terminal().name
        assert client.run_command("echo $BREW", name).output == expected


def test_killing_a_terminal_ends_its_orphans(shell, client):
    job = int(shell.run("(nohup sleep 99 >/dev/null 2>&1 & echo $!)").output.split()[-1])
    client.kill_terminal(shell.name)
    eventually(lambda: is_gone(job))
