"""A real Jupyter server in a process of its own, so that a test can kill it."""

import secrets
import socket
import subprocess
import sys
import tempfile

import httpx2

from tests.support.hosts import eventually

FRONT_ENDS = ("jupyterlab", "notebook", "jupyter_lsp", "notebook_shim")
PATIENT = {"proxy": None, "open_timeout": 60, "close_timeout": 1, "ping_interval": None}
"""Options for a websocket to a server on a busy machine."""


class JupyterServer:
    """`app` is a module: `jupyterlab`, `notebook`, or `jupyter_server`, which loads neither."""

    def __init__(
        self, root, *options, app="jupyter_server", base_url="/base/", env=None, python=None
    ):
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        # Linux lets the server bind the port too, and meanwhile gives it to no one else.
        if sys.platform != "linux":
            self._reservation.close()
        unused = FRONT_ENDS if app == "jupyter_server" else ()
        self.root, self.token, self._env = root, secrets.token_hex(16), env
        self.url = f"http://127.0.0.1:{self.port}{base_url}"
        self.headers = {"Authorization": f"token {self.token}"}
        self._argv = [
            *(python or sys.executable, "-m", app),
            *("--no-browser", "--allow-root", "--ip=127.0.0.1"),
            f"--port={self.port}",
            "--ServerApp.port_retries=0",
            f"--ServerApp.root_dir={root}",
            f"--ServerApp.base_url={base_url}",
            f"--IdentityProvider.token={self.token}",
            *(f"--ServerApp.jpserver_extensions={name}=False" for name in unused),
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
        with self._log, self._reservation:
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
            # Far cheaper than a request, and this is tried fifty times a second.
            socket.create_connection(("127.0.0.1", self.port)).close()
            return httpx2.get(f"{self.url}api", trust_env=False, verify=False).is_success
        except (ConnectionError, httpx2.TransportError):
            return False
