"""The way to a far side: its questions, its failures and its loss."""

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import restart_host
from tests.sandboxes.conftest import without_python
from tests.support.hosts import eventually, is_gone
from tests.support.shells import Gate, Shell
from tests.support.sshd import PASSPHRASE


def test_it_starts_as_a_login_there_would(client, make_sandbox, sshd):
    make_sandbox("ssh")
    terminal = client.create_terminal(
        "t", sandbox="box", env={"MY_KEY": "xyzzy"}, startup_commands=["S=started"]
    )
    assert terminal.shell.endswith("sh -l")
    outcome = client.run_command('echo "$WHERE $MY_KEY $S ${JUPYTER_PTY_DIR-none}"', "t")
    assert outcome.output == "far xyzzy started none\n"
    relay = psutil.Process(terminal.pid)
    assert "xyzzy" not in repr((relay.environ(), relay.cmdline()))
    assert "-oServerAliveInterval=15" in relay.cmdline()
    assert (
        client.create_terminal(sandbox="box", cwd="~/.config").cwd == f"{sshd.folder}/home/.config"
    )


def test_the_host_key_and_a_passphrase_are_questions(client, make_sandbox, sshd):
    make_sandbox("ssh", options=sshd.options(key="locked", known="unknown"))
    client.create_terminal("t", sandbox="box")
    asked = client.wait_for_output(terminal="t")
    assert (asked.state, asked.password) == ("waiting_input", False)
    assert "continue connecting" in asked.screen
    pending = client.run_command("echo $WHERE", "t")
    assert pending.state == "waiting_input"
    client.send_input("yes", "t", timeout=0)
    asked = client.wait_for_output(terminal="t", until="waiting_input")
    assert (asked.password, "passphrase" in asked.screen) == (True, True)
    client.send_input(PASSPHRASE, "t", timeout=0)
    done = client.wait_for_output(terminal="t", command_id=pending.command_id, until="finished")
    assert (done.output, done.exit_code) == ("far\n", 0)
    assert PASSPHRASE not in client.read_output("t", raw=True).text


def test_a_refused_login_says_why(client, make_sandbox, sshd):
    make_sandbox("ssh", options=sshd.options(key="host"))
    with pytest.raises(PtyError, match=r"exit code 255.*Permission denied") as refusal:
        client.create_terminal(sandbox="box")
    assert (refusal.value.code, list(client.list_terminals())) == ("unavailable", [])


def test_a_prefix_needs_a_tty_or_python(client, make_sandbox, sshd, tmp_path):
    piped = ["ssh", "-T", *sshd.options(), sshd.host]  # As `docker exec -i` is.
    make_sandbox("command", argv=[*piped, "{}"])
    assert client.create_terminal("t", sandbox="box").durable
    assert client.run_command("[ -t 0 ] && echo $WHERE", "t").output == "far\n"
    make_sandbox("command", "bare", argv=[*piped, f"export PATH={without_python(tmp_path)};", "{}"])
    with pytest.raises(PtyError, match=r"Python 3\.6 or later does not exist"):
        client.create_terminal(sandbox="bare")


def test_a_prefix_need_not_be_a_relay(client, make_sandbox):
    make_sandbox("command", argv=["env", "WHERE=prefixed"])
    client.create_terminal("t", sandbox="box")
    assert client.run_command("echo $WHERE", "t").output == "prefixed\n"
    assert client.run_command("read x", "t").state == "waiting_input"


def test_with_no_python_it_is_not_durable_and_a_lost_connection_is_no_exit(
    client, make_sandbox, sshd, tmp_path
):
    path = f"export PATH={without_python(tmp_path)};"
    make_sandbox("command", argv=["ssh", "-tt", *sshd.options(), sshd.host, path, "{}"])
    shell = Shell(client, "bash")
    shell.start(sandbox="box")
    assert (shell.status().durable, "not durable" in shell.status().condition) == (False, True)
    assert (shell.run("exit 255").state, shell.status().state) == ("finished", "exited")
    shell.run("cd /usr")
    shell.run("sh -c 'echo job $$ up; exec sleep 99'", timeout=0)
    job = int(shell.wait(r"job \d+ up", regex=True).match.split()[1])
    with pytest.raises(PtyError, match="cannot cross"):
        client.send_signal("KILL", shell.name)
    sshd.cut()
    outcome = shell.wait(until="exited")
    assert (outcome.state, outcome.exit_code, shell.status().state) == ("lost", None, "lost")
    assert "connection" in client.list_events(shell.name, kind="terminal")[-1].text
    eventually(lambda: is_gone(job))
    assert client.restart_terminal(shell.name).state == "running"
    again = shell.run("pwd; echo $WHERE")
    assert (again.output, "since the connection" in again.notice) == ("/usr\nfar\n", True)
    assert client.kill_terminal(shell.name).state == "exited"


def test_sandboxes_and_their_jobs_outlive_the_host(own_host, home, sshd, tmp_path):
    (tmp_path / "project").mkdir()
    gate = Gate(tmp_path / "project")
    with Client() as client:
        client.create_sandbox("far", "ssh", host=sshd.host, options=sshd.options())
        client.create_sandbox("box", "bubblewrap", writable=["project"])
        for name in ("far", "box"):
            client.create_terminal(name, sandbox=name)
            assert client.run_command("read x; echo got $x", name).state == "waiting_input"
        before = client.list_sandboxes()
        restart_host()
        assert client.list_sandboxes() == before
        for name in ("far", "box"):
            assert client.wait_for_output(terminal=name).state == "waiting_input"
            client.send_input("it", name, timeout=0)
            assert "got it" in client.wait_for_output(terminal=name, until="finished").output
            client.run_command(f"{gate.command}; exit 4", name, timeout=0)
            gate.open()
            assert client.wait_for_output(terminal=name, until="exited").exit_code == 4
