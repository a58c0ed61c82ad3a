"""In a sandbox too, listening is not asking."""

import pytest

from tests.support.listeners import slower
from tests.support.questions import check_questions
from tests.support.shells import Shell, in_shells


@pytest.mark.parametrize("kind", ["bubblewrap", "ssh", "command", "slurm"])
def test_questions_are_seen_and_work_is_awaited(client, make_sandbox, sshd, tmp_path, kind):
    reach = {"network": True, "readable": [str(sshd.folder)]} if kind == "bubblewrap" else {}
    make_sandbox(kind, **reach)
    shell = Shell(client, "bash")
    shell.start(sandbox="box")
    check_questions(shell, tmp_path / "project")
    assert shell.result(sshd.command("sleep 0.7; echo trained; exit 3")) == ("trained\n", 3)
    shell.run(sshd.command(), timeout=60)
    shell.send("sh -c 'echo up $((6*7)); exec sleep 100'", timeout=0)
    shell.wait("up 42")
    client.send_signal("INT", shell.name)
    shell.send("echo $WHERE $?", timeout=0)
    assert shell.wait("far 130").state != "finished"


@in_shells("relay")
def test_with_no_python_builds_run_to_their_end_and_a_repl_is_awaited(shell):
    for name in ("read -t", "a subshell"):
        assert shell.result(slower(name)) == ("building ... trained\n", 3)
    asked = shell.run("/usr/bin/python3 -q")
    assert (asked.state, asked.listening) == ("waiting_input", False)
    outcome = shell.send("import time; time.sleep(1); 6*7", timeout=60)
    assert (outcome.state, "\n42\n" in outcome.output) == ("waiting_input", True)
