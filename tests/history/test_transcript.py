import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.history import heads, staging
from tests.history.samples import EVERYTHING, numbered, stored, terminal


def expected(first, last, max_bytes, backwards):
    lines = numbered(max(first, 1), min(last, 300)).splitlines(keepends=True)
    taken = []
    for line in reversed(lines) if backwards else lines:
        if taken and len(b"".join(taken) + line) > max_bytes:
            break
        taken.append(line)
    return b"".join(reversed(taken) if backwards else taken)


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize("backwards", [False, True])
async def test_any_range(history, reopen, small_blocks, monkeypatch, reopened, backwards):
    monkeypatch.setattr(heads, "RECENT_BYTES", 150)
    for first, last in [(1, 1), (2, 200), *((n, n + 4) for n in range(201, 300, 5))]:
        history.append_lines("a", numbered(first, last), 1)
        history.append_lines("b", b"other\n", 1)
        await history.flush()
    history.set_tail("a", "not final\n", 1)
    if reopened:
        history = reopen()
    for first in (0, 1, 26, 27, 150, 270, 285, 300, 301):
        for last in (0, 1, 26, 27, 280, 299, 300, 10**30):
            for max_bytes in (0, 17, 18, 19, 500, EVERYTHING):
                text = await history.read_lines("a", first, last, max_bytes, backwards=backwards)
                assert text == expected(first, last, max_bytes, backwards)


async def test_an_unknown_terminal_has_nothing(history):
    assert await history.read_lines("a", 1, 9, 100) == b""
    assert await history.read_recording("a", 0, 100) == []
    assert await history.offset_of_line("a", 3) == 0


async def test_numbers_go_on_after_reopening(history, reopen):
    history.append_lines("a", numbered(1, 20_000), 1)
    reopen().append_lines("a", numbered(20_001, 40_000), 2)
    assert await reopen().read_lines("a", 1, 40_000, EVERYTHING) == numbered(1, 40_000)


async def test_a_line_of_megabytes_comes_whole(history):
    line = "é".encode() * (2 << 20) + b"\n"
    history.append_lines("a", b"one\n" + line + b"three\n", 1)
    assert await history.read_lines("a", 2, 3, 10) == line
    assert await history.read_lines("a", 1, 2, 10, backwards=True) == line
    assert await history.read_lines("a", 1, 3, 10, backwards=True) == b"three\n"


async def test_recent_lines_need_no_thread(history):
    history.append_lines("a", numbered(1, 50_000), 1)
    read = history.read_lines("a", 1, 50_000, 22, backwards=True)
    with pytest.raises(StopIteration) as returned:
        read.send(None)
    assert returned.value.value == numbered(49_999, 50_000)


def test_an_unended_line_is_not_final(history):
    with pytest.raises(ValueError, match="newline"):
        history.append_lines("a", b"half", 1)


async def test_small_appends_are_neither_a_row_each_nor_sealed_early(history, path, reopen):
    for line in range(1, 301):
        history.append_lines("a", numbered(line, line), line)
        await history.flush()
    assert 1 < stored(path, "SELECT count(*) FROM staged") <= staging.MAX_STAGED_ROWS
    assert stored(path, "SELECT count(*) FROM blocks") == 0
    assert await reopen().read_lines("a", 1, 300, EVERYTHING) == numbered(1, 300)


async def test_an_ended_terminal_is_sealed_and_can_go_on(history, path):
    history.append_lines("a", numbered(1, 5000), 1)
    history.save_terminal(terminal(state="exited"))
    await history.flush()
    assert stored(path, "SELECT count(*) FROM staged") == 0
    history.append_lines("a", numbered(5001, 5002), 2)
    assert await history.read_lines("a", 4999, 5002, 100) == numbered(4999, 5002)


async def test_a_damaged_block_is_reported(history, path, reopen):
    history.append_lines("a", numbered(1, 20_000), 1)
    history = reopen()
    stored(path, "UPDATE frames SET frame = substr(frame, 1, 99) RETURNING block")
    with pytest.raises(PtyError, match="damaged"):
        await history.read_lines("a", 1, 1, 100)
