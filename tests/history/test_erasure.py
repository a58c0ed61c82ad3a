import random
from contextlib import closing

from jupyter_pty.history import blocks, erasure
from jupyter_pty.history.database import connect
from jupyter_pty.history.transcript import MISSING_LINE
from tests.history.samples import EVERYTHING, found, numbered, save_command, stored, terminal


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir())


def frames_of(path, terminal_id):
    with closing(connect(path)) as db:
        query = "SELECT frame FROM frames JOIN blocks ON block = id WHERE terminal = ?"
        return [frame for (frame,) in db.execute(query, (terminal_id,))]


async def test_no_trace_stays_even_of_rows_that_sqlite_has_moved(history, path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 8000)
    chance = random.Random(0)
    ids = [f"<terminal {number}>" for number in range(20)]
    for step in range(2000):
        secret = chance.choice(ids)
        text = secret + chance.randbytes(chance.randrange(200)).hex()
        history.save_terminal(terminal(secret, cwd=text, inherited_env={"K": text}))
        save_command(history, secret, command=text, request_id=secret, echo_line=step)
        history.append_lines(secret, f"{text}\n".encode(), step)
        history.append_output(secret, text.encode(), step, step)
        history.set_tail(secret, text, step)
        await history.flush()
    chance.shuffle(ids)
    for secret in ids:
        traces = [secret.encode(), *(frame[-40:] for frame in frames_of(path, secret))]
        before = on_disk(path)
        await history.delete_terminal(secret)
        after = on_disk(path)
        assert all(trace in before for trace in traces)
        assert not any(trace in after for trace in traces)


async def test_deleting_spares_the_others_and_gives_the_room_back(
    history, path, reopen, small_blocks, monkeypatch
):
    monkeypatch.setattr(erasure, "STEP_BLOCKS", 20)
    empty = history.size()
    for first in range(1, 1000, 50):
        for terminal_id in "ab":
            history.save_terminal(terminal(terminal_id))
            history.append_lines(terminal_id, numbered(first, first + 49), first)
        await history.flush()
    save_command(history, "a")
    kept = save_command(history, "b")
    await history.delete_terminal("a")
    assert await history.read_lines("a", 1, 1000, 99) == b""

    history = reopen()
    assert [record.id for record, _ in history.load_terminals()] == ["b"]
    assert await history.list_commands(limit=9) == [kept]
    assert await history.read_lines("b", 1, 1000, EVERYTHING) == numbered(1, 1000)
    for line in range(101, 1000, 17):
        assert await found(history, f"line {line}") == [("b", line)]

    await history.delete_terminal("b")
    for table in ("frames", "bitmaps", "bitmap_groups", "stripes"):
        assert stored(path, f"SELECT count(*) FROM {table}") == 0
    assert history.size() == empty


async def test_lines_keep_their_numbers_when_old_blocks_go(history, path, reopen, small_blocks):
    history.append_lines("a", numbered(1, 1000), 1)
    history = reopen()
    first_kept = stored(path, "SELECT stop FROM blocks WHERE id = 3")
    with closing(connect(path)) as db:
        erasure.remove_blocks(db, [1, 2, 3])
    whole = MISSING_LINE * (first_kept - 1) + numbered(first_kept, 1000)
    assert await history.read_lines("a", 1, 1000, EVERYTHING) == whole
    assert await history.read_lines("a", 1, 1000, EVERYTHING, backwards=True) == whole
    assert await found(history, "line") == [("a", n) for n in range(1000, first_kept - 1, -1)]
