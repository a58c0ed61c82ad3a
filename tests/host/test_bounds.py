"""Nothing grows without bound, and one terminal's or client's trouble is its own."""

import dataclasses
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.local import wire
from jupyter_pty.client.streams.opening import open_stream
from jupyter_pty.state import paths
from tests.support.counters import Counter
from tests.support.hosts import eventually, in_the_host


@pytest.fixture
def own(own_host, home):
    with Client() as client:
        yield client


def test_the_number_of_running_terminals(own, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_MAX_TERMINALS", "2")
    own.create_terminal("a")
    own.kill_terminal("a")
    for name in "bc":
        own.create_terminal(name)
    for call in (own.create_terminal, lambda: own.run_command("true", "a")):
        with pytest.raises(PtyError, match="max_terminals") as refusal:
            call()
        assert refusal.value.code == "limit"
    assert own.restart_terminal("b").state == "running"


def test_at_the_limit_the_longest_idle_shell_of_a_tool_makes_room(own, monkeypatch, gate):
    def ended():
        return [each.name for each in own.list_terminals() if each.state != "running"]

    monkeypatch.setenv("JUPYTER_PTY_MAX_TERMINALS", "6")
    own.create_terminal("asked-for")
    own.run_command(gate.command, "busy", timeout=0)
    own.run_command("sleep 99 &", "background")
    own.run_command("true", "pinned")
    own.configure_terminal("pinned", pinned=True)
    with Client(caller=dataclasses.replace(own.caller, source="agent")) as agent:
        agent.create_terminal("agent's")
    own.run_command("cd /usr; echo kept-$((6*7))", "oldest")
    eventually(lambda: own.read_output("oldest").text.endswith("$ "))
    own.run_command("true", "agent's")
    with pytest.raises(PtyError, match="does not exist"):
        own.create_terminal(cwd="/no/such")
    assert ended() == []

    assert own.run_command("echo new", "new").output == "new\n"
    assert (ended(), len(own.search_output("kept-42"))) == (["oldest"], 1)
    assert "max_terminals" in own.list_events("oldest")[-1].text
    assert own.run_command("pwd", "oldest").output == "/usr\n"
    assert ended() == ["agent's"]


def test_only_idle_terminals_are_closed(own, monkeypatch, gate):
    monkeypatch.setenv("JUPYTER_PTY_IDLE_CLOSE", "1")
    own.run_command(gate.command, "busy", timeout=0)
    own.run_command("sleep 99 &", "background")
    own.create_terminal("viewed")
    own.add_watch("x", terminal=own.create_terminal("watched").name)
    with open_stream(own, "viewed", {}) as viewer:
        viewer.recv()
        # Either may have been closed before it was viewed or watched, and starts again here.
        for name in ("viewed", "watched", "idle"):
            own.run_command("cd /usr", name)
        own.wait_for_output(terminal="idle", until="exited")
        own.run_command("true", "later")
        own.wait_for_output(terminal="later", until="exited")
        running = {each.name for each in own.list_terminals(state="running")}
    assert running == {"busy", "background", "viewed", "watched"}
    assert own.run_command("pwd", "idle").output == "/usr\n"


def test_the_debug_log_names_calls_and_holds_no_content(own, own_host, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_DEBUG", "1")
    own.run_command("echo xyzzy", "t")
    terminal, log = own.terminal_status("t"), own_host / "debug.log"
    assert "/operations/run_command: 200" in log.read_text()
    assert f"{terminal.id}: created" in log.read_text()
    assert ("xyzzy" in log.read_text(), stat.S_IMODE(log.stat().st_mode)) == (False, 0o600)


def test_the_logs_do_not_grow_without_end(tmp_path):
    chatter = """
import logging, pathlib
from jupyter_pty.host.upkeep import logs
from jupyter_pty.state.paths import StateFolder

logs.start(StateFolder(pathlib.Path()), debug=True)
for number in range(220):
    logging.getLogger("jupyter_pty").error("%s %d", "x" * 100_000, number)
"""
    with (tmp_path / "host.log").open("a") as log:
        subprocess.run([sys.executable, "-c", chatter], cwd=tmp_path, stderr=log, check=True)
    sizes = {each.name: each.stat().st_size for each in tmp_path.iterdir()}
    assert set(sizes) == {"host.log", "debug.log", "debug.log.1", "debug.log.2"}
    assert max(sizes.values()) < 5_200_000
    for name in ("host.log", "debug.log"):
        assert (tmp_path / name).read_text().endswith(" 219\n")


def test_a_thousand_terminals_leave_nothing_behind(own, tmp_path, monkeypatch):
    # Garbage that waits for a collection would count as left behind.
    in_the_host(monkeypatch, tmp_path, "import gc; gc.set_threshold(700, 2, 2)")

    def churn(count):
        def one(_):
            name = own.create_terminal(program="/bin/echo hi").name
            assert own.wait_for_output(terminal=name, until="exited").output == "hi\n"
            own.delete_terminal(name)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(one, range(count)))

    health = own.health_report()
    host, keeper = psutil.Process(health.host_pid), psutil.Process(health.keeper_pid)
    churn(200)
    descriptors, memory = keeper.num_fds(), [each.memory_info().rss for each in (host, keeper)]
    files = host.num_fds()
    churn(800)
    # Eight threads may each hold a connection, and each reader of history opens its own files.
    eventually(lambda: keeper.num_fds() <= descriptors and host.num_fds() <= files + 16)
    eventually(lambda: not keeper.children() and not host.children())
    # A terminal that stayed would take over 20 KB.
    assert host.memory_info().rss - memory[0] < 12_000_000
    assert keeper.memory_info().rss - memory[1] < 1_000_000


def test_a_client_that_vanishes_stops_nothing(client, gate, isolated, tmp_path):
    counter = Counter(client, tmp_path).start()
    client.create_terminal("t")
    arguments = {"terminal": "t", "command": f"{gate.command}; echo done"}
    request = {"arguments": arguments, "caller": {"terminal": "t", "cwd": "/"}}
    whole = wire.encode_request("/operations/run_command", request)
    with paths.connect(isolated / "state/host.sock") as half:
        half.sendall(whole[:-9])
        with paths.connect(isolated / "state/host.sock") as gone:
            gone.sendall(whole)
            eventually(lambda: client.terminal_status("t").busy)
        counter.check()
    gate.open()
    assert client.wait_for_output(terminal="t").output == "done\n"


COLLECT_ON_SIGNAL = """
import gc, signal
def collect(*_):
    gc.unfreeze()
    gc.collect()
    print("collected", file=sys.stderr)
signal.signal(signal.SIGUSR1, collect)
"""
HANDSHAKE = (
    b"GET /stream?terminal=t HTTP/1.1\r\nHost: host\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: c2l4dGVlbiBieXRlcyEhIQ==\r\n\r\n"
)
KEY_FRAME = b"\x82\x81\0\0\0\0x"


def test_a_viewer_that_vanishes_leaves_no_error_in_the_log(own, own_host, tmp_path, monkeypatch):
    # asyncio reports a failure that nobody has looked at only as it is collected.
    in_the_host(monkeypatch, tmp_path, COLLECT_ON_SIGNAL)
    own.run_command("echo up-$((6*7)); cat", "t", timeout=0)
    own.wait_for_output("up-42", "t")
    # The write that fails should be the key's echo, which no task waits for, but may be a status.
    for _ in range(10):
        with paths.connect(own_host / "host.sock") as viewer:
            viewer.sendall(HANDSHAKE)
            seen = b""
            while b"up-42" not in seen:
                seen += viewer.recv(2**16) or pytest.fail(f"The stream ended after {seen}")
            viewer.shutdown(socket.SHUT_RD)  # The host learns of this only as a write fails.
            viewer.sendall(KEY_FRAME)
            eventually(lambda: not own.terminal_status("t").viewers)
    psutil.Process(own.health_report().host_pid).send_signal(signal.SIGUSR1)
    log = own_host / "host.log"
    eventually(lambda: "collected" in log.read_text())
    assert "Traceback" not in log.read_text()


def test_input_that_is_never_read_has_a_limit(client, tmp_path):
    counter = Counter(client, tmp_path).start()
    client.run_command("stty raw -echo; echo up; sleep 99", "t", timeout=0)
    client.wait_for_output("up", "t")
    client.send_input("x" * 10**7, "t", timeout=0)
    with pytest.raises(PtyError, match="16 MiB") as refusal:
        client.send_input("x" * 10**7, "t", timeout=0)
    assert refusal.value.code == "limit"
    counter.check()


def test_screens_that_rest_go_on_where_they_were(own, tmp_path, monkeypatch):
    pytest.importorskip("pyghostty")
    monkeypatch.delenv("JUPYTER_PTY_ENGINE", raising=False)
    one_awake = """
from jupyter_pty.term.screen import screens

def rest(self, rest=screens.LateScreen.rest):
    rest(self)
    open(RESTED, "w").close()

screens.MOST_AWAKE, screens.LateScreen.rest = 1, rest
"""
    in_the_host(monkeypatch, tmp_path, f"RESTED = {str(tmp_path / 'rested')!r}\n{one_awake}")
    for name in "ab":
        own.run_command(rf"printf '\033[?1049h\033[H{name}: '; read x; echo got $x; read x", name)
        assert own.read_screen(name).text.strip() == f"{name}:"
    eventually((tmp_path / "rested").exists)
    for name in "ab":
        own.send_input("7", name, enter=True, timeout=0)
        eventually(lambda n=name: own.read_screen(n).text.split() == [f"{n}:", "7", "got", "7"])
