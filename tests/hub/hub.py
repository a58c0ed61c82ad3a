"""A real JupyterHub with its proxy, whose users are Unix users.

It runs in mount and pid namespaces of its own. There the users have entries in `/etc/passwd` and
can reach this Python, wherever it lies. So the machine is left as it was, and when the Hub ends,
so does every process that it led to.
"""

import contextlib
import json
import os
import pwd
import secrets
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx2
import psutil

import jupyter_pty
from tests.browser.server import SETTINGS, UNUSED_PLUGINS, leave_out
from tests.support import needs
from tests.support.hosts import eventually

PROXY = Path(__file__).parent / "proxy/node_modules"
STARTUP = Path(__file__).parents[1] / "support/startup"
NAMES = ("pty-ann", "pty-bob")
PASSWORD = secrets.token_hex(16)

CONFIG = """
import json
from pathlib import Path

given = json.loads(Path("given.json").read_text())
c.merge(type(c)(given["config"]))
c.Spawner.pre_spawn_hook = lambda each: setattr(each, "port", given["ports"][each.user.name])
"""
LAB_CONFIG = """
from jupyterlab.commands import AppOptions
AppOptions.registry = ""
c.LabApp.expose_app_in_browser = True
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
c.ServerApp.jpserver_extensions = {"jupyter_lsp": False, "notebook": False}
c.ServerApp.tornado_settings = {"page_config_data": {"buildCheck": False}}
c.KernelManager.transport = "ipc"
"""


@dataclass
class User:
    """Also their server, as `over_http` and `Lab` want one."""

    name: str
    uid: int
    root: Path
    url: str
    token: str = ""

    @property
    def headers(self):
        return {"Authorization": f"token {self.token}"}


class Hub:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self.token = secrets.token_hex(16)
        self.url = f"http://127.0.0.1:{self._free_port()}/"
        taken = {each.pw_uid for each in pwd.getpwall()}
        uids = (uid for uid in range(62000, 63000) if uid not in taken)
        self.users = [
            User(name, next(uids), folder / name, f"{self.url}user/{name}/") for name in NAMES
        ]
        headers = {"Authorization": f"token {self.token}"}
        self.api = stack.enter_context(
            httpx2.Client(base_url=f"{self.url}hub/api", headers=headers, timeout=120)
        )

    def start(self):
        for user in self.users:
            _make_home(user)
        self._write_accounts()
        self._write_config()
        log = self._stack.enter_context((self._folder / "hub.log").open("w"))
        self._process = subprocess.Popen(
            [*self._namespace(), sys.executable, "-m", "jupyterhub"],
            cwd=self._folder / "hub",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        self.pid = self._process.pid
        self._stack.callback(self._end)
        self._until(lambda: "JupyterHub is now running" in self.log())
        for user in self.users:
            user.token = self.api.post(f"users/{user.name}/tokens").json()["token"]
        self.start_servers(*self.users)

    def start_servers(self, *users):
        for user in users:
            self.api.post(f"users/{user.name}/server").raise_for_status()
        self._until(lambda: all(self.server_of(user).get("ready") for user in users))

    def await_stop(self, user):
        self._until(lambda: not self.server_of(user))

    def server_of(self, user):
        return self.api.get(f"users/{user.name}").json()["servers"].get("", {})

    def log(self):
        """With those of the proxy and the users' servers."""
        return (self._folder / "hub.log").read_text()

    def _until(self, condition):
        def holds():
            assert self._process.poll() is None, self.log()
            time.sleep(0.2)  # Each look costs the Hub a request.
            return condition()

        eventually(holds, timeout=150)

    def _end(self):
        """The kernel ends all that is in a pid namespace with its first process."""
        with contextlib.suppress(psutil.NoSuchProcess):
            for first in psutil.Process(self.pid).children():
                first.kill()
        self._process.wait()

    def _free_port(self):
        """Linux lets the real server bind it too, and meanwhile gives it to no one else."""
        reservation = self._stack.enter_context(socket.socket())
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        return reservation.getsockname()[1]

    def _write_accounts(self):
        lines = {
            "passwd": [f"{u.name}:x:{u.uid}:{u.uid}::{u.root}:/bin/bash\n" for u in self.users],
            "group": [f"{u.name}:x:{u.uid}:\n" for u in self.users],
        }
        for name, ours in lines.items():
            (self._folder / name).write_text(Path("/etc", name).read_text() + "".join(ours))
            (self._folder / name).chmod(0o644)

    def _write_config(self):
        config = {
            "JupyterHub": {
                "bind_url": self.url,
                "public_url": self.url,
                "hub_bind_url": f"http://127.0.0.1:{self._free_port()}",
                "authenticator_class": "dummy",
                "services": [{"name": "tests", "api_token": self.token}],
                "load_roles": [{"name": "admin", "services": ["tests"]}],
                "tornado_settings": {"slow_spawn_timeout": 0, "slow_stop_timeout": 0},
            },
            "Authenticator": {"allowed_users": NAMES, "allow_all": False},
            "DummyAuthenticator": {"password": PASSWORD},
            "ConfigurableHTTPProxy": {
                "command": [needs.program("node"), str(PROXY / ".bin/configurable-http-proxy")],
                "api_url": f"http://127.0.0.1:{self._free_port()}",
            },
            "Spawner": {
                "cmd": [sys.executable, "-m", "jupyterhub.singleuser"],
                "start_timeout": 150,
                "http_timeout": 150,
                "interrupt_timeout": 2,
                "environment": {
                    "JUPYTERHUB_ACTIVITY_INTERVAL": "1",
                    "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
                    "PYTHONPATH": str(STARTUP),
                    "LC_ALL": "C.UTF-8",
                },
            },
        }
        ports = {name: self._free_port() for name in NAMES}
        own = self._folder / "hub"
        own.mkdir(mode=0o700)
        (own / "given.json").write_text(json.dumps({"config": config, "ports": ports}))
        (own / "jupyterhub_config.py").write_text(CONFIG)

    def _namespace(self):
        """A closed folder on the way to what is needed gives way to an open one with only that."""
        package, node = Path(jupyter_pty.__file__).parent, needs.program("node")
        needed = [sys.base_prefix, sys.prefix, package, STARTUP, PROXY, node]
        needed = sorted({each for path in needed for each in (Path(path), Path(path).resolve())})
        closed = {
            folder: [path for path in needed if folder in path.parents]
            for path in needed
            for folder in path.parents
            if folder.stat().st_mode & 0o005 != 0o005
        }
        argv = [needs.program("bwrap"), "--dev-bind", "/", "/", "--die-with-parent"]
        argv += ["--unshare-pid", "--proc", "/proc", "--cap-add", "ALL"]
        for folder, paths in closed.items():
            if not closed.keys() & set(folder.parents):
                argv += ["--tmpfs", folder]
                for path in paths:
                    if not set(paths) & set(path.parents):
                        argv += ["--dir", path.parent, "--ro-bind", path, path]
        for name in ("passwd", "group"):
            argv += ["--ro-bind", self._folder / name, f"/etc/{name}"]
        return argv


def _make_home(user):
    """Open to the other user, as many a home is."""
    config = user.root / ".jupyter"
    for plugin, values in SETTINGS.items():
        path = config / f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    (config / "jupyter_server_config.py").write_text(LAB_CONFIG)
    leave_out(user.root, UNUSED_PLUGINS)
    (user.root / ".config/labconfig").rename(config / "labconfig")
    for path in (user.root, *user.root.rglob("*")):
        os.chown(path, user.uid, user.uid)
    user.root.chmod(0o755)
