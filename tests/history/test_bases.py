"""A recording is stored against its transcript, and stays readable whatever happens to that."""

import random
import shutil
from types import SimpleNamespace

from jupyter_pty.history import History, blocks, budget, pruning, redaction
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.transcript import MISSING_LINE
from tests.history.samples import EVERYTHING, found, stored, terminal


async def print_lines(history, lines, chance, chunk_bytes):
    """As a terminal does: a chunk of output at a time, and each line a little later."""
    history.save_terminal(terminal())
    raw = b"".join(b"%s\x1b[1m%s\x1b[0m\r\n" % (line[:9], line[9:]) for line in lines)
    at = ended = final = 0
    while at < len(raw):
        chunk = raw[at : at + chance.randint(1, chunk_bytes)]
        history.append_output("a", chunk, 1, ended + 1)
        at, ended = at + len(chunk), ended + chunk.count(b"\n")
        upto = ended if at == len(raw) else max(ended - 2, final)
        history.append_lines("a", b"".join(line + b"\n" for line in lines[final:upto]), 1)
        final = upto
        if chance.random() < 0.2:
            await history.flush()
    await history.flush()
    return raw


async def test_output_that_hardly_compresses_is_not_stored_twice(history, path):
    chance = random.Random(0)
    lines = [chance.randbytes(40).hex().encode() for _ in range(20_000)]
    raw = await print_lines(history, lines, chance, 60_000)
    assert await history.read_bytes("a", 0, EVERYTHING) == raw
    sizes = "SELECT sum(length(frame)) FROM frames JOIN blocks ON block = id WHERE stream = {}"
    assert stored(path, sizes.format(1)) < stored(path, sizes.format(0)) / 4


async def test_a_secret_is_covered_wherever_blocks_chunks_and_colours_cut_it(
    history, path, small_blocks, monkeypatch
):
    monkeypatch.setattr(redaction, "STEP_BLOCKS", 3)
    chance = random.Random(1)
    lines = [
        b"%s%s %d" % (b"." * (n % 11), b"QUIZJOCKEY" * (n % 7 < 4), n) for n in range(1000, 1300)
    ]
    raw = await print_lines(history, lines, chance, 150)
    assert stored(path, "SELECT count(*) FROM blocks WHERE base_stop") > 10
    text = b"".join(line + b"\n" for line in lines)

    assert await history.redact("a", Mask("QUIZJOCKEY")) == text.count(b"QUIZ")
    covered = bytes.maketrans(b"QUIZJOCKEY", b"*" * 10)
    assert await history.read_lines("a", 1, 300, EVERYTHING) == text.translate(covered)
    assert await history.read_bytes("a", 0, EVERYTHING) == raw.translate(covered)
    assert len(await found(history, "*" * 10)) == text.count(b"QUIZ")
    assert await found(history, " 1150") == [("a", 151)]


def test_a_cover_makes_no_new_occurrence_and_finds_the_end_of_a_cut_text():
    assert Mask("a*").text("aa*") == "a##"
    assert Mask("hunter22").text("…ter22 and hunte…") == "…***** and *****…"


async def test_what_pruning_leaves_can_be_read_and_found(path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 2000)
    monkeypatch.setattr("jupyter_pty.history.index.GROUP_BLOCKS", 8)
    monkeypatch.setattr(pruning, "KEPT_BYTES", 0)
    monkeypatch.setattr(budget, "MOST_IN_A_STEP", 30_000)
    history = History(path, 600_000)
    try:
        lines = [b"line %d of many" % number for number in range(1, 12_001)]
        raw = await print_lines(history, lines, random.Random(2), 3000)
        while stored(path, "PRAGMA page_count") * 4096 > 600_000:
            await history.prune(None)
        history.close()
        history = History(path)
        line, byte = await history.first_kept_line("a", 1), await history.first_kept_byte("a", 0)
        assert 1 < line < 11_000
        assert abs(raw.count(b"\n", 0, byte) - line) < 300
        kept = b"".join(each + b"\n" for each in lines[line - 1 :])
        assert (
            await history.read_lines("a", 1, 12_000, EVERYTHING) == MISSING_LINE * (line - 1) + kept
        )
        assert await history.read_bytes("a", 0, EVERYTHING) == raw[byte:]
        hits = await found(history, "00 of many")
        assert hits == [("a", number) for number in range(12_000, line - 1, -100)]
        assert stored(path, "SELECT count(*) FROM bitmap_groups") <= 5
    finally:
        history.close()


async def test_on_a_nearly_full_disk_it_neither_grows_nor_dwindles(history, path, monkeypatch):
    chance, sizes = random.Random(3), []
    history.save_terminal(terminal())
    for step in range(60):
        if step == 20:
            disk = SimpleNamespace(total=10**12, free=10**7)
            monkeypatch.setattr(shutil, "disk_usage", lambda _, disk=disk: disk)
        history.append_lines("a", chance.randbytes(70_000).hex().encode() + b"\n", step)
        await history.flush()
        sizes.append(stored(path, "PRAGMA page_count"))
    assert 0.8 < sizes[-1] / sizes[20] < 1.2
    assert "pruned to make room" in history.problems[0]
