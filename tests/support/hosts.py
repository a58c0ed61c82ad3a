"""Waiting for things outside the test's process, and leaving none of them behind."""

import os
import sys
import time

import psutil
import pytest

from jupyter_pty.client.control import stop_host


def eventually(condition, timeout=240 if sys.platform == "win32" else 60):
    """The first true value of `condition`, for states that announce themselves with no event."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"still false after {timeout} s: {condition}")
        time.sleep(0.02)
    return value


def is_gone(pid):
    """A process shows as a zombie while its other threads still hold its sockets and locks."""
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def stop_everything(state):
    """Stop the folder's host and keeper, and fail if either met an error that it did not expect."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PTY_DIR", str(state))
        stop_host(force=True)
    log = state / "host.log"
    if log.exists():
        assert "Traceback" not in (text := log.read_text("utf-8", "replace")), text


@pytest.fixture
def own_host(tmp_path, monkeypatch):
    """A state folder whose host, not yet started, this test may restart, stop or kill."""
    monkeypatch.setenv("JUPYTER_PTY_DIR", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    yield tmp_path / "state"
    stop_everything(tmp_path / "state")


def remove_places(client):
    """Workspaces and sandboxes, and first the terminals that are in them."""
    for terminal in client.list_terminals():
        client.delete_terminal(terminal.id)
    for workspace in client.list_workspaces():
        client.remove_workspace(workspace.name)
    for sandbox in client.list_sandboxes():
        client.remove_sandbox(sandbox.name)


def in_the_host(monkeypatch, folder, source):
    """Have each host that starts from now on run some Python first, to bring a fault about."""
    (folder / "faults").mkdir()
    (folder / "faults/sitecustomize.py").write_text(
        "import os, sys\nif os.environ.get('LIKE_MACOS'):\n    import like_macos\n"
        f"if 'jupyter_pty.host' in sys.orig_argv:\n    exec({source!r})\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder / "faults"), prepend=os.pathsep)
