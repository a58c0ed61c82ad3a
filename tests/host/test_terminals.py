"""Creating, changing and ending terminals."""

import dataclasses
import subprocess
import sys

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from tests.support.hosts import eventually, is_gone
from tests.support.shells import MAIN_SHELLS, PROMPTS_HELPER, in_shells


def test_a_quick_program_never_loses_its_output(client):
    for _ in range(100):
        name = client.create_terminal(program="sh -c 'echo boom >&2; exit 2'").name
        outcome = client.wait_for_output(terminal=name)
        assert (outcome.output, outcome.exit_code) == ("boom\n", 2)
        assert client.terminal_status(name).exit_code == 2


@in_shells(*MAIN_SHELLS)
def test_an_odd_folder_is_honoured(shell, tmp_path):
    folder = tmp_path / "a b" / "é;$(x)"
    folder.mkdir(parents=True)
    shell.start(cwd="a b/é;$(x)")
    outcome = shell.run("pwd")
    assert (outcome.output, outcome.cwd) == (f"{folder}\n", str(folder))


def test_a_terminal_has_its_creators_environment(client, monkeypatch):
    monkeypatch.setenv("ONLY_HERE", "yes")
    monkeypatch.setenv("TMUX", "outer")
    terminal = client.create_terminal(env={"MY_TOKEN": "abc", "K": "1"}, cols=50, rows=7)
    assert terminal.env == {"MY_TOKEN": "********", "K": "1"}
    command = "echo $ONLY_HERE $MY_TOKEN $TERM $JUPYTER_PTY_TERMINAL ${TMUX-none}; stty size"
    output = client.run_command(command, terminal.id).output
    assert output == f"yes abc xterm-256color {terminal.id} none\n7 50\n"
    monkeypatch.delenv("ONLY_HERE")
    assert client.run_command("echo ${ONLY_HERE-unset}", "later").output == "unset\n"


def test_each_project_has_its_own_default_terminal(client, tmp_path, monkeypatch):
    for parent in ("a", "b"):
        (tmp_path / parent / "app").mkdir(parents=True)
        monkeypatch.chdir(tmp_path / parent / "app")
        assert client.run_command("echo ${K-fresh}; K=set").output == "fresh\n"
    assert client.run_command("echo $K").output == "set\n"
    assert [terminal.name[:4] for terminal in client.list_terminals()] == ["app-", "app-"]


def test_status_follows_the_running_command(client, gate):
    started = client.run_command(f"cd /usr; echo up; {gate.command}; false", "t", timeout=0)
    client.wait_for_output("up", "t")
    busy = client.terminal_status("t")
    assert (busy.busy, busy.command_id, busy.cwd) == (True, started.command_id, "/usr")
    assert busy.command.startswith("cd /usr")
    gate.open()
    client.wait_for_output(terminal="t")
    idle = client.terminal_status("t")
    assert (idle.busy, idle.command, idle.last_exit_code, idle.state) == (False, None, 1, "running")


def test_resize_reaches_the_program(client):
    size = "memoryview(fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))).cast('H')"
    command = f'{sys.executable} -c "import fcntl, termios; print(*{size})"'
    client.create_terminal("t", cols=50, rows=7)
    assert client.run_command(command, "t").output == "7 50 400 112\n"
    assert client.resize_terminal("t", cols=33, rows=9).cols == 33
    assert client.run_command(command, "t").output == "9 33 264 144\n"


def test_kill_ends_every_process_and_keeps_history(client):
    script = "(trap '' HUP TERM; exec sleep 99) & echo $!; (sleep 99 & echo $!); set +m; sleep 99"
    client.run_command(script, "t", timeout=0)
    pids = eventually(lambda: _pids(client))
    killed = client.kill_terminal("t")
    assert (killed.state, killed.exit_code, killed.pid) == ("exited", -1, None)
    assert all(map(is_gone, pids))
    assert _pids(client) == pids
    assert [each.name for each in client.list_terminals(state="exited")] == ["t"]
    assert client.kill_terminal("t").exit_code == -1


