"""The host and the keeper: their start, their end, and what outlives them."""

import os
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import host_status, restart_host, stop_host
from tests.storage.disks import everything_in
from tests.support import needs
from tests.support.counters import Counter
from tests.support.hosts import eventually, in_the_host, is_gone, stop_everything
from tests.support.shells import MAIN_SHELLS


@pytest.fixture
def client(own_host):
    with Client() as client:
        yield client


@pytest.mark.linux
def test_with_no_descriptor_left_a_connection_waits_and_the_host_does_not_spin(client, own_host):
    host, log = psutil.Process(client.health_report().host_pid), own_host / "host.log"
    limits, began = host.rlimit(psutil.RLIMIT_NOFILE), time.monotonic()
    host.rlimit(psutil.RLIMIT_NOFILE, (3, limits[1]))
    with ThreadPoolExecutor(1) as pool, Client() as other:
        listing = pool.submit(other.list_terminals)
        try:
            eventually(lambda: log.read_text().count("accept") >= 2)
        finally:
            host.rlimit(psutil.RLIMIT_NOFILE, limits)
        assert not listing.result()
    assert log.read_text().count("accept") <= 2 + time.monotonic() - began


def test_clients_that_start_it_at_once_get_one_host(own_host):
    program = (
        "import jupyter_pty as j; h = j.Client().health_report(); print(h.host_pid, h.keeper_pid)"
    )
    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(subprocess.check_output, [[sys.executable, "-c", program]] * 4))
    assert len(answers) == 1

    def ours():
        return {
            p.pid
            for p in psutil.process_iter(["cmdline"])
            if str(own_host) in (p.info["cmdline"] or [])
        }

    eventually(lambda: ours() == set(map(int, answers.copy().pop().split())))


