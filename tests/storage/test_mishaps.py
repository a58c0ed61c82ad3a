"""A full disk, a damaged or newer file, and a second machine."""

import fcntl
import os
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import host_status, restart_host, stop_host
from jupyter_pty.history import History
from jupyter_pty.state.paths import StateFolder
from tests.history.samples import terminal
from tests.storage.disks import counter, numbers_in, read_all
from tests.support.counters import Counter
from tests.support.hosts import eventually, is_gone, stop_everything


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    if os.environ.get("CI") != "true" or os.geteuid():
        pytest.skip("mounting a file system needs root, and is done only in CI")
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this container may not mount a file system")
    monkeypatch.setenv("JUPYTER_PTY_DIR", str(disk / "state"))
    try:
        yield disk
        stop_everything(disk / "state")
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.linux
def test_on_a_full_disk_old_output_makes_room_for_new(small_disk):
    with Client() as client:
        client.run_command(counter(1, 2000), "small")
        client.run_command(counter(1, 100_000), "t")
        client.delete_terminal(client.create_terminal().id)  # The log gives its room back.
        with suppress(OSError), open(small_disk / "filler", "wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        assert client.run_command(counter(100_001, 130_000), "t").exit_code == 0
        kept = numbers_in(read_all(client, "t").text)
        assert kept == [*range(kept[0], 130_001)]
        assert 1 < kept[0] < 130_000
        assert numbers_in(read_all(client, "small").text) == [*range(1, 2001)]
        problems = " ".join(client.health_report().problems)
        assert ("pruned to make room" in problems, "missing" in problems) == (True, False)
        client.delete_terminal("t")


@contextmanager
def writes_refused(pid):
    host = psutil.Process(pid)
    limits = host.rlimit(resource.RLIMIT_FSIZE)
    host.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        host.rlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.linux
def test_when_nothing_can_be_written_the_job_runs_on_and_the_gap_is_recorded(own_host):
    with Client() as client:
        client.run_command(counter(1, 1000), "t")
        with writes_refused(client.health_report().host_pid):
            outcome = client.run_command(counter(1001, 30_000), "t")
            assert (outcome.exit_code, numbers_in(outcome.output)[-1]) == (0, 30_000)
            assert "Cannot write the history" in client.health_report().problems[0]
        client.run_command(counter(30_001, 31_000), "t")
        [problem] = client.health_report().problems
        assert "missing from the history" in problem

        lines = read_all(client, "t").text.split("\n")
        missing = [number for number, line in enumerate(lines, 1) if line == "[line not kept]"]
        kept = numbers_in("\n".join(lines))
        assert kept == [*range(1, 1001), *range(kept[1000], 31_001)]
        [gap] = eventually(lambda: [e for e in client.list_events() if e.action == "gap"])
        assert gap.text.startswith(f"Lines {missing[0]} to {missing[-1]} ")
        raw = numbers_in(read_all(client, "t", raw=True).text)
        assert (raw == sorted(set(raw)), raw[0], raw[-1]) == (True, 1, 31_000)


def damage_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    return path.read_bytes()


def test_a_damaged_file_is_set_aside_at_the_start_or_under_a_running_job(own_host):
    path = own_host / "history.db"
    own_host.mkdir()
    with closing(History(path)) as history:
        history.save_terminal(terminal())
    first = damage_table(path, "terminals")
    with Client() as client:
        assert not client.list_terminals().terminals
        [aside] = own_host.glob("history-damaged-*.db")
        assert aside.read_bytes() == first
        assert str(aside) in client.health_report().problems[0]
        aside.unlink()

        stop_host()
        damage_table(path, "frames")  # Nothing touches it until a block is full.
        client.run_command("x=same", "t")
        assert client.run_command(counter(1, 3000), "t").exit_code == 0
        eventually(lambda: [each for each in client.list_events() if each.action == "gap"])
        [aside] = own_host.glob("history-damaged-*.db")
        second = aside.read_bytes()
        assert b"\xff" * 4096 in second
        assert client.run_command(f"echo $x; {counter(3001, 6000)}", "t").output[:5] == "same\n"
        kept = numbers_in(read_all(client, "t").text)
        assert (kept[0] < 3000, kept) == (True, [*range(kept[0], 6001)])
        stop_host()
    assert aside.read_bytes() == second
    with closing(History(path)) as history:
        assert [record.name for record, _ in history.load_terminals()] == ["t"]


def test_a_newer_file_is_refused_untouched_with_its_log(own_host):
    own_host.mkdir()
    newer = (
        "import os, pathlib, sys, jupyter_pty.history as h\n"
        "h.schema.STEPS.append(lambda db: None)\n"
        "history = h.History(pathlib.Path(sys.argv[1]))\n"
        "h.opening.connect(pathlib.Path(sys.argv[1])).execute('CREATE TABLE new (x)')\n"
        "os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", newer, own_host / "history.db"], check=True)
    before = {file: file.read_bytes() for file in own_host.glob("history*")}
    assert before[own_host / "history.db"] and before[own_host / "history.db-wal"]
    with Client() as client, pytest.raises(PtyError, match="Upgrade jupyter-pty"):
        client.list_terminals()
    assert {file: file.read_bytes() for file in own_host.glob("history*")} == before
    for file in before:
        file.unlink()  # Only a host can stop the keeper.


