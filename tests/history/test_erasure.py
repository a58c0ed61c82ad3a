import random
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

from jupyter_pty.history import CommandRecord, blocks, erasure, schema
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.opening import connect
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


async def test_no_trace_stays_of_commands_that_grew_or_were_pruned(history, path):
    chance = random.Random(0)
    words = [f"<word {number}>" for number in range(12)]
    running = []
    for name in "abc":
        history.save_terminal(terminal(name))
    for step in range(900):
        text = chance.choice(words) + "x" * chance.choice([0, 30, 300, 5000])
        started = 1.0 if step % 3 == 0 else 1e12
        running.append(save_command(history, chance.choice("abc"), command=text, started=started))
        if len(running) > 20:
            ending = running.pop(chance.randrange(20))
            history.save_command(replace(ending, duration=1.0, end_cwd=ending.command[:400]))
        await history.flush()
    before = await history.list_commands(limit=1000)
    await history.prune(86_400)
    kept = [each for each in before if each.started > 1 or each.duration is None]
    assert await history.list_commands(limit=1000) == kept
    for word in words:
        assert word.encode() in on_disk(path)
        for name in "abc":
            await history.redact(name, Mask(word))
        await history.scrub("abc")
        assert word.encode() not in on_disk(path)
    after = await history.list_commands(limit=1000)
    assert [len(each.command) for each in after] == [len(each.command) for each in kept]


async def test_erasing_takes_no_more_steps_for_the_commands_of_others(history, monkeypatch):
    steps = []

    async def cost_of_erasing():
        save_command(history, "a", command="echo hunter2")
        await history.flush()
        steps.clear()
        assert await history.redact("a", Mask("hunter2")) == 1
        await history.scrub("a")
        await history.delete_terminal("a")
        return len(steps)

    @contextmanager
    def counted(db, transaction=erasure.transaction):
        db.set_progress_handler(lambda: steps.append(None), 10)
        with transaction(db):
            yield
        db.set_progress_handler(None, 0)

    monkeypatch.setattr(erasure, "transaction", counted)
    save_command(history, "b")
    beside_one = await cost_of_erasing()
    for number in range(3000):
        save_command(history, "b", request_id=str(number))
    assert await cost_of_erasing() < 1.2 * beside_one


async def test_the_commands_of_version_1_are_all_kept_and_can_be_erased(path, reopen, monkeypatch):
    odd = "caf\udce9\0\n[1, é"
    texts = {n: f"<{'abc'[n % 3]}> {odd}" + "x" * (9000 if n == 50 else n) for n in range(1, 200)}
    with monkeypatch.context() as released, closing(sqlite3.connect(path)) as db:
        released.setattr(schema, "STEPS", schema.STEPS[:1])
        db.execute("PRAGMA auto_vacuum = FULL")
        schema.migrate(db)
        for number, text in texts.items():
            db.execute(
                "INSERT INTO commands VALUES (:id, :terminal, 'agent', 1, 2, 3, 4, 5, 6, 1, 7, 8,"
                " NULL, :text, :text, NULL, :text)",
                {"id": number, "terminal": text[1], "text": text.encode(errors="surrogatepass")},
            )
        db.commit()
    history = reopen()
    usual = {"source": "agent", "started": 1, "duration": 2, "exit_code": 3, "echo_line": 4}
    usual |= {"first_line": 5, "last_line": 6, "unterminated": True, "first_byte": 7, "end_byte": 8}
    records = [
        CommandRecord(id=id_, terminal_id=text[1], command=text, cwd=text, request_id=text, **usual)
        for id_, text in reversed(texts.items())
    ]
    assert await history.list_commands(limit=999) == records
    assert await history.find_requests("c", texts[50]) == [records[-50]]
    await history.delete_terminal("a")
    assert (b"<a>" in on_disk(path), b"<b>" in on_disk(path)) == (False, True)
    assert await history.list_commands(limit=999) == [r for r in records if r.terminal_id != "a"]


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