def _pids(client):
    found = [int(match.text) for match in client.search_output(r"^\d+$", regex=True)]
    return found if len(found) == 2 else None


def test_kill_sends_the_chosen_signal_first(client):
    client.create_terminal("t", program="sleep 99")
    assert client.kill_terminal("t", signal="term").exit_code == -15
    assert client.list_commands("t")[0].exit_code == 143


def test_restart_keeps_name_lines_folder_and_profile(client):
    created = client.create_terminal("t", env={"K": "7"}, startup_commands=["S=a", "S=${S}b"])
    first = client.run_command("cd /usr; L=1; echo $S", "t")
    assert first.output == "ab\n"
    restarted = client.restart_terminal("t")
    assert (restarted.id, restarted.state) == (created.id, "running")
    second = client.run_command("echo $PWD $K $S ${L-gone}", "t")
    assert second.output == "/usr 7 ab gone\n"
    assert second.cursor > first.cursor
    assert client.read_output(command_id=first.command_id).text == "ab\n"


def test_a_fresh_restart_takes_the_callers_folder_and_environment(client, tmp_path, monkeypatch):
    client.run_command("cd /usr", "t")
    monkeypatch.setenv("NEW", "1")
    client.restart_terminal("t", fresh=True)
    assert client.run_command("echo $PWD $NEW", "t").output == f"{tmp_path} 1\n"


def test_restart_in_a_folder_that_is_gone(client, tmp_path):
    client.run_command("mkdir -p a/b; cd a/b; rmdir ../b", "t")
    client.restart_terminal("t")
    assert client.run_command("pwd", "t").output == f"{tmp_path}/a\n"


def test_a_program_is_busy_then_restarts_or_gives_way_to_a_shell(client):
    client.create_terminal("t", program="echo started | cat; read x")
    with pytest.raises(PtyError, match="read x"):
        client.run_command("true", "t")
    client.wait_for_output(terminal="t")
    client.restart_terminal("t")
    client.send_input("x", "t")
    client.wait_for_output(terminal="t", until="exited")
    assert len(client.search_output("started")) == 2
    assert client.run_command("echo shell", "t").output == "shell\n"


def test_delete_ends_erases_and_frees_the_name(client):
    pid = client.create_terminal("t").pid
    client.run_command("echo needle-$((6*7))", "t")
    assert client.delete_terminal("t").terminal == "t"
    assert is_gone(pid)
    assert not (client.search_output("needle-42") or client.list_commands())
    assert client.create_terminal("t").lines <= 1


def test_a_default_terminal_ends_with_its_owner_unless_a_job_is_left(client, home):
    (home / ".bashrc").write_text(PROMPTS_HELPER)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as owner:
        owned = dataclasses.replace(Caller.here(), owner_pid=owner.pid)
        with Client(caller=dataclasses.replace(owned, terminal="serving")) as kernel:
            server = int(kernel.run_command("sh -c 'sleep 999 & echo $!'").output)
        with Client(caller=owned) as kernel:
            own = kernel.run_command("true").terminal
            kernel.run_command("true", "named")
        owner.communicate(b"\n")
    assert client.wait_for_output(terminal=own, until="exited").reason == "exited"
    assert client.terminal_status("named").state == "running"
    assert not is_gone(server) and client.terminal_status("serving").state == "running"


def test_a_restart_takes_the_callers_ssh_agent_once_the_old_one_is_gone(
    client, monkeypatch, tmp_path
):
    (tmp_path / "old").touch()
    monkeypatch.setenv("SSH_AUTH_SOCK", str(tmp_path / "old"))
    client.create_terminal("t")
    monkeypatch.setenv("SSH_AUTH_SOCK", str(tmp_path / "new"))
    for expected in ("old", "new"):
        client.restart_terminal("t")
        assert client.run_command("basename $SSH_AUTH_SOCK", "t").output == f"{expected}\n"
        (tmp_path / "old").unlink(missing_ok=True)