def test_a_second_machine_gets_a_store_of_its_own(own_host, monkeypatch):
    with Client() as first, monkeypatch.context() as elsewhere:
        first.run_command(counter(1, 100), "t")
        elsewhere.setenv("JUPYTER_PTY_MACHINE", "second")
        try:
            with Client() as second:
                assert not second.list_terminals().terminals
                second.run_command(counter(101, 200), "t")
                assert second.health_report().state_dir.startswith(f"{own_host}/machines/")
            assert numbers_in(read_all(first, "t").text) == [*range(1, 101)]
            with Client() as second:
                assert numbers_in(read_all(second, "t").text) == [*range(101, 201)]
        finally:
            stop_everything(own_host)


def test_a_folder_passes_to_the_next_container_only_once_it_is_free(own_host):
    folder, mark = StateFolder(own_host), own_host / "machine"
    folder.make_private()
    own = mark.read_text()
    mark.write_text(f"{own.split()[0]} another-life")
    with folder.keeper_lock.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert StateFolder.current().root.parent == own_host / "machines"
        with pytest.raises(PtyError, match="Another machine"):
            folder.make_private()
    assert StateFolder.current() == folder
    folder.make_private()
    assert mark.read_text() == own


def test_a_damaged_block_keeps_neither_the_next_host_nor_a_shell_from_starting(own_host, tmp_path):
    with Client() as client:
        client.run_command(counter(1, 3000), "t")
        job = Counter(client, tmp_path).start()
        health = client.health_report()
        os.kill(health.keeper_pid, signal.SIGSTOP)  # Or the next host would lock the file first.
        try:
            os.kill(health.host_pid, signal.SIGKILL)
            with closing(sqlite3.connect(own_host / "history.db", timeout=60)) as db, db:
                assert db.execute("UPDATE frames SET frame = zeroblob(100)").rowcount
        finally:
            os.kill(health.keeper_pid, signal.SIGCONT)
        eventually(host_status)
        job.goes_on()
        assert any("damaged" in each for each in client.health_report().problems)
        assert client.run_command("echo on", "t").output == "on\n"
        client.restart_terminal("t")
        assert client.run_command("echo again", "t").output == "again\n"


@pytest.mark.linux
def test_a_restart_on_a_full_disk_loses_no_line(own_host):
    with Client() as client:
        for name in ("quiet", "loud"):
            client.run_command("K=7", name)
        host = psutil.Process(client.health_report().host_pid)
        eventually(lambda: client.read_screen("quiet").text.rstrip().endswith("$"))
        host.rlimit(resource.RLIMIT_FSIZE, (0, host.rlimit(resource.RLIMIT_FSIZE)[1]))
        client.run_command("echo un$((6*7))", "loud")
        assert restart_host().problems == []
        assert "gap" not in [each.action for each in client.list_events()]
        assert "\nun42\n" in client.read_output("loud", since=0).text
        assert client.run_command("echo $K", "loud").output == "7\n"


@pytest.mark.linux
def test_a_restart_on_a_disk_with_no_byte_free_stops_no_job(small_disk, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Client() as client:
        job = Counter(client, tmp_path).start()
        client.delete_terminal(client.create_terminal().id)  # The log gives its room back.
        with suppress(OSError), open(small_disk / "filler", "wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        eventually(lambda: "Cannot write" in " ".join(client.health_report().problems))
        assert "crash" not in " ".join(restart_host().problems)
        (small_disk / "filler").unlink()
        job.goes_on()
        job.stop()
        assert client.wait_for_output(terminal="counter", until="finished").exit_code == 7


@pytest.mark.linux
def test_commands_that_the_disk_refused_are_listed_by_the_next_host(own_host, gate):
    texts = ["echo stored", "echo one\necho two; (exit 3)", f"echo up; {gate.command}; echo down"]
    with Client() as client:
        given = [client.run_command(texts[0], "t")]
        pid = client.health_report().host_pid
        psutil.Process(pid).rlimit(resource.RLIMIT_FSIZE, (0, 0))
        given += [client.run_command(texts[1], "t"), client.run_command(texts[2], "t", timeout=0)]
        client.wait_for_output("up", "t")
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: is_gone(pid))
        assert client.terminal_status("t").busy
        gate.open()
        ended = [client.wait_for_output(command_id=each.command_id) for each in given]
        assert [(each.output, each.exit_code) for each in ended] == [
            ("stored\n", 0),
            ("one\ntwo\n", 3),
            ("up\ndown\n", 0),
        ]
        assert client.run_command("true", "t").command_id > given[-1].command_id
        assert [each.command for each in client.list_commands()][::-1] == [*texts, "true"]
