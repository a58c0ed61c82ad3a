"""Nothing is typed into what is no shell or someone else's, and nothing runs in the wrong one."""

import dataclasses
import os
import shlex
import signal

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import host_status
from tests.support import needs
from tests.support.hosts import eventually, is_gone
from tests.support.shells import Shell, in_shells

over_ssh = pytest.mark.parametrize("inner", ["ssh"], indirect=True)


def refusal(call, *arguments, **options):
    with pytest.raises(PtyError) as refused:
        call(*arguments, **options)
    return refused.value.code


def as_source(source):
    return Client(caller=dataclasses.replace(Caller.here(), source=source))


def test_what_is_no_shell_gets_no_line(shell, sshd, tmp_path):
    """It stands for a forced command, a router, or whatever an rc file has exec'd."""
    program, log = tmp_path / "reader.py", tmp_path / "lines"
    program.write_text(
        "import readline\n"
        "for prompt in 'db=# ', 'router# ', 'Password: ', '>>> ', 'me@far:~$ ':\n"
        f"    print(repr(input(prompt)), file=open({str(log)!r}, 'a'))\n"
    )
    shell.run(sshd.command("-t", f"/usr/bin/python3 {program}"), timeout=0)
    for prompt in "db=#", "router#", "Password:", ">>>", "me@far":
        shell.wait(prompt)
        before = shell.status().bytes
        assert refusal(shell.run, "echo hi") == "busy"
        # Only what looks just like a shell is tried with keys, which are then taken back.
        assert (shell.status().bytes > before) == (prompt == "me@far")
        shell.send("mine", timeout=0)
    assert shell.wait(until="finished").exit_code == 0
    assert log.read_text() == "'mine'\n" * 5
    assert shell.result("echo ok") == ("ok\n", 0)


@in_shells("dash")
def test_a_posix_shell_that_reads_is_no_nested_one(shell):
    for command in "printf '$ '; read x; echo $x", "(printf '$ '; read x; echo $x)":
        assert not shell.run(command, timeout=60).at_shell_prompt
        assert refusal(shell.run, "echo hi") == "busy"
        assert shell.send("mine", timeout=60).output == "$ mine\nmine\n"


@over_ssh
def test_a_shell_that_reads_an_answer_is_not_at_its_prompt(inner):
    inner.send("read -ep 'cost in $ ' x; echo \"<$x>\"", timeout=60)
    assert refusal(inner.run, "echo hi") == "busy"
    assert "<5>" in inner.send("5", timeout=60).output
    inner.send("echo half", enter=False, timeout=0)
    assert refusal(inner.run, "echo hi") == "busy"
    inner.send(keys=["C-c"], timeout=60)
    assert inner.result("echo hi") == ("hi\n", 0)


def test_a_person_keeps_a_shell_until_they_hand_it_over(shell, sshd):
    with as_source("person") as person, as_source("agent") as agent:
        name = shell.name
        assert person.run_command(sshd.command(), name, timeout=60).at_shell_prompt
        before = shell.status().bytes
        assert not agent.wait_for_output(terminal=name).at_shell_prompt
        assert refusal(agent.run_command, "echo hi", name) == "busy"
        assert refusal(agent.hand_over_shell, name) == "forbidden"
        assert shell.status().bytes == before
        assert person.run_command("echo $WHERE", name).output == "far\n"
        assert refusal(agent.run_command, "echo hi", name) == "busy"

        person.hand_over_shell(name)
        outcome = agent.run_command("echo $WHERE", name)
        assert (outcome.output, "handed over" in outcome.notice) == ("far\n", True)

        # Who knows where a person has gone from the agent's shell?
        assert agent.run_command("bash", name, timeout=60).at_shell_prompt
        person.send_input("cd /usr", name, timeout=60)
        assert refusal(agent.run_command, "echo hi", name) == "busy"
        person.hand_over_shell(name)
        assert agent.run_command("pwd", name).output == "/usr\n"


