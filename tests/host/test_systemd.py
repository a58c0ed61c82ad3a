"""Jobs get out of a unit that would end them, where they gain by it. Or else health says so."""

import json
import os
import sys

import pytest

from jupyter_pty import Client
from jupyter_pty.keeper.portable import scope
from tests.support.hosts import is_gone
from tests.support.systemd import UserSystemd

pytestmark = pytest.mark.linux

LOGIN = "user.slice/user-0.slice/session-7.scope"
MOVE = (
    "import json, os, runpy, sys; scope = runpy.run_path(sys.argv[1]); scope['enter_own_scope']();"
    "print(json.dumps([open('/proc/self/cgroup').read(), scope['risk'](os.getpid())]))"
)


@pytest.fixture(scope="module")
def systemd(tmp_path_factory):
    manager = UserSystemd(tmp_path_factory.mktemp("systemd"))
    try:
        manager.wait_until_ready()
        yield manager
    finally:
        manager.close()


def test_a_job_outlives_the_service_that_started_it(systemd, own_host, gate):
    systemd.configure(lingers=False)
    names = ("PATH", "HOME", "SHELL", "JUPYTER_PTY_DIR", "PYTHONPATH")
    service = ["--unit=jupyter", "--service-type=oneshot", "--remain-after-exit"]
    job = ["jupyter-pty", "run", "-t", "t", "--timeout", "0", f"{gate.command}; echo done"]
    systemd.run("systemd-run", "--user", *service, *(f"--setenv={name}" for name in names), *job)
    with Client() as client:
        before = client.health_report()
        systemd.run("systemctl", "--user", "stop", "jupyter")
        assert not (is_gone(before.host_pid) or is_gone(before.keeper_pid))
        gate.open()
        assert client.wait_for_output(terminal="t").output == "done\n"
        assert "loginctl enable-linger" in before.problems[0]
        systemd.configure(lingers=True)
        assert client.health_report().problems == []
    policy = systemd.run("systemctl", "--user", "show", "jupyter-pty-*", "-p", "OOMPolicy")
    assert policy in ("OOMPolicy=continue\n", "")  # An older systemd has none for scopes.


@pytest.mark.parametrize(
    ("cgroup", "setting", "logind", "moves", "risk"),
    [
        (LOGIN, None, {}, False, None),
        (LOGIN, None, {"kills": True}, True, "your last logout"),
        (LOGIN, None, {"kills": True, "lingers": True}, True, None),
        ("system.slice/a.service", "Nice=0", {"lingers": True}, True, None),
        ("system.slice/b.service", "Nice=0", {}, False, "b.service stops"),
        ("system.slice/c-d.service", "KillMode=process", {"lingers": True}, False, None),
        ("system.slice/e.service", "MemoryMax=1G", {"lingers": True}, False, "KillMode=process"),
        ("system.slice/docker-1.scope", None, {"kills": True, "lingers": True}, False, None),
    ],
)
def test_where_a_process_moves(systemd, cgroup, setting, logind, moves, risk):
    systemd.configure(**logind)
    if setting:
        unit = f"--unit={os.path.basename(cgroup)}"
        systemd.run("systemd-run", "--user", unit, "-p", setting, "--remain-after-exit", "true")
    place, said = json.loads(systemd.run(sys.executable, "-c", MOVE, scope.__file__, cgroup=cgroup))
    assert (cgroup not in place, "/jupyter-pty-" in place) == (moves, moves)
    assert risk in said if risk else said is None
