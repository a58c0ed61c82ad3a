"""The installed package on Windows, with a state folder that is not the user's.

Commands are of the form `python FILE`, which PowerShell and cmd.exe read alike.
"""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from jupyter_pty import Client

sys.path.append(str(Path(__file__).parents[2]))  # Last, so that it does not hide the installed one.

from tests.support.hosts import own_host, stop_everything  # noqa: F401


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
        stop_everything(root / "state")


@pytest.fixture
def client(tmp_path, monkeypatch):
    """A client of the shared host, in an empty project folder."""
    monkeypatch.chdir(tmp_path)
    with Client() as client:
        yield client
        for terminal in client.list_terminals():
            client.delete_terminal(terminal.id)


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
