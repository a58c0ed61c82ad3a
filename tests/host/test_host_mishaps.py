"""A host whose files are removed, whose housekeeping fails, or that does not answer."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.client.control import host_status, restart_host, stop_host
from jupyter_pty.client.local import liveness
from tests.support.counters import Counter
from tests.support.hosts import eventually, in_the_host, is_gone


@pytest.fixture
def client(own_host):
    with Client() as client:
        yield client


@contextmanager
def stopped(pid):
    host = psutil.Process(pid)
    host.suspend()
    try:
        eventually(lambda: host.status() == psutil.STATUS_STOPPED)
        yield
    finally:
        if not is_gone(pid):
            host.resume()


def remove_folder(state):
    """In one step, or a socket that is made again meanwhile would keep it from being removed."""
    shutil.rmtree(state.rename(state.with_name("removed")))


def remove_history(state):
    (state / "history.db").unlink()


def replace_history(state):
    (state / "other").write_text("a backup")
    (state / "other").replace(state / "history.db")


@pytest.mark.parametrize("remove", [remove_history, replace_history, remove_folder])
def test_files_that_are_removed_under_a_job_are_put_back(client, own_host, tmp_path, remove):
    counter = Counter(client, tmp_path).start()
    client.create_terminal("private", record=False)
    client.run_command("echo kept-$((6*7))", "private")
    before = client.health_report()
    remove(own_host)
    with Client() as newcomer:  # It comes before the host can have noticed.
        assert [each.name for each in newcomer.list_terminals()] == ["counter", "private"]
    [problem] = eventually(lambda: client.health_report().problems)
    assert "removed or replaced" in problem
    assert restart_host().keeper_pid == before.keeper_pid
    counter.check()
    assert len(client.search_output("kept-42")) == 1
    assert client.add_checkpoint("its shell finds its hooks", terminal="counter").env["HOME"]
    assert client.health_report().problems == []
    assert (own_host / "host.log").exists()
    aside = [file.read_text() for file in own_host.glob("history-replaced-*.db")]
    assert aside == ["a backup"] * (remove is replace_history)


def test_what_follows_a_removal_is_kept_if_the_host_stops_at_once(client, own_host):
    client.run_command("true", "t")
    remove_history(own_host)
    client.run_command("echo after-$((6*7))", "t")
    eventually(lambda: stop_host(force=True))
    assert len(client.search_output("after-42")) == 1


def test_a_folder_that_nothing_uses_stays_removed(client, own_host):
    client.run_command("true", "t")
    client.kill_terminal("t")
    health = client.health_report()
    remove_folder(own_host)
    eventually(lambda: is_gone(health.host_pid) and is_gone(health.keeper_pid))
    assert not own_host.exists()


def test_a_job_outlives_the_loss_of_both_its_folder_and_its_host(client, own_host, tmp_path):
    counter = Counter(client, tmp_path).start()
    health = client.health_report()
    with stopped(health.host_pid):
        remove_folder(own_host)
        os.kill(health.host_pid, signal.SIGKILL)
        eventually(lambda: is_gone(health.host_pid))
    assert client.health_report().keeper_pid == health.keeper_pid
    counter.goes_on()
    assert "history had no record" in " ".join(client.health_report().problems)


def test_a_fault_in_housekeeping_ends_neither_the_host_nor_its_other_chores(
    client, own_host, tmp_path, monkeypatch
):
    broken = """
from jupyter_pty.term.screen.screens import Screens

def to_rest(*_):
    raise RuntimeError("no rest")

Screens.to_rest = to_rest
"""
    in_the_host(monkeypatch, tmp_path, broken)
    pid = client.health_report().host_pid
    [problem] = eventually(lambda: client.health_report().problems)
    assert "RuntimeError" in problem
    (own_host / "host.sock").unlink()
    assert eventually(host_status).host_pid == pid
    log = own_host / "host.log"
    assert log.read_text().count("RuntimeError: no rest") == 1
    stop_host()
    log.write_text("")


async def test_a_stopped_host_is_named_and_a_restart_gets_it_going(client, tmp_path):
    counter = Counter(client, tmp_path).start()
    pid = client.health_report().host_pid
    said = rf"process {pid}\) is stopped.*host restart"
    async with AsyncClient() as other:
        await other.list_terminals()
        with stopped(pid):
            # These two have a connection already, so their requests are sent.
            with pytest.raises(PtyError, match=said):
                client.run_command("touch ran", "t", timeout=2)
            with pytest.raises(PtyError, match=said):
                await other.run_command("touch ran", "t")
            status = subprocess.run(["jupyter-pty", "host", "status"], capture_output=True)
            assert (status.returncode > 0, b"is stopped" in status.stderr) == (True, True)
            assert restart_host().host_pid != pid
    counter.check()
    assert [each.name for each in client.list_terminals()] == ["counter"]


def test_a_host_that_hangs_is_given_up_on_once_the_timeout_is_over(client, tmp_path, monkeypatch):
    hanging = f"""
from jupyter_pty.host.terminal.terminals import Terminals

def seen_by(self, *_):
    open({str(tmp_path / "pipe")!r}).close()
    return []

Terminals.seen_by = seen_by
"""
    os.mkfifo(tmp_path / "pipe")
    in_the_host(monkeypatch, tmp_path, hanging)
    monkeypatch.setattr(liveness, "ANSWER_TIMEOUT", 0.1)
    try:
        with pytest.raises(PtyError, match=r"process \d+\) does not answer"):
            client.list_terminals()
    finally:
        (tmp_path / "pipe").open("w").close()
