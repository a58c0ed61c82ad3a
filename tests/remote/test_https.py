"""Each interface at a server far away: HTTPS with a private certificate, behind a company's proxy.

The server has a state folder of its own, so nothing here can pass by using the local host.
"""

import logging
import os
import pickle
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from tests.cli.person import Person
from tests.notebook.kernels import LIVE, Kernel
from tests.notebook.test_variables import AWKWARD
from tests.notebook.test_widgets import Page
from tests.remote.network import make_certificate, proxy_before
from tests.support import needs
from tests.support.hosts import eventually, stop_everything
from tests.support.jupyter import JupyterServer
from tests.support.shells import Gate


@pytest.fixture(scope="module")
def server(isolated):
    root = isolated / "far"
    root.mkdir()
    certificate, key = make_certificate(root)
    env = os.environ | {"JUPYTER_PTY_DIR": str(root / "state")}
    server = JupyterServer(root, f"--certfile={certificate}", f"--keyfile={key}", env=env)
    server.url, server.certificate = server.url.replace("http", "https"), certificate
    with server:
        yield server
    stop_everything(root / "state")


@pytest.fixture
def proxy(server, monkeypatch, own_host):
    monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
    with proxy_before(server, monkeypatch) as proxy:
        yield proxy
    assert set(proxy.requests) == {f"CONNECT 127.0.0.1:{server.port} HTTP/1.1"}


@pytest.fixture
def remote(server, proxy):
    with Client(server.url, server.token) as remote:
        yield remote
        for terminal in remote.list_terminals():
            remote.delete_terminal(terminal.id)


async def test_a_certificate_is_checked(server):
    doubting = AsyncClient(server.url, server.token)
    for attempt in (doubting.list_terminals(), doubting.terminal("t").connect()):
        with pytest.raises(PtyError, match=r"not trusted: self.signed.*SSL_CERT_FILE"):
            await attempt
    tls = ssl.create_default_context(cafile=server.certificate)
    assert list(await AsyncClient(server.url, server.token, tls=tls).list_terminals()) == []


def test_a_call_and_a_handle_outlast_the_server(server, remote, tmp_path, own_host, caplog):
    caplog.set_level(logging.DEBUG)
    gate = Gate(tmp_path)
    remote.create_terminal("cat", program="stty -echo; echo ready; head -n 2")
    with remote.terminal("cat") as handle, ThreadPoolExecutor(1) as pool:
        seen = bytearray()
        handle.on_data(seen.extend)
        eventually(lambda: b"ready" in seen)
        handle.send("before\r")
        running = pool.submit(remote.run_command, f"echo once; {gate.command}; false", "job")
        eventually(lambda: remote.list_commands(query="once").commands)
        server.kill()
        gate.open()
        eventually(lambda: not handle.is_connected)
        server.start()
        handle.send("after\r")
        assert (handle.wait(60), bytes(seen)) == (0, b"ready\r\nbefore\r\nafter\r\n")
        assert (running.result().output, running.result().exit_code) == ("once\n", 1)
    assert len(remote.list_commands("job")) == 1
    assert server.token not in caplog.text
    assert not own_host.exists()


