"""History keeps within its size and its age."""

import asyncio
import random
import sqlite3
import time
from contextlib import closing

import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host
from jupyter_pty.history import History, pruning
from jupyter_pty.history.events import EventQuery
from jupyter_pty.host.shared.journal import Journal
from tests.history.samples import numbered, save_command, terminal
from tests.storage.disks import counter, everything_in, numbers_in, read_all
from tests.support.hosts import eventually

DAY = 86_400


def test_a_flood_evicts_only_itself_and_reads_say_what_is_gone(own_host, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_HISTORY_MB", "2")
    with Client() as client:
        client.run_command(counter(1, 2000), "small")
        client.create_terminal("pinned")
        client.configure_terminal("pinned", pinned=True)
        client.run_command(counter(1, 15_000), "pinned")
        early = client.run_command(counter(1, 10), "flood")
        flood = client.run_command(counter(11, 40_000), "flood")
        eventually(lambda: client.health_report().history_bytes < 3_000_000)
        eventually(lambda: read_all(client, "flood").pruned_lines > 15_100)
        assert client.health_report().problems == []

        for raw in (False, True):
            assert numbers_in(read_all(client, "small", raw=raw).text) == [*range(1, 2001)]
            assert numbers_in(read_all(client, "pinned", raw=raw).text) == [*range(1, 15_001)]
            output = read_all(client, "flood", raw=raw)
            kept = numbers_in(output.text)
            assert kept == [*range(kept[0], 40_001)]
            assert 5000 < len(kept) < 25_000
            assert output.text.startswith(f"[lines 1 to {output.pruned_lines} are gone")
        output = read_all(client, "flood")
        lines = output.text.split("\n")
        hit = client.search_output("#39000 ", terminal="flood")[0]
        assert lines[hit.line - output.first_line] == hit.text
        assert not client.search_output("#10000 ", terminal="flood").matches

        gone = client.read_output(command_id=early.command_id)
        assert (gone.pruned_lines, gone.text.count("\n"), "gone" in gone.text) == (10, 1, True)
        partly = client.read_output(command_id=flood.command_id)
        assert "are gone" in partly.text.split("\n")[0]
        assert numbers_in(partly.text)[-1] == 40_000
        assert client.read_output("flood", since=5, head=3).text == "[line not kept]\n" * 3

        client.run_command(counter(15_001, 45_000), "pinned")
        [problem] = eventually(lambda: client.health_report().problems)
        assert "Unpin" in problem
        client.configure_terminal("pinned", pinned=False)
        eventually(lambda: not client.health_report().problems)
        assert read_all(client, "pinned").pruned_lines


async def write_old_history(path):
    now, history = time.time(), History(path)
    for name, age, pinned in (("old", 9, False), ("pinned", 9, True), ("mixed", 1, False)):
        then = now - 9 * DAY
        history.save_terminal(
            terminal(name, name=name, state="exited", pinned=pinned, last_activity=now - age * DAY)
        )
        save_command(history, name, command=f"old in {name}", started=then, duration=1.0)
        for first, last, when in ((1, 30_000, then), (30_001, 30_100, now - age * DAY)):
            history.append_lines(name, numbered(first, last), when)
            history.append_output(name, numbered(first, last).replace(b"\n", b"\r\n"), when, first)
            history.save_terminal(
                terminal(name, name=name, state="exited", pinned=pinned, last_activity=when)
            )
            await history.flush()
    history.append_lines("stray", b"of an import that a crash cut short\n", now)
    history.close()


def test_old_output_commands_and_ended_terminals_go(own_host, monkeypatch):
    own_host.mkdir()
    asyncio.run(write_old_history(own_host / "history.db"))
    monkeypatch.setenv("JUPYTER_PTY_HISTORY_DAYS", "7")
    with Client() as client:
        eventually(lambda: read_all(client, "mixed").pruned_lines == 30_000)
        assert [each.name for each in client.list_terminals()] == ["pinned", "mixed"]
        assert [each.command for each in client.list_commands()] == ["old in pinned"]
        assert read_all(client, "pinned").text == numbered(1, 30_100).decode()
        for raw in (False, True):
            kept = read_all(client, "mixed", raw=raw).text.replace("\r", "").partition("\n")[2]
            assert kept == numbered(30_001, 30_100).decode()
    assert b"cut short" not in everything_in(own_host)


async def run_true_many_times(path, max_bytes, times):
    """What the host stores for them, in a terminal of their own. A shell would take a minute."""
    with closing(History(path, max_bytes)) as history:
        history.save_terminal(terminal("busy", name="busy", state="exited"))
        journal = Journal(history)
        for count in range(times):
            command = save_command(history, "busy", command="true", duration=0.0, exit_code=0)
            for action in ("started", "finished"):
                journal.add_for_command("command", action, command)
            if count % 50 == 0:
                await history.flush()
                await history.prune(None)


@pytest.mark.parametrize("history_mb", [10, 2000])
def test_a_terminal_that_runs_many_commands_pays_for_them(own_host, monkeypatch, history_mb):
    monkeypatch.setenv("JUPYTER_PTY_HISTORY_MB", str(history_mb))
    with Client() as client:
        client.create_terminal("job")
        client.add_watch("#7 ", terminal="job", capture=2)
        client.run_command(counter(1, 50_000), "job")
        client.run_command(counter(1, 40_000), "ended")
        eventually(lambda: len(client.list_events("job", kind="watch")) == 2)
        stop_host()
        before = client.list_events(limit=100).events
        stop_host()
        asyncio.run(run_true_many_times(own_host / "history.db", history_mb * 10**6, 18_000))

        assert client.list_events(after_id=0, limit=len(before)).events == before
        assert numbers_in(read_all(client, "job").text) == [*range(1, 50_001)]
        assert numbers_in(read_all(client, "ended").text) == [*range(1, 40_001)]
        assert len(client.list_commands("job")) == len(client.list_commands("ended")) == 1
        latest = client.list_events("busy", limit=500)
        assert [each.id for each in latest] == [*range(latest.last_id - 499, latest.last_id + 1)]
        assert client.list_events("busy", after_id=0, limit=1)[0].id > 1000
        assert client.health_report().problems == []
        stop_host()
    assert (own_host / "history.db").stat().st_size < history_mb * 10**6


async def test_a_noisy_watch_loses_only_its_own_events(tmp_path):
    with closing(History(tmp_path / "history.db", 2 * 10**6)) as history:
        journal, fields = Journal(history), {"action": "matched", "text": "x", "line": 1}
        for watch in ["rare", *["noisy"] * 2000]:
            journal.add_for_watch(terminal(), watch=watch, label="", route="none", **fields)
        await history.prune(None)
        await history.prune(None)
        kept = await history.list_events(EventQuery(after_id=0, last_id=2001, limit=2001))
    assert [each.id for each in kept] == [1, *range(kept[1].id, 2002)]
    assert 1000 < kept[1].id < 1900


async def test_pruning_keeps_up_with_commits_that_never_pause(tmp_path):
    chance, path = random.Random(0), tmp_path / "history.db"
    lines = "".join(f"{chance.randbytes(50).hex()}\n" for _ in range(20_000)).encode()
    with closing(History(path, 4 * 10**6)) as history:
        for name in map(str, range(14)):
            history.append_lines(name, lines, 1)
            history.save_terminal(terminal(name, state="exited"))
            await history.flush()
    assert path.stat().st_size < 7 * 10**6


async def test_terminals_of_one_size_are_pruned_in_one_step(tmp_path):
    chance = random.Random(0)
    with closing(History(tmp_path / "history.db")) as history:
        for name in "abcd":
            lines = "".join(f"{chance.randbytes(50).hex()}\n" for _ in range(4000))
            history.append_lines(name, lines.encode(), 1)
            history.save_terminal(terminal(name, state="exited"))
    with closing(sqlite3.connect(tmp_path / "history.db", isolation_level=None)) as db:
        pruning.prune_largest(db, 10**6, empties_ended=True)
        firsts = db.execute("SELECT min(start) > 1 FROM blocks GROUP BY terminal").fetchall()
    assert firsts == [(True,)] * 4