@over_ssh
@pytest.mark.parametrize("when", ["before the first command", "at the prompt", "in a command"])
def test_commands_for_a_shell_that_has_ended_are_refused(inner, sshd, tmp_path, when):
    if when != "before the first command":
        inner.run("sleep 99" if when == "in a command" else "true", timeout=0)
        eventually(lambda: inner.status().nested and inner.status().busy == ("command" in when))
    sshd.cut()
    eventually(lambda: not inner.status().nested and not inner.status().busy)
    ended = inner.wait()
    assert ("has ended" in ended.notice, ended.state == "lost") == (True, when == "in a command")
    for call in inner.run, inner.run, inner.send:
        assert refusal(call, "touch wrong") == "conflict"
    if when == "at the prompt":
        assert inner.run(inner.opener, timeout=60).at_shell_prompt
        assert inner.result("echo $WHERE") == ("far\n", 0)
    else:
        assert inner.result("exit") == ("", 0)
        assert inner.result("echo ${WHERE-near}") == ("near\n", 0)
    assert not (tmp_path / "wrong").exists()


@in_shells("bash", "zsh")
@pytest.mark.parametrize("moment", ["__pty_read", "#"], ids=["line", "text"])
def test_a_relay_that_dies_as_a_command_is_sent(shell, tmp_path, moment):
    """The relay hands what it has just read back to the outer shell, as if it had never read it."""
    (tmp_path / "relay.py").write_text(
        "import os, pty, select, sys, termios, tty\n"
        "pid, master = pty.fork()\n"
        "if not pid: os.execvp('dash', ['dash'])\n"
        "modes = termios.tcgetattr(0); tty.setraw(0); seen = b''\n"
        "while True:\n"
        "    ready = select.select([0, master], [], [])[0]\n"
        "    if master in ready:\n"
        "        seen = os.read(master, 4096); os.write(1, seen)\n"
        "    elif os.path.exists('armed') and (sys.argv[1] != '#' or b';R\\a' in seen):\n"
        "        os.read(0, 3 * (sys.argv[1] == '#'))\n"
        "        termios.tcsetattr(0, termios.TCSANOW, modes); sys.exit(255)\n"
        "    else:\n"
        "        os.write(master, os.read(0, 4096))\n"
    )
    assert shell.run(f"python relay.py {shlex.quote(moment)} dash", timeout=60).at_shell_prompt
    assert shell.result("true") == ("", 0)
    (tmp_path / "armed").touch()
    command = "true; touch wrong; " * 60
    if moment == "#":
        assert shell.run(command).state == "lost"
    else:
        assert refusal(shell.run, command) == "conflict"
    shell.wait(until="quiet", quiet_for=0.3)
    shell.send(keys=["Enter"])
    shell.run("exit")
    assert shell.result("ls") == ("armed  home  relay.py\n", 0)


def test_a_shell_that_cannot_take_the_hooks_is_left_as_it_was(shell, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/stty").symlink_to(needs.program("stty"))
    opener = f"{needs.program('script')} -q /dev/null -ec 'PATH=$PWD/bin /bin/bash'"
    assert shell.run(opener, timeout=60).at_shell_prompt
    with pytest.raises(PtyError, match="no temporary folder can be written"):
        shell.run("echo hi")
    assert "\n42\n" in shell.send("echo $((6*7))", timeout=60).output
    assert shell.send("exit 5", timeout=60).exit_code == 5
    assert shell.result("echo ok") == ("ok\n", 0)


def test_a_program_that_follows_the_shell_gets_nothing(shell):
    shell.run("bash; python -q", timeout=60)
    pid = int(shell.result("echo $$")[0])
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: shell.transcript().endswith(">>> "))
    assert refusal(shell.run, "echo hi") == "conflict"
    assert shell.send("exit").state != "finished"
    assert (shell.transcript().split()[-1], shell.status().busy) == (">>>", True)


def test_the_stack_survives_a_crash_of_the_host(own_host, home, sshd, gate):
    with Client() as client:
        shell = Shell(client, "bash")
        shell.run(sshd.command(), timeout=60)
        running = shell.run(f"cd /usr; {gate.command}; read -p 'Name? ' n; false", timeout=0)
        killed = client.health_report().host_pid
        psutil.Process(killed).kill()
        eventually(lambda: is_gone(killed) and host_status())
        gate.open()
        assert shell.wait(command_id=running.command_id, timeout=60).state == "waiting_input"
        outcome = shell.send("Ann", timeout=60)
        assert (outcome.exit_code, outcome.cwd, outcome.login) == (1, "/usr", running.login)
        assert shell.result("echo $n $WHERE") == ("Ann far\n", 0)
        assert shell.run("exit 4").exit_code == 4
