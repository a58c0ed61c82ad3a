"""The installed package on Windows, with a state folder that is not the user's.

Commands are of the form `python FILE`, which PowerShell and cmd.exe read alike.
"""

import os
import subprocess
import sysconfig
import time

import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    root = tmp_path_factory.mktemp("Zoë's things")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("JUPYTER", "JPY_")):
                patch.delenv(name)
        patch.setenv("JUPYTER_PTY_DIR", str(root / "state"))
        patch.setenv("JUPYTER_CONFIG_DIR", str(root / "config"))
        patch.setenv("JUPYTER_RUNTIME_DIR", str(root / "runtime"))
        patch.setenv("IPYTHONDIR", str(root / "ipython"))
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield root
        _stop(root / "state")


@pytest.fixture
def client(tmp_path, monkeypatch):
    """A client of the shared host, in an empty project folder."""
    monkeypatch.chdir(tmp_path)
    with Client() as client:
        yield client
        for terminal in client.list_terminals():
            client.delete_terminal(terminal.id)


@pytest.fixture
def own_host(tmp_path, monkeypatch):
    """A state folder whose host, not yet started, this test may restart, stop or kill."""
    monkeypatch.setenv("JUPYTER_PTY_DIR", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    yield tmp_path / "state"
    _stop(tmp_path / "state")


@pytest.fixture
def script(tmp_path):
    """Writes a Python program to the project folder, and gives the command that runs it."""

    def write(source):
        name = f"job{len(list(tmp_path.glob('job*.py')))}.py"
        (tmp_path / name).write_text(source, "utf-8")
        return f"python {name}"

    return write


@pytest.fixture
def pty():
    """The command line, with its output in pipes."""
    return lambda *words: subprocess.run(
        ["jupyter-pty", *words], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 240
        while not (value := condition()):
            assert time.monotonic() < deadline, f"still false: {condition}"
            time.sleep(0.1)
        return value

    return wait


def _stop(state):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PTY_DIR", str(state))
        stop_host(force=True)
    if (log := state / "host.log").exists():
        assert "Traceback" not in (text := log.read_text("utf-8", "replace")), text
