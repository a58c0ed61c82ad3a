"""What stands in for Unix sockets, file modes, `flock` and `fork`."""

import contextlib
import msvcrt
import os
import select
import selectors
import subprocess
import sys

import psutil
import pytest
import win32api
import win32job
import win32pipe
import win32security as security

from jupyter_pty import Client
from jupyter_pty.state import paths
from jupyter_pty.system import daemons, peers
from jupyter_pty.system.windows import account
from jupyter_pty.system.windows.peers import socket_pair
from jupyter_pty.system.windows.wine import IS_WINE
from tests.support.hosts import eventually

DACL = security.DACL_SECURITY_INFORMATION


def allowed(descriptor):
    access = descriptor.GetSecurityDescriptorDacl()
    return [access.GetAce(number)[2] for number in range(access.GetAceCount())]


def me():
    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    return security.GetTokenInformation(token, security.TokenUser)[0]


def test_a_connection_leaves_no_port_open_and_is_refused_once_no_one_listens(tmp_path):
    with pytest.raises(FileNotFoundError):
        paths.connect(tmp_path / "door")
    with paths.listen(tmp_path / "door") as listener, paths.connect(tmp_path / "door") as ours:
        select.select([listener], [], [])
        with listener.accept()[0] as theirs:
            ours.sendall(b"!")
            assert theirs.recv(1) == b"!"
            assert peers.peer_pid(ours) == peers.peer_pid(theirs) == os.getpid()
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert "LISTEN" not in [each.status for each in psutil.Process().net_connections()]
    with pytest.raises(ConnectionRefusedError):
        paths.connect(tmp_path / "door")


def test_the_pipe_is_the_account_s_alone(tmp_path):
    with paths.listen(tmp_path / "door"):
        with open(rf"\\.\pipe\jupyter-pty-{(tmp_path / 'door').read_text()}", "r+b", 0) as pipe:
            handle = msvcrt.get_osfhandle(pipe.fileno())
            found = security.GetSecurityInfo(handle, security.SE_KERNEL_OBJECT, DACL)
        assert allowed(found) == [me()]


def test_a_pipe_of_another_account_is_told_nothing(tmp_path, monkeypatch):
    name = os.urandom(16).hex()
    (tmp_path / "door").write_text(name)
    attributes = account.private_attributes()
    pipe = win32pipe.CreateNamedPipe(
        rf"\\.\pipe\jupyter-pty-{name}", 3, 0, 1, 4096, 4096, 0, attributes
    )
    monkeypatch.setattr(account, "_own", lambda _: "S-1-5-21-1-2-3-4")
    with contextlib.closing(pipe), pytest.raises(ConnectionRefusedError, match="another user"):
        paths.connect(tmp_path / "door")


@pytest.mark.skipif(IS_WINE, reason="Wine keeps only a Unix mode for a file")
def test_the_state_folder_and_all_in_it_are_the_account_s_alone(tmp_path):
    (tmp_path / "earlier").touch()
    paths.StateFolder(tmp_path).make_private()
    for path in (tmp_path, tmp_path / "earlier", tmp_path / "machine"):
        assert allowed(security.GetFileSecurity(str(path), DACL)) == [me()]


def test_a_daemon_inherits_a_lock_and_outlives_its_starter_s_tree(tmp_path):
    lock = daemons.open_locked(tmp_path / "lock")
    assert daemons.open_locked(tmp_path / "lock") is None
    source = "import os, sys, time; print(os.getpid(), sys.prefix, flush=True); time.sleep(999)"
    with daemons.spawn(
        [sys.executable, "-c", source], stdin=lock, stdout=subprocess.PIPE
    ) as starter:
        os.close(lock)
        pid, prefix = starter.stdout.readline().decode().strip().split(" ", 1)
    daemon = psutil.Process(int(pid))
    try:
        assert prefix == sys.prefix
        assert daemon not in psutil.Process().children(recursive=True)
        assert daemons.is_locked(tmp_path / "lock")
    finally:
        daemon.kill()
    eventually(lambda: not daemons.is_locked(tmp_path / "lock"))


def test_the_selector_takes_more_sockets_than_select():
    with contextlib.ExitStack() as stack, daemons.Selector() as selector:
        pairs = [[*map(stack.enter_context, socket_pair())] for _ in range(260)]
        for pair in pairs:
            for each in pair:
                selector.register(each, selectors.EVENT_READ)
        pairs[-1][0].sendall(b"!")
        while not (ready := selector.select(1)):
            pass
        assert [key.fileobj for key, _ in ready] == [pairs[-1][1]]


@pytest.mark.parametrize("may_leave", [True, False])
def test_a_job_object_is_left_and_else_reported(own_host, may_leave):
    job = win32job.CreateJobObject(None, "")
    limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
    limits["BasicLimitInformation"]["LimitFlags"] = (
        win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK * may_leave
    )
    win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
    source = (
        "import os, jupyter_pty; print(os.getpid(), flush=True); input()\n"
        "print(jupyter_pty.Client().health_report().keeper_pid)"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", source], stdin=pipe, stdout=pipe) as starter:
        process = win32api.OpenProcess(0x1FFFFF, False, int(starter.stdout.readline()))
        win32job.AssignProcessToJobObject(job, process)
        keeper = win32api.OpenProcess(0x1FFFFF, False, int(starter.communicate(b"\n")[0]))
    assert not win32job.IsProcessInJob(keeper, job)
    harmless = win32job.CreateJobObject(None, "")
    win32job.AssignProcessToJobObject(harmless, keeper)
    with Client() as client:
        assert "job object" in " ".join(client.health_report().problems)
