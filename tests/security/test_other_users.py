"""Another user of the machine. Becoming one takes root, so these run only in CI."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import stop_host
from jupyter_pty.state import paths
from jupyter_pty.system.posix import peers
from tests.support import needs

OTHER = 61234
TRY_EVERYTHING = """
for path in sys.argv[1:]:
    try:
        if path.endswith(".sock"):
            peer = socket.socket(socket.AF_UNIX)
            peer.connect(path)
            peer.sendall(b"POST /operations/x HTTP/1.1\\r\\nHost: pty\\r\\n\\r\\n")
            if peer.recv(1):
                print(path)
        else:
            os.open(path, os.O_RDONLY)
            print(path)
    except (PermissionError, ConnectionError):
        pass
"""
LISTEN = """
peer = socket.socket(socket.AF_UNIX)
peer.bind(sys.argv[1])
peer.listen()
print("listening", flush=True)
print(peer.accept()[0].recv(100))
"""


def as_other(code, *arguments):
    """The interpreter may lie where that user cannot read, so it starts first."""
    become = f"import os, socket, sys; os.setgroups([]); os.setgid({OTHER}); os.setuid({OTHER})"
    argv = [sys.executable, "-I", "-S", "-c", become + code, *arguments]
    return subprocess.Popen(argv, stdout=subprocess.PIPE, text=True)


def reached(*paths):
    return as_other(TRY_EVERYTHING, *paths).communicate()[0].split()


@pytest.fixture
def state(monkeypatch):
    """In a folder that is open to all, so that only our own permissions stand in the way."""
    if os.environ.get("CI") != "true":
        pytest.skip("it acts as another user, which is done only under CI=true")
    if os.geteuid() != 0:
        needs.missing("acting as another user takes root")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        monkeypatch.setenv("JUPYTER_PTY_DIR", f"{folder}/state")
        umask = os.umask(0)
        try:
            yield Path(folder, "state")
        finally:
            os.umask(umask)
            with contextlib.suppress(PtyError):
                stop_host(force=True)


def test_neither_socket_nor_file_can_be_reached(state):
    with Client() as client:
        client.run_command("echo private", "t")
        everything = [state, *state.rglob("*")]
        sockets = [each for each in everything if each.is_socket()]
        assert len(sockets) == 2
        assert reached(state.parent, *everything) == [str(state.parent)]

        # Someone has opened up the folder, and then the sockets too.
        state.chmod(0o755)
        assert reached(*sockets, *state.glob("history*"), *state.glob("*.log")) == []
        for each in sockets:
            each.chmod(0o666)
        assert reached(*sockets) == []
        assert client.run_command("echo on", "u").output == "on\n"


@pytest.mark.parametrize(
    ("name", "folder_owner", "credentials"),
    [
        ("host.sock", 0, "told"),
        ("host.sock", 0, "untold"),
        ("keeper.sock", 0, "told"),
        ("host.sock", OTHER, "told"),
    ],
)
def test_a_planted_socket_is_told_nothing(state, monkeypatch, name, folder_owner, credentials):
    if credentials == "untold":
        monkeypatch.setattr(peers, "peer_uid", lambda _: None)
    state.mkdir(mode=0o777)
    os.chown(state, folder_owner, 0)
    with as_other(LISTEN, state / name) as planted:
        try:
            assert planted.stdout.readline() == "listening\n"
            with pytest.raises(PtyError, match=r"(?i)another user.*JUPYTER_PTY_DIR"):
                Client().run_command("true")
        finally:
            # It reports on its first visitor, which is this one if we never came.
            with socket.socket(socket.AF_UNIX) as visitor, contextlib.suppress(OSError):
                visitor.connect(str(state / name))
        assert planted.stdout.read() == "b''\n"


def test_without_peer_credentials_the_socket_s_owner_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(peers, "peer_uid", lambda _: None)
    with paths.listen(tmp_path / "s") as listener:
        with paths.connect(tmp_path / "s"), listener.accept()[0]:
            pass
        monkeypatch.setattr(peers.os, "geteuid", lambda: OTHER)
        with pytest.raises(PtyError, match="Another user listens"):
            paths.connect(tmp_path / "s")