def test_the_cli_on_a_tty_and_in_a_pipe(server, remote, proxy, monkeypatch, own_host):
    monkeypatch.setenv("JUPYTER_PTY_TOKEN", server.token)
    cli = f"jupyter-pty --url {server.url}"
    asks = """'stty size; read -p "Name? " n; (exit ${#n})'"""
    ann = Person(f'{cli} run -t t {asks}; echo "[$?]"; {cli} attach t')
    try:
        ann.sees("20 100\nName?")
        ann.type("Ann\r")
        eventually(lambda: remote.list_commands()[0].exit_code == 3)
        ann.sees("Name? Ann\n$")
        assert b"[3]" in ann.received
        proxy.cut()
        while b"Reconnecting" not in ann.received:
            assert ann._read()
        ann.type("echo back-$((1+1))\r")
        ann.sees("back-2")
        ann.type("\x1c")
        assert ann.status() == 0
    finally:
        ann.child.close(force=True)
    piped = subprocess.run(
        f"{cli} run -t t 'echo $n; false'",
        shell=True,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert (piped.returncode, piped.stdout) == (1, b"Ann\n")
    assert not own_host.exists()


def test_a_file_is_the_client_s_own(server, remote, tmp_path):
    remote.run_command("echo there", "t")
    assert remote.export_terminal("t", "t.cast").path == str(tmp_path / "t.cast")
    assert "there" in remote.read_output(remote.import_terminal("t.cast").name).text
    assert not (server.root / "t.cast").exists()


def test_a_kernel_connects(server, remote, tmp_path, own_host):
    with Kernel(tmp_path, "far.ipynb") as kernel:
        for answer, status in (("wrong", "error"), (server.token, "ok")):
            cell = kernel.start(f"%pty connect {server.url}lab")
            assert kernel.question()["password"]
            kernel.channels.input(answer)
            assert kernel.finish(cell).status == status
        assert cell.text == f"Connected to {server.url[:-1]}, which has 0 terminals.\n"

        # A job that an earlier kernel left behind the prompt is found, though its pid is not ours.
        remote.run_command("sleep 600 &", kernel.terminal)
        eventually(lambda: "sleep 600" in [job.command for job in remote.list_jobs()])
        assert "sleep 600" in kernel.fail("%pty run true").error["evalue"]
        remote.kill_terminal(kernel.terminal)
        assert kernel.run("%pty run pwd").text == f"{server.root}\n"
        assert (remote.list_commands()[0].source, remote.list_commands()[0].client) == (
            "notebook",
            "far.ipynb",
        )

        kernel.run(f"text = 'hush' + {AWKWARD!r} * 200")
        for shell in ("bash", "zsh", "fish", "dash"):
            remote.create_terminal(shell, shell=needs.program(shell))
            kernel.run(f'%pty run -t {shell} --var text printf %s "$text" > {shell}.out')
            assert (server.root / f"{shell}.out").read_bytes() == f"hush{AWKWARD * 200}".encode()
        assert not remote.search_output("hush") and not remote.list_commands(query="hush")

        gate = Gate(tmp_path)
        job = kernel.run(f"job = %pty run --background {gate.command}; echo late")
        kernel.run("r = %pty run echo far\nwaited = %pty wait")
        assert kernel.value("r.full_output()") == "far\n"
        assert job.data[LIVE]["server"] == server.url[:-1]
        page = Page(kernel, "TerminalWidget('bash')")
        assert not (own_host / "history.db").exists()

        # What has begun stays with its server.
        kernel.run("%pty disconnect")
        assert kernel.run("%pty run pwd").text == f"{tmp_path}\n"
        gate.open()
        kernel.until(lambda: job.text == "late\n")
        assert kernel.value("(job.wait().output, job.wait().full_output())") == ("late\n",) * 2
        assert kernel.value("waited.full_output()") == "far\n"
        pickled = kernel.value("__import__('pickle').dumps(r)")
        assert server.token.encode() not in pickled
        assert kernel.value(f"__import__('pickle').loads({pickled}).full_output()") == "far\n"
        with pytest.raises(PtyError, match="%pty connect"):
            pickle.loads(pickled).full_output()
        page.send("open", channel="a", query={})
        page.send("send", b"cd /usr\r", channel="a")
        page.wait_for(cwd="/usr")

        written = kernel.run(f"%pty connect {server.url}?token={server.token}")
        assert "will be saved" in written.text and server.token not in written.text
        assert (
            "Set JUPYTER_PTY_TOKEN"
            in kernel.fail(f"%pty connect {server.url}", stdin=False).error["evalue"]
        )
        assert "saved with the notebook" in kernel.fail("%pty new-token a").error["evalue"]
        assert "jpty_" not in kernel.run("new = %pty new-token a\nprint(new)\nnew").text
        assert kernel.value("new.token").startswith("jpty_")
