"""A real Jupyter server in a process of its own, so that a test can kill it."""

import secrets
import socket
import subprocess
import sys
import tempfile

import httpx2

from tests.support.hosts import eventually


class JupyterServer:
    """`app` is a module: `jupyter_server`, `jupyterlab` or `notebook`."""

    def __init__(self, root, *options, app="jupyter_server", base_url="/base/", env=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.root, self.token, self._env = root, secrets.token_hex(16), env
        self.url = f"http://127.0.0.1:{self.port}{base_url}"
        self.headers = {"Authorization": f"token {self.token}"}
        self._argv = [
            *(sys.executable, "-m", app, "--no-browser", "--allow-root", "--ip=127.0.0.1"),
            f"--port={self.port}",
            "--ServerApp.port_retries=0",
            f"--ServerApp.root_dir={root}",
            f"--ServerApp.base_url={base_url}",
            f"--IdentityProvider.token={self.token}",
            *options,
        ]

    def __enter__(self):
        self._log = tempfile.NamedTemporaryFile("a")
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        with self._log:
            self.process.terminate()
            try:
                self.process.wait(30)
            finally:
                self.kill()

    def start(self):
        """Also after `kill`, at the same address."""
        self.process = subprocess.Popen(
            self._argv,
            cwd=self.root,
            env=self._env,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )
        eventually(self._answers, timeout=120)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        with open(self._log.name) as file:
            return file.read()

    def _answers(self):
        assert self.process.poll() is None, self.log()
        try:
            return httpx2.get(f"{self.url}api", trust_env=False, verify=False).is_success
        except httpx2.TransportError:
            return False
