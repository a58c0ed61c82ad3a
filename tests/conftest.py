"""Every test runs with a home, a Jupyter configuration and a host that are not the user's."""

import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from jupyter_pty import Client
from tests.support import needs
from tests.support.hosts import eventually, own_host, stop_everything  # noqa: F401
from tests.support.jupyter import JupyterServer
from tests.support.shells import Gate, Shell
from tests.support.sshd import Sshd

KEPT_VARIABLES = ("JUPYTER_PTY_TEST_DATA", "JUPYTER_PTY_ENGINE")
STARTUP = Path(__file__).parent / "support/startup"
TURNS = {"browser": 0, "tests": 1, "hub": 1, "host": 1, "history": 3, "screen": 3, "term": 3}
"""The order of the folders. Any other is 2."""
ON_LINUX = ("hub", "manual", "nested", "sandboxes")

# It saves each worker most of the time that collecting the tests would take.
runpy.run_path(str(STARTUP / "sitecustomize.py"))

untimed = settings(database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("repeatable", untimed, derandomize=True, max_examples=60)
settings.register_profile("thorough", untimed, derandomize=False, max_examples=2000)


def pytest_addoption(parser):
    parser.addoption(
        "--mcp1", action="store_true", help="start every server with version 1 of the MCP SDK"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "linux: it needs what only Linux has, and skips elsewhere")
    settings.load_profile(config.getoption("hypothesis_profile") or "repeatable")


@pytest.fixture(scope="session", autouse=True)
def isolated(pytestconfig):
    """The folder that holds the tests' home, and the state of the host that they share."""
    root = Path(tempfile.mkdtemp(prefix="pty-tests-")).resolve()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("JUPYTER", "JPY_", "XDG_")) and name not in KEPT_VARIABLES:
                patch.delenv(name)
        for name in ("ZDOTDIR", "ENV", "BASH_ENV", "PROMPT_COMMAND", "PS1", "PAGER", "GIT_PAGER"):
            patch.delenv(name, raising=False)
        patch.setenv("HOME", str(make_home(root / "home")))
        patch.setenv("IPYTHONDIR", str(root / "ipython"))
        patch.setenv("JUPYTER_PTY_DIR", str(root / "state"))
        # With no logind to ask, hosts make no scope in the user's systemd and report no risk.
        patch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={root}/no-bus")
        patch.setenv("SHELL", shutil.which("bash"))
        patch.setenv("LC_ALL", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8")
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(STARTUP), prepend=os.pathsep)
        if pytestconfig.getoption("mcp1"):
            (libraries,) = Path(sys.prefix).glob("mcp1/lib/*/site-packages")
            patch.setenv("PYTHONPATH", str(libraries), prepend=os.pathsep)
        # With this set, each of hundreds of processes would compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield root
        stop_everything(root / "state")
    shutil.rmtree(root, ignore_errors=True)


def make_home(home):
    (home / ".config/fish").mkdir(parents=True)
    # Without this folder, fish's first start leaves a process behind that reads every man page.
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    (home / ".cache/fish/generated_completions").mkdir(parents=True)
    (home / ".bashrc").write_text("PS1='$ '\n")
    (home / ".zshrc").write_text("PS1='$ '\n")
    (home / ".config/fish/config.fish").write_text(
        "set fish_greeting\nfunction fish_prompt; echo -n '$ '; end\n"
    )
    # Unless it has this value, JupyterLab runs yarn twice at its start to learn it.
    (home / ".jupyter").mkdir()
    (home / ".jupyter/jupyter_lab_config.py").write_text(
        "from jupyterlab.commands import AppOptions\nAppOptions.registry = ''\n"
    )
    return home


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home of this test's own, for rc files and shell history."""
    monkeypatch.setenv("HOME", str(make_home(tmp_path / "home")))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared_host(isolated):
    """Started here, it has none of the variables that whichever test comes first may set."""
    with Client() as client:
        client.list_terminals()


@pytest.fixture
def client(shared_host, tmp_path, monkeypatch):
    """A client of the shared host, in an empty project folder. The host is left with nothing."""
    monkeypatch.chdir(tmp_path)
    with Client() as client:
        ready = {watch.id for watch in client.list_watches()}
        yield client
        # Which test comes next depends on the workers' pace, so nothing may be left for it.
        for terminal in client.list_terminals():
            client.delete_terminal(terminal.id)
        for watch in client.list_watches():
            if watch.id not in ready:
                client.remove_watch(watch.id)
            elif watch.enabled:
                client.configure_watch(watch.id, enabled=False)
        for pane in client.list_panes():
            client.close_pane(pane.id)
        for layout in client.list_layouts():
            client.remove_layout(layout.name)
        for notifier in client.list_notifiers():
            client.remove_notifier(notifier.name)
        for token in client.list_tokens():
            client.revoke_token(token.name)


@pytest.fixture
def shell(request, client, home, monkeypatch):
    program = getattr(request, "param", "bash")
    if needs.LIKE_MACOS and program == "bash4.4":
        monkeypatch.setenv("BASH_COMPAT", "32")
        monkeypatch.setenv("__pty_version", "302")
    return Shell(client, program)


@pytest.fixture
def gate(tmp_path):
    return Gate(tmp_path)


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sshd")
    home = make_home(folder / "home")
    (home / ".profile").write_text(". ~/.bashrc\n")
    server = Sshd(folder, home)
    yield server
    server.close()
    # What runs on the far side removes its folder last.
    eventually(lambda: not list(folder.glob("tmp/jupyter-pty-*")))


@pytest.fixture(scope="session")
def shared_jupyter(isolated):
    (isolated / "root").mkdir()
    with JupyterServer(isolated / "root") as server:
        yield server


@pytest.fixture
def jupyter(shared_jupyter, client):
    """A real Jupyter server under a base URL, in front of the shared host."""
    return shared_jupyter


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Workers take a file at a time, and the long ones first, so that all end together.

    The browser's files are in two halves, each of which shares a page. The tests that throw the
    page away follow the others, so that it is loaded only once.
    """
    in_browser = sorted({item.path for item in items if item.path.parent.name == "browser"})
    groups = {path: f"browser-{number % 2}" for number, path in enumerate(in_browser)}
    items.sort(
        key=lambda item: (TURNS.get(item.path.parent.name, 2), "own_tab" in item.fixturenames)
    )
    for item in items:
        if item.path.parent.name in ON_LINUX:
            item.add_marker(pytest.mark.linux)
        if item.get_closest_marker("linux") and not needs.HAS_LINUX:
            item.add_marker(pytest.mark.skip(reason="it needs Linux"))
        group = groups.get(item.path, item.nodeid.partition("::")[0])
        item.add_marker(pytest.mark.xdist_group(group))
