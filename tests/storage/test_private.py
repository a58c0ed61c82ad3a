"""Terminals with `record=False`."""

import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import restart_host
from jupyter_pty.history import History, databases
from jupyter_pty.history.transcript import MISSING_LINE
from tests.history.samples import numbered, search, terminal
from tests.storage.disks import counter, everything_in, numbers_in, read_all
from tests.support.counters import write_counter
from tests.support.hosts import eventually


def test_it_works_like_any_other_and_nothing_of_it_reaches_the_disk(client, isolated, tmp_path):
    (tmp_path / "folder-hush").mkdir()
    private = client.create_terminal(
        "name-hush", cwd="folder-hush", env={"K": "value-hush"}, record=False
    )
    client.run_command("echo shared one", "open")
    first = client.run_command(f"echo shared $K; {counter(1, 5000)}", private.id, request_id="r")
    client.run_command("echo shared two", "open")
    checkpoint = client.add_checkpoint("label-hush", private.id)
    client.post_event("event-hush", terminal=private.id)
    client.run_command("read x; echo got-$x", private.id, timeout=0)
    client.send_input("typed-hush", private.id)
    assert client.wait_for_output("got-typed", private.id).match == "got-typed-hush"
    client.wait_for_output(terminal=private.id, until="finished")

    for raw in (False, True):
        assert numbers_in(read_all(client, private.id, raw=raw).text) == [*range(1, 5001)]
    hits, page = [], None
    while page or not hits:
        found = client.search_output("^shared", regex=True, limit=1, page=page)
        hits, page = hits + [match.text for match in found], found.next_page
    assert hits == ["shared two", "shared value-hush", "shared one"]
    assert [each.terminal for each in client.list_commands()] == ["name-hush", "open"] * 2
    assert client.read_output(command_id=first.command_id, head=1).text == "shared value-hush\n"
    again = client.run_command(f"echo shared $K; {counter(1, 5000)}", private.id, request_id="r")
    assert again.command_id == first.command_id
    assert client.diff_checkpoints(checkpoint.id).terminal == "name-hush"
    assert "event-hush" in [event.text for event in client.list_events(limit=100)]
    assert client.redact_output(private.id, "value-hush").count == 1
    client.kill_terminal(private.id)
    assert client.search_output("got-typed").matches

    stored = everything_in(isolated / "state")
    assert b"shared two" in stored
    assert [trace for trace in (b"-hush", b"#4999 ", private.id.encode()) if trace in stored] == []
    client.delete_terminal(private.id)
    assert not client.search_output("hush").matches


def test_a_restart_of_the_host_loses_nothing_and_writes_nothing(own_host, home, tmp_path):
    write_counter(tmp_path, "{n}-hush")
    with Client() as client, ThreadPoolExecutor(1) as pool:
        names = ("job-hush", "ended-hush", "screen-hush")
        ids = [client.create_terminal(name, record=False).id for name in names]
        client.run_command(f"{counter(1, 20_000)}; exit 3", "ended-hush")
        client.wait_for_output(terminal="ended-hush", until="exited")
        client.run_command(r"printf '\033[?1049hfull-%s' hush; read x", "screen-hush", timeout=0)
        eventually(lambda: client.read_screen("screen-hush").text.strip() == "full-hush")
        client.run_command("K=value-hush", "job-hush")
        client.add_checkpoint("label-hush", "job-hush")
        client.post_event("event-hush", terminal="job-hush")

        def what_stays():
            return (
                [(each.id, each.state, each.record) for each in client.list_terminals()],
                [read_all(client, "ended-hush", raw=raw).text for raw in (False, True)],
                client.list_commands("ended-hush"),
                client.list_checkpoints("job-hush")[0],
                client.list_events("job-hush", kind="agent").events[0],
                client.read_screen("screen-hush"),
            )

        before = what_stays()
        running = pool.submit(client.run_command, "python count.py", "job-hush", max_chars=10**7)
        try:
            eventually(lambda: client.search_output("10-hush").matches)
            health = restart_host()
        finally:
            (tmp_path / "stop").touch()
        outcome = running.result()
        counted = [f"{n}-hush" for n in range(outcome.output.count("\n"))]
        assert (outcome.exit_code, outcome.output.split()) == (7, counted)
        raw = client.read_output(command_id=outcome.command_id, raw=True, max_chars=10**7)
        assert raw.text.split() == counted
        assert (what_stays(), health.problems) == (before, [])
        assert numbers_in(before[1][0]) == [*range(1, 20_001)]
        assert "gap" not in [event.action for event in client.list_events(limit=1000)]
        assert client.run_command("echo $K", "job-hush").output == "value-hush\n"
        assert len(client.list_commands("job-hush")) == 3

        os.kill(health.keeper_pid, signal.SIGKILL)
        eventually(lambda: {each.state for each in client.list_terminals()} == {"exited", "lost"})
        restart_host()
        assert client.search_output("10-hush", terminal="job-hush").matches

        stored = everything_in(own_host)
        stored += b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
        assert [trace for trace in ("-hush", "#19999 ", *ids) if trace.encode() in stored] == []


async def test_one_from_a_newer_version_is_refused(tmp_path):
    old = History(tmp_path / "history.db")
    deposits = []
    keeper = SimpleNamespace(deposit=lambda _, data, replacing=False: deposits.append(data))
    old.mirror_in(keeper, [])
    old.save_terminal(terminal(private=True))
    old.hand_over()
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(deposits[-1])
        db.execute("PRAGMA user_version = 99")
        image = db.serialize()
    with closing(History(tmp_path / "history.db")) as new:
        with pytest.raises(PtyError, match="version 99"):
            new.mirror_in(keeper, [(1, image)])
        assert list(new.load_terminals()) == []


async def test_its_memory_is_bounded_even_if_it_is_pinned(tmp_path, monkeypatch):
    monkeypatch.setattr(databases, "PRIVATE_BYTES", 600_000)
    history = History(tmp_path / "history.db")
    try:
        history.save_terminal(terminal(private=True, pinned=True))
        for first in range(1, 600_000, 50_000):
            history.append_lines("a", numbered(first, first + 49_999), first)
            await history.prune(None)
        await history.prune(None)
        assert await history.read_lines("a", 1, 1, 99) == MISSING_LINE
        [hit], _ = await search(history, "line 580000")
        assert hit.line == 580_000
    finally:
        history.close()