def test_everything_is_private_and_no_inherited_secret_is_stored(client, own_host, monkeypatch):
    monkeypatch.setenv("SERVICE_API_KEY", "hunter2-key")
    monkeypatch.setenv("DATABASE_URL", "postgres://ann:hunter2-url@db/x")
    own_host.mkdir(mode=0o755)
    assert client.run_command("echo ${#SERVICE_API_KEY}").output == "11\n"
    client.add_checkpoint("c")
    for path in (own_host, *own_host.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path
        assert not path.is_file() or b"hunter2" not in path.read_bytes(), path
    restart_host()
    client.restart_terminal()
    assert client.run_command("echo ${#SERVICE_API_KEY}").output == "11\n"


def test_the_host_loads_no_library_of_an_interface():
    program = (
        "import sys, jupyter_pty.host.daemon.lifecycle, jupyter_pty.keeper.keeper; "
        "print({'jupyter_server', 'IPython', 'mcp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_line_is_found_after_everything_has_restarted(client):
    command_ids = {}
    for shell in MAIN_SHELLS:
        client.create_terminal(shell, shell=needs.program(shell))
        product = "(math '6*7')" if shell == "fish" else "$((6*7))"
        command = f"echo needle-{product}; echo 'a.*(b'; seq 50000; clear"
        command_ids[shell] = client.run_command(command, shell).command_id
        client.kill_terminal(shell)
    assert stop_host()
    assert host_status() is None
    for shell, command_id in command_ids.items():
        (hit,) = client.search_output("needle-42", terminal=shell)
        assert (hit.terminal, hit.text, hit.command_id) == (shell, "needle-42", command_id)
        assert client.read_output(shell, since=hit.line - 1, head=2).text == "needle-42\na.*(b\n"
        assert len(client.search_output("a.*(b", terminal=shell)) == 2
        assert client.read_output(command_id=command_id, tail=1).text == "50000\n"
    assert len(client.search_output("needle.42")) == 0


def test_one_line_among_millions_outlives_the_host(client):
    client.run_command("seq 1500000; echo needle-$((6*7)); seq 1500000", "t")
    client.kill_terminal("t")
    restart_host()
    assert [(hit.line, hit.text) for hit in client.search_output("needle-42")] == [
        (1_500_002, "needle-42")
    ]


def test_a_restart_of_the_host_loses_nothing(client, tmp_path):
    counter = Counter(client, tmp_path, "t")
    client.create_terminal("t")
    client.run_command("K=7", "idle")
    client.run_command(r"printf '\033[?1049h\033[?1hfull'; read x", "screen")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client.run_command, counter.command, "t", max_chars=10**7)
        counter.goes_on()
        pids = {client.health_report().host_pid, restart_host().host_pid, restart_host().host_pid}
        counter.stop()
        outcome = running.result()
    assert (len(pids), outcome.exit_code, len(client.list_commands("t"))) == (3, 7, 1)
    assert outcome.output.split() == [f"<{n}>" for n in range(outcome.output.count("\n"))]
    assert client.run_command("echo $K", "idle").output == "7\n"
    assert client.read_output("idle", head=3).text == "$ K=7\n$ echo $K\n7\n"
    screen = client.read_screen("screen")
    assert (screen.text.strip(), screen.alternate) == ("full", True)


def test_one_host_is_started_however_many_clients_retry(client, tmp_path, monkeypatch):
    is_start = "'JUPYTER_PTY_DETACHED' not in os.environ"  # On macOS, each runs Python twice.
    count = f"open({str(tmp_path / 'starts')!r}, 'a').write('.' * ({is_start}))"
    in_the_host(monkeypatch, tmp_path, count)
    client.create_terminal("t", program="cat")
    with ThreadPoolExecutor(6) as pool:
        waits = [pool.submit(client.wait_for_output, "back", "t", since=0) for _ in range(6)]
        os.kill(killed := client.health_report().host_pid, signal.SIGKILL)
        eventually(lambda: is_gone(killed))
        client.send_input("back", "t", timeout=0)
        assert {each.result().reason for each in waits} == {"matched"}
    assert (tmp_path / "starts").read_text() == ".."


def test_the_keeper_brings_a_killed_host_back(client, gate):
    started = client.run_command(f"echo before; {gate.command}; echo after; exit 5", "t", timeout=0)
    client.wait_for_output("before", "t")
    killed = client.health_report().host_pid
    os.kill(killed, signal.SIGKILL)
    gate.open()
    eventually(lambda: is_gone(killed) and host_status())
    outcome = client.wait_for_output(command_id=started.command_id)
    assert (outcome.output, outcome.exit_code) == ("before\nafter\n", 5)


@pytest.mark.parametrize("victims", [["keeper_pid"], ["keeper_pid", "host_pid"]])
def test_terminals_are_lost_with_the_keeper(client, tmp_path, victims):
    counter = Counter(client, tmp_path).start()
    client.run_command("cd /usr", "t")
    client.run_command("printf partial; sleep 99", "t", timeout=0)
    client.wait_for_output("partial", "t")
    health, reported = client.health_report(), counter.kept()
    pids = [getattr(health, victim) for victim in victims]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in pids:
            os.kill(pid, number)
    outcome = client.wait_for_output(terminal="t")
    assert (outcome.state, outcome.exit_code, outcome.output) == ("lost", None, "partial")
    assert client.terminal_status("t").state == "lost"
    kept = counter.kept()
    assert (kept, kept[: len(reported)]) == ([*range(len(kept))], reported)
    assert client.run_command("pwd", "t").output == "/usr\n"
    assert client.health_report().problems == []


def test_stop_refuses_while_a_job_runs_in_the_background(client):
    client.run_command("sleep 99 &", "t")
    eventually(lambda: [job.command for job in client.list_jobs("t", ended=0)] == ["sleep 99"])
    with pytest.raises(PtyError, match=r"t \(`sleep 99`\).*--force"):
        stop_host()


def test_stop_refuses_while_a_job_runs(client):
    client.run_command("sleep 99", "t", timeout=0)
    health, shell = client.health_report(), client.terminal_status("t").pid
    with pytest.raises(PtyError, match=r"t \(`sleep 99`\).*--force"):
        stop_host()
    assert stop_host(force=True)
    eventually(lambda: all(map(is_gone, (health.host_pid, health.keeper_pid, shell))))
    assert not stop_host()
    assert client.terminal_status("t").state == "exited"


def test_both_exit_when_idle(client, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_IDLE_EXIT", "2")
    client.run_command("true", "t")
    health = client.health_report()
    assert client.run_command("sleep 3; echo on", "t", timeout=0).state == "running"
    assert client.wait_for_output(terminal="t").output == "on\n"
    client.kill_terminal("t")
    eventually(lambda: is_gone(health.host_pid) and is_gone(health.keeper_pid))


def test_a_deep_state_folder(tmp_path, monkeypatch):
    state = tmp_path / ("d" * 120)
    monkeypatch.setenv("JUPYTER_PTY_DIR", str(state))
    try:
        assert Client().run_command("echo hi").output == "hi\n"
    finally:
        stop_everything(state)


def test_settings_come_from_a_file_and_then_the_environment(client, tmp_path, monkeypatch):
    (tmp_path / "jupyter_pty_config.py").write_text(
        "c.PtySettings.cols = 55\nc.PtySettings.rows = 9"
    )
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_PTY_ROWS", "11")
    monkeypatch.setenv("JUPYTER_PTY_ENGINE", "pyte")
    assert client.run_command("stty size").output == "11 55\n"
    assert client.health_report().engine == "pyte"
    assert client.read_screen().text.startswith("$ stty size\n11 55")


def test_a_bad_setting_is_named(client, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_ENGINE", "vt52")
    with pytest.raises(PtyError, match="JUPYTER_PTY_ENGINE=vt52"):
        client.health_report()
    monkeypatch.delenv("JUPYTER_PTY_ENGINE")
    assert client.health_report().problems == []


def test_a_command_whose_end_is_still_unread_does_not_wait_for_input(client, tmp_path, monkeypatch):
    held_back = """
import asyncio
from jupyter_pty.host.terminal.process import TerminalProcess

def on_output(self, data, at, on_output=TerminalProcess._on_output):
    on_output(self, data, at)
    if b"held-42" in data:
        self.link.stream.pause()
        asyncio.get_running_loop().call_later(0.7, self.link.stream.resume)

TerminalProcess._on_output = on_output
"""
    in_the_host(monkeypatch, tmp_path, held_back)
    assert client.run_command("echo held-$((6*7)); sleep 0.1").state == "finished"


def test_a_screen_that_cannot_be_handed_over_is_drawn_from_the_recording(
    client, own_host, tmp_path, monkeypatch
):
    broken = """
from jupyter_pty.term.screen.screens import LateScreen

def saved(self):
    raise RuntimeError("no snapshot")

LateScreen.saved = saved
"""
    in_the_host(monkeypatch, tmp_path, broken)
    client.run_command("echo drawn-$((6*7))", "t")
    counter = Counter(client, tmp_path).start()
    restart_host()
    counter.check()
    assert "drawn-42" in client.read_screen("t").text
    assert client.health_report().problems == []
    log = own_host / "host.log"
    assert log.read_text().count("cannot be handed over") == 2
    log.write_text("")


def test_input_that_is_still_unread_outlasts_a_restart_and_stays_off_the_disk(
    client, own_host, tmp_path, gate
):
    text = "".join(f"typed-{n} " for n in range(50_000))
    reads = f"stty raw -echo; echo up; {gate.command}; head -c {len(text) + 3} >got"
    started = client.run_command(reads, "t", timeout=0)
    client.wait_for_output("up", "t")
    client.send_input(text, "t", enter=False, timeout=0)
    restart_host()
    client.send_input("end", "t", enter=False, timeout=0)
    gate.open()
    client.wait_for_output(command_id=started.command_id, until="finished", timeout=60)
    assert (tmp_path / "got").read_text() == f"{text}end"
    assert b"typed-49999" not in everything_in(own_host)
