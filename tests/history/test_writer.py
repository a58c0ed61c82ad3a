import asyncio
import resource
import sqlite3
import threading
from contextlib import contextmanager

import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.history import writer
from jupyter_pty.history.transcript import MISSING_LINE
from tests.history.samples import EVERYTHING, found, numbered, save_command, search, stored
from tests.support.hosts import eventually


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture(autouse=True)
def no_log(monkeypatch):
    """The limit on files would hit the file that pytest captures the log in."""
    monkeypatch.setattr(writer.log, "disabled", True)


async def test_a_write_is_committed_with_no_further_call(path, reopen, monkeypatch):
    committed = threading.Event()
    commit = writer.Writer._commit

    def commit_and_tell(self, batch):
        commit(self, batch)
        committed.set()

    monkeypatch.setattr(writer.Writer, "_commit", commit_and_tell)
    reopen().append_lines("a", b"hi\n", 1)
    assert await asyncio.to_thread(committed.wait, 30)
    assert stored(path, "SELECT data FROM staged") == b"hi\n"


async def test_flush_commits_and_is_then_free(history, path):
    data = bytearray(b"hi\r\n")
    history.set_tail("a", "$ ", 1)
    history.append_output("a", data, 1, 1)
    data[:] = b"changed"
    assert history.backlog >= 4
    await history.flush()
    assert stored(path, "SELECT data FROM staged") == b"hi\r\n"
    assert history.backlog == 0
    history.set_tail("a", "$ ", 2)
    with pytest.raises(StopIteration):
        history.flush().send(None)


async def test_a_cancelled_flush_does_not_harm_the_next(history, path):
    history.append_lines("a", b"hi\n", 1)
    flush = asyncio.create_task(history.flush())
    asyncio.get_running_loop().call_soon(flush.cancel)
    await asyncio.wait([flush])
    history.append_lines("a", b"ho\n", 1)
    await history.flush()
    assert stored(path, "SELECT lines FROM extents") == 2


async def test_a_short_refusal_loses_nothing(history, reopen):
    history.append_lines("a", numbered(1, 3), 1)
    await history.flush()
    with full_disk():
        history.append_lines("a", numbered(4, 20_000), 2)
        command = save_command(history)
        with pytest.raises(PtyError, match="Free some space") as caught:
            await history.flush()
        assert history.problems == [caught.value.message]
        assert caught.value.code == "unavailable"
        assert await found(history, "line 2") == [("a", 2)]
    history.append_lines("a", numbered(20_001, 20_002), 3)
    await history.flush()
    assert history.problems == []
    history = reopen()
    assert await history.read_lines("a", 1, 20_002, EVERYTHING) == numbered(1, 20_002)
    assert await history.get_command(command.id) == command


async def test_a_long_refusal_leaves_a_gap_and_the_numbers_right(history, reopen, monkeypatch):
    monkeypatch.setattr(writer, "RETRY_BYTES", 10)

    def print_lines(first, last):
        history.append_lines("a", numbered(first, last), first)
        history.append_output("a", numbered(first, last), first, first)

    print_lines(1, 2)
    await history.flush()
    with full_disk():
        print_lines(3, 5)
        with pytest.raises(PtyError):
            await history.flush()
        assert history.backlog == 0
    print_lines(6, 7)
    await history.flush()
    [problem] = history.problems
    assert "missing from the history" in problem

    history = reopen()
    whole = numbered(1, 2) + MISSING_LINE * 3 + numbered(6, 7)
    for backwards in (False, True):
        assert await history.read_lines("a", 1, 7, EVERYTHING, backwards=backwards) == whole
        assert await history.read_lines("a", 4, 5, 99, backwards=backwards) == MISSING_LINE * 2
    [hit], _ = await search(history, "line 6", context=2)
    assert (hit.line, hit.before, hit.after) == (6, [], ["line 7"])
    chunks = await history.read_recording("a", 0, EVERYTHING)
    assert [(c.offset, c.data) for c in chunks] == [(0, numbered(1, 2)), (35, numbered(6, 7))]
    assert [await history.offset_of_line("a", line) for line in (2, 6, 7)] == [7, 35, 42]


async def test_a_long_refusal_keeps_only_the_latest_commands(history, monkeypatch):
    monkeypatch.setattr(writer, "RETRY_ROWS", 3)
    with full_disk():
        commands = [save_command(history) for _ in range(10)]
        with pytest.raises(PtyError):
            await history.flush()
    assert await history.list_commands(limit=99) == commands[:-4:-1]


async def test_nothing_of_a_deleted_terminal_is_retried(history, path, monkeypatch):
    def refuse(self, batch):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as refusing:
        refusing.setattr(writer.Writer, "_commit", refuse)
        history.append_lines("a", b"secret\n", 1)
        history.append_lines("b", b"kept\n", 1)
        await history.delete_terminal("a")
    await history.flush()
    assert stored(path, "SELECT group_concat(terminal) FROM staged") == "b"
    assert stored(path, "SELECT group_concat(terminal) FROM extents") == "b"


async def test_a_request_id_is_found_before_and_after_its_commit(history, reopen):
    old = save_command(history, request_id="old")
    history = reopen()
    assert await history.find_requests("a", "old") == [old]
    assert await history.find_requests("a", "new") == []
    new = save_command(history, request_id="new")
    assert await history.find_requests("a", "new") == [new]


async def test_once_it_is_quiet_the_log_is_cut_and_the_writer_rests(history, path, monkeypatch):
    monkeypatch.setattr(writer, "QUIET_DELAY", 0.01)
    store = history._databases.disk.writer
    for first in range(1, 1_000_000, 100_000):
        history.append_output("a", numbered(first, first + 99_999), 1, first)
        await history.flush()
    log = path.with_name("history.db-wal")
    eventually(lambda: not store._wal.is_worth_cutting and not store.using.locked())
    assert log.stat().st_size < 1 << 20
    before = [(file.stat().st_mtime_ns, file.stat().st_size) for file in (path, log)]
    await history.prune(86_400)
    await found(history, "line")
    assert [(file.stat().st_mtime_ns, file.stat().st_size) for file in (path, log)] == before


@pytest.mark.parametrize("wrong", [{"source": None}, {"exit_code": 2**70}, {"started": [1]}])
async def test_a_row_that_the_database_refuses_holds_up_no_other(history, reopen, wrong):
    before = save_command(history)
    save_command(history, **wrong)
    history.append_lines("a", b"hi\n", 1)
    await history.flush()
    after = save_command(history)
    await history.flush()
    [problem] = history.problems
    assert ("refused 1 record" in problem, "space" in problem) == (True, False)
    history = reopen()
    assert await history.list_commands(limit=9) == [after, before]
    assert await history.read_lines("a", 1, 1, EVERYTHING) == b"hi\n"


async def test_output_that_cannot_be_stored_holds_up_no_other_terminal(history, path, reopen):
    history.append_lines("a", b"hi\n", 1)
    await history.flush()
    stored(path, "UPDATE staged SET marks = x'00' RETURNING id")
    for name in "ab":
        history.append_lines(name, numbered(1, 20_000), 2)
    await history.flush()
    assert "refused 1 record" in history.problems[0]
    assert await reopen().read_lines("b", 1, 20_000, EVERYTHING) == numbered(1, 20_000)
