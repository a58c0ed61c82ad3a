import pytest

from jupyter_pty.history import Chunk
from tests.history.samples import EVERYTHING, stored


def output(offset, time, data):
    return Chunk(offset=offset, time=time, data=data, size=None)


def resize(offset, time, cols, rows):
    return Chunk(offset=offset, time=time, data=b"", size=(cols, rows))


async def test_output_and_resizes_keep_their_order_and_times(history, reopen):
    history.append_resize("a", 80, 24, 1.0)
    history.append_output("a", b"abc", 1.25, 1)
    history.append_resize("a", 100, 30, 2.0)
    history = reopen()
    history.append_output("a", b"\xff\0de", 1_800_000_000.001, 1)
    history.append_resize("a", 60, 15, 4.0)
    chunks = [
        resize(0, 1.0, 80, 24),
        output(0, 1.25, b"abc"),
        resize(3, 2.0, 100, 30),
        output(3, 1_800_000_000.001, b"\xff\0de"),
        resize(7, 4.0, 60, 15),
    ]
    assert await history.read_recording("a", 0, EVERYTHING) == chunks
    assert await history.read_recording("a", 0, 3) == chunks[:2]
    assert await history.read_recording("a", 3, 4) == chunks[2:]
    assert await history.read_recording("a", 1, 1) == [output(1, 1.25, b"b")]
    assert await history.read_recording("a", 7, 9) == []


@pytest.mark.parametrize("max_bytes", [1, 10, 333])
async def test_paging_gives_every_byte_and_resize_once(history, small_blocks, max_bytes):
    whole, resizes = b"", []
    for step in range(1, 30):
        # Some blocks end in a resize, and some hold nothing else.
        for rows in range(1, step % 13):
            history.append_resize("a", step, rows, step)
            resizes.append(resize(len(whole), step, step, rows))
        data = bytes([step]) * (250 if step == 9 else step % 7 + 1)
        history.append_output("a", data, step, 1)
        whole += data
        if step % 4 == 0:
            await history.flush()
    read, seen = b"", []
    while chunks := await history.read_recording("a", len(read), max_bytes):
        assert sum(len(chunk.data) for chunk in chunks) == min(max_bytes, len(whole) - len(read))
        for chunk in chunks:
            assert chunk.offset == len(read)
            assert set(chunk.data) <= {chunk.time}
            read += chunk.data
        seen += [chunk for chunk in chunks if chunk.size]
    assert (read, seen) == (whole, resizes)


@pytest.mark.parametrize("chunk_bytes", [1, 7, 64, 500])
async def test_where_each_line_starts(history, small_blocks, chunk_bytes):
    lines = [b"\x1b[31m%d\x1b[0m\r\n" % n if n % 5 else b"\n" for n in range(1, 61)]
    whole = b"".join(lines)
    for step, start in enumerate(range(0, len(whole), chunk_bytes)):
        line = whole.count(b"\n", 0, start) + 1
        history.append_output("a", whole[start : start + chunk_bytes], 1, line)
        for _ in range(step % 4 * 2):
            history.append_resize("a", 80, 24, 1)
    offsets = [await history.offset_of_line("a", line) for line in range(1, 64)]
    assert offsets == [len(b"".join(lines[:before])) for before in range(63)]


async def test_a_redrawn_line_starts_where_it_was_first_drawn(history, small_blocks):
    history.append_output("a", b"one\r\ntwo\r\nthree\r\n", 1, 1)
    history.append_output("a", b"four", 1, 4)
    for _ in range(50):
        history.append_output("a", b"\x1b[2A\r", 1, 4)
        history.append_output("a", b"TWO\r\nTHREE\r\n", 1, 2)
    assert [await history.offset_of_line("a", line) for line in (2, 3, 4)] == [5, 10, 17]


async def test_a_flood_is_sealed_in_blocks_of_the_usual_size(history, path):
    for _ in range(300):
        history.append_output("a", b"y\r\n" * 1365, 1, 1)
    await history.flush()
    assert stored(path, "SELECT count(*) FROM blocks") == 9
    assert stored(path, "SELECT max(stop - start) FROM blocks") == 32 * 4095
