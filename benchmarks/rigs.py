"""Hosts, tmux servers and Jupyter servers, each with a home and a state folder of its own."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil

from benchmarks.figures import Missing, Setting, check
from jupyter_pty import Client
from jupyter_pty.client.control import stop_host

COLS, ROWS = 120, 40


def need(program: str) -> None:
    if not shutil.which(program):
        raise Missing(f"{program} is not installed")


def clean_environment(home: Path) -> dict[str, str]:
    """No setting, rc file or tmux session of the user's has a say."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {"HOME": str(home), "PATH": path, "SHELL": shutil.which("bash") or "", "LANG": "C.UTF-8"}


@dataclass
class Host:
    """It starts at the first call."""

    home: Path
    env: dict[str, str]

    @contextmanager
    def current(self) -> Iterator[None]:
        with mock.patch.dict(os.environ, self.env, clear=True):
            yield

    def connect(self) -> Client:
        with self.current():
            self.client = Client()
            health = self.client.health_report()
        if health.engine != self.env["JUPYTER_PTY_ENGINE"]:
            raise Missing(health.problems[0])
        self.process = psutil.Process(health.host_pid)
        self.keeper = psutil.Process(health.keeper_pid)
        return self.client

    def open(self, name: str, cols: int = COLS, rows: int = ROWS) -> None:
        """A terminal with bash at its prompt."""
        with self.current():
            self.client.create_terminal(name, cols=cols, rows=rows, cwd=str(self.home))
        self.client.run_command("true", name)

    def peak_memory(self) -> int:
        return peak_memory(self.process)


@contextmanager
def stopped_host(setting: Setting, engine: str) -> Iterator[Host]:
    with tempfile.TemporaryDirectory(dir=setting.folder) as name:
        own = {"JUPYTER_PTY_DIR": f"{name}/state", "JUPYTER_PTY_ENGINE": engine}
        host = Host(Path(name), clean_environment(Path(name)) | own)
        try:
            yield host
        finally:
            with host.current():
                stop_host(force=True)


@contextmanager
def own_host(setting: Setting, engine: str) -> Iterator[Host]:
    with stopped_host(setting, engine) as host, host.connect():
        yield host


@contextmanager
def own_hosts(setting: Setting) -> Iterator[dict[str, Host]]:
    with ExitStack() as stack:
        yield {name: stack.enter_context(own_host(setting, name)) for name in setting.engines}


def peak_memory(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status")
    if not status.exists():
        raise Missing("peak memory is read from Linux's /proc")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024


class Tmux:
    def __init__(self, home: Path) -> None:
        self._env = clean_environment(home)
        self.argv = ["tmux", "-S", str(home / "socket"), "-f", str(home / "tmux.conf")]

    def __call__(self, *arguments: str) -> str:
        return subprocess.check_output([*self.argv, *arguments], env=self._env, text=True)

    @property
    def server(self) -> psutil.Process:
        return psutil.Process(int(self("display-message", "-p", "#{pid}")))

    def run(self, command: str) -> None:
        """Type a command, and return once it has ended."""
        self("send-keys", f"{command}; tmux wait-for -S end", "Enter")
        self("wait-for", "end")


@contextmanager
def own_tmux(
    setting: Setting, history: int = 2000, cols: int = COLS, rows: int = ROWS
) -> Iterator[Tmux]:
    """Detached, on a socket of its own, with bash at its prompt."""
    need("tmux")
    with tempfile.TemporaryDirectory(dir=setting.folder) as name:
        Path(name, "tmux.conf").write_text(f"set -g history-limit {history}\n")
        tmux = Tmux(Path(name))
        tmux("new-session", "-d", "-x", str(cols), "-y", str(rows), "-c", name, "bash")
        try:
            tmux.run("unset HISTFILE")  # Or bash writes it while its folder is being removed.
            yield tmux
        finally:
            tmux("kill-server")


@dataclass(frozen=True)
class Jupyter:
    address: str
    token: str
    start_time: float


@contextmanager
def own_jupyter(host: Host, *, extended: bool = True) -> Iterator[Jupyter]:
    """JupyterLab on the loopback address. Unless `extended`, it is as if we were not installed."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token = secrets.token_hex(16)
    argv = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={port}", "--ServerApp.port_retries=0", f"--IdentityProvider.token={token}"),
        f"--ServerApp.jpserver_extensions=jupyter_pty={extended}",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(
        argv, cwd=host.home, env=host.env, stdin=quiet, stdout=quiet, stderr=quiet
    ) as server:
        try:
            while not _answers(port):
                check(server.poll() is None, "JupyterLab did not start")
                time.sleep(0.005)
            yield Jupyter(f"127.0.0.1:{port}", token, time.perf_counter() - start)
        finally:
            server.terminate()


def _answers(port: int) -> bool:
    try:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(b"GET /api HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            return connection.recv(12).endswith(b"200")
    except ConnectionError:
        return False
