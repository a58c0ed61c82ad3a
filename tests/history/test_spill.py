"""What a crash leaves while the writer is held up."""

import asyncio
import shutil
import threading
from contextlib import asynccontextmanager, closing

import pytest

from jupyter_pty.history import History, room, spill, writer
from jupyter_pty.history.masking import Mask
from tests.history.samples import EVERYTHING, numbered, terminal


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


@asynccontextmanager
async def held_up(history):
    """As by a slow disk."""
    began, may_end = threading.Event(), threading.Event()
    job = history._vaults.disk.writer.run(lambda db: (began.set(), may_end.wait()))
    task = asyncio.create_task(job)
    try:
        await until(began.is_set)
        yield
    finally:
        may_end.set()
        await task


async def add(history, path, text):
    history.append_lines("a", text, 1)
    await until(lambda: text in path.with_suffix(".spill").read_bytes())


def after_a_crash(path, name="crashed"):
    """A copy of the files as they are now."""
    (folder := path.parent / name).mkdir()
    for file in path.parent.glob("history.*"):
        shutil.copy(file, folder)
    return folder / path.name


async def text_in(path):
    with closing(History(path)) as history:
        return await history.read_lines("a", 1, EVERYTHING, EVERYTHING)


@pytest.fixture
async def begun(history):
    history.save_terminal(terminal("a"))
    history.append_lines("a", b"one\n", 1)
    await history.flush()
    return history


@pytest.mark.parametrize("most_bytes", [spill._MOST_BYTES, 0], ids=["appended", "begun anew"])
async def test_the_next_host_commits_it_once(begun, path, monkeypatch, most_bytes):
    monkeypatch.setattr(spill, "_MOST_BYTES", most_bytes)
    many = numbered(1, 30_000)
    async with held_up(begun):
        await add(begun, path, b"two\n")
        begun.set_tail("a", "$ ", 1)
        await add(begun, path, many)
        crashed = after_a_crash(path)
        left = crashed.with_suffix(".spill").read_bytes()
    for _ in range(2):
        assert await text_in(crashed) == b"one\ntwo\n" + many
        crashed.with_suffix(".spill").write_bytes(left)


async def test_what_was_committed_meanwhile_is_not_committed_again(begun, path, monkeypatch):
    # With no job in its way, a flush may commit on the spot.
    monkeypatch.setattr(writer, "COMMIT_DELAY", 600)
    await add(begun, path, b"two\n")
    left = path.with_suffix(".spill").read_bytes()
    await begun.flush()
    begun.append_lines("a", b"three\n", 1)
    await begun.flush()
    await until(lambda: not path.with_suffix(".spill").stat().st_size)
    crashed = after_a_crash(path)
    crashed.with_suffix(".spill").write_bytes(left)
    assert await text_in(crashed) == b"one\ntwo\nthree\n"


@pytest.mark.parametrize(
    ("spoil", "kept"),
    [
        (lambda data: data[:-3], b"one\ntwo\n"),
        (lambda data: data.replace(b"three", b"\0\0\0\0\0"), b"one\ntwo\n"),
        (lambda data: data + bytes(4096), b"one\ntwo\nthree\n"),
        (lambda data: b"rubbish" * 99, b"one\n"),
    ],
)
async def test_it_is_read_as_far_as_it_is_whole(begun, path, spoil, kept):
    async with held_up(begun):
        await add(begun, path, b"two\n")
        await add(begun, path, b"three\n")
        crashed = after_a_crash(path)
    file = crashed.with_suffix(".spill")
    file.write_bytes(spoil(file.read_bytes()))
    assert await text_in(crashed) == kept


async def test_a_new_database_takes_nothing_of_the_last_one_s(begun, path):
    async with held_up(begun):
        await add(begun, path, b"two\n")
        crashed = after_a_crash(path)
    for file in crashed.parent.glob("history.db*"):
        file.unlink()
    with closing(History(crashed)) as history:
        assert (history.load_terminals(), history.strays) == ([], [])


@pytest.mark.parametrize("how", ["delete", "redact"])
async def test_an_erasure_reaches_it(begun, path, monkeypatch, how):
    async with held_up(begun):
        await add(begun, path, b"hunter2\n")
        # Its next look would clear it anyway.
        stopped = asyncio.Event()
        monkeypatch.setattr(begun._vaults.disk.writer.spill, "_look", stopped.set)
        await stopped.wait()
    await (begun.delete_terminal("a") if how == "delete" else begun.redact("a", Mask("hunter2")))
    await begun.scrub("a")
    assert b"hunter2" not in path.with_suffix(".spill").read_bytes()


async def test_it_takes_no_room_on_a_disk_that_is_nearly_full(begun, path, monkeypatch):
    monkeypatch.setattr(room.Room, "_free_on_disk", lambda self: 20_000_000)
    begun.append_lines("a", b"two\n", 1)
    async with held_up(begun):
        begun.append_lines("a", b"three\n", 1)
        await until(lambda: not begun._vaults.disk.writer.spill._is_watching)
        assert path.with_suffix(".spill").read_bytes() == b""
