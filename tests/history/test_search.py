import asyncio
import threading

import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.history import Hit, Pattern, index, streams
from tests.history.samples import found, numbered, save_command, search


async def test_one_line_among_many_after_reopening(history, reopen):
    command = save_command(history, last_line=50_002)
    history.append_lines("a", b"$ run\nneedle-42 and needle-42\n", 100.5)
    history.append_lines("a", numbered(3, 50_002), 200)
    hit = Hit(
        terminal_id="a",
        line=2,
        text="needle-42 and needle-42",
        spans=[[0, 9], [14, 23]],
        before=["$ run"],
        after=["line 3", "line 4"],
        command_id=command.id,
        command=command.command,
        time=100.5,
    )
    assert await search(reopen(), "needle-42", context=2, limit=1) == ([hit], None)


async def test_context_crosses_blocks_and_reaches_the_tail(history, small_blocks):
    history.append_lines("a", numbered(1, 90), 1)
    history.set_tail("a", "line 91\nline 92", 1)
    hits, _ = await search(history, "line", context=30)
    lines = numbered(1, 92).decode().splitlines()
    assert [(hit.before, hit.text, hit.after) for hit in reversed(hits)] == [
        (lines[max(n - 30, 0) : n], lines[n], lines[n + 1 : n + 31]) for n in range(92)
    ]


async def test_long_lines_are_cut_and_indexed_throughout(history):
    lead = index.HASHED_AT_ONCE - 2002 - 3
    history.append_lines("a", f"{'é' * 1000}.\n{'.' * lead}needle{'.' * 999_999}\n".encode(), 1)
    [hit], _ = await search(history, "needle", context=1)
    assert hit.text == f"…{'.' * 200}needle{'.' * 294}…"
    assert hit.before == ["é" * 500 + "…"]


async def test_terminals_are_interleaved_by_time_and_can_be_filtered(history):
    for time, terminal_id in enumerate("abba"):
        history.append_lines(terminal_id, b"error\n", time)
    assert await found(history, "error") == [("a", 2), ("b", 2), ("b", 1), ("a", 1)]
    assert await found(history, "error", terminal_id="b") == [("b", 2), ("b", 1)]
    assert await found(history, "error", after_time=1.5) == [("a", 2), ("b", 2)]


async def test_a_line_keeps_the_time_at_which_it_appeared(history, reopen):
    history.set_tail("a", "step 1\n", 10)
    history.set_tail("a", "step 1\nstep 2\nstep 3: 0%", 20)
    history = reopen()
    history.append_lines("a", b"step 1\n", 30)
    history.set_tail("a", "step 2\nstep 3: 50%", 30)
    history.append_lines("a", b"step 2\nstep 3: 50%\nstep 4\n", 40)
    history.append_lines("a", b"step 5, after the clock was set back\n", 5)
    hits, _ = await search(history, "step")
    assert [(hit.line, hit.time) for hit in hits] == [(5, 40), (4, 40), (3, 30), (2, 20), (1, 10)]


async def test_a_replaced_or_cleared_tail_is_not_found(history):
    history.set_tail("a", "10%", 1)
    history.set_tail("a", "20%", 1)
    assert (await found(history, "10%"), await found(history, "20%")) == ([], [("a", 1)])
    history.append_lines("a", b"done\n", 1)
    assert await found(history, "20%") == []


async def test_final_lines_leave_the_rest_of_the_tail(history):
    history.set_tail("a", "one\ntwo\nthree", 1)
    history.append_lines("a", b"one\n", 2)
    assert (await found(history, "one"), await found(history, "three")) == ([("a", 1)], [("a", 3)])


async def test_pages_survive_new_output_sealing_and_reopening(history, reopen, small_blocks):
    history.append_lines("a", numbered(1, 3), 1)
    history.set_tail("a", "line 4\nline 5\nline 6\n", 2)
    hits, page = await search(history, "line", limit=1)
    history.append_lines("a", numbered(4, 500), 3)
    history.append_lines("b", numbered(1, 5), 4)
    assert [hit.line for hit in hits] == [6]
    assert await found(reopen(), "line", page=page) == [("a", line) for line in (5, 4, 3, 2, 1)]


async def test_a_deadline_ends_a_page_early(history, small_blocks):
    history.append_lines("a", b"ab\n" + numbered(2, 500), 1)
    hits, page = await search(history, "ab", deadline=0)
    assert hits == []
    assert page is not None
    assert await found(history, "ab", page=page) == [("a", 1)]


@pytest.mark.parametrize("page", ["", "2", "x.y.z", "1.2.", f"{'f' * 40}.1.a"])
async def test_a_bad_page_is_refused(history, page):
    with pytest.raises(PtyError, match="not one that a search gave") as caught:
        await search(history, "a", page=page)
    assert caught.value.code == "invalid"


@pytest.mark.parametrize("line", [5, 999])
@pytest.mark.parametrize(
    "pattern",
    [
        Pattern("Kiss 训练"),
        Pattern("kISS", ignore_case=True),
        Pattern(r"^(absent|Kiss) \pL+$", regex=True),
    ],
)
async def test_the_index_skips_other_blocks(history, small_blocks, monkeypatch, pattern, line):
    read = []
    sealed_block = streams.sealed_block
    monkeypatch.setattr(streams, "sealed_block", lambda *a: read.append(a) or sealed_block(*a))
    text = numbered(1, line - 1) + "Kiss 训练\n".encode() + numbered(line + 1, 1030)
    history.append_lines("a", text, 1)
    assert await found(history, pattern) == [("a", line)]
    assert len(read) == 1


async def test_searches_hold_up_no_read_or_write_and_a_deletion_waits_for_them(history):
    release = threading.Event()
    started = threading.Barrier(3)

    class Slow(Pattern):
        def matching_lines(self, *args):
            started.wait(30)
            release.wait(30)
            return super().matching_lines(*args)

    history.append_lines("a", b"secret\n", 1)
    searches = asyncio.gather(*(found(history, Slow("secret")) for _ in range(2)))
    await asyncio.to_thread(started.wait, 30)
    deletion = asyncio.create_task(history.delete_terminal("a"))
    command = save_command(history, "b")
    assert await history.get_command(command.id) == command
    assert not searches.done()
    release.set()
    await deletion
    assert await searches == [[("a", 1)]] * 2
    assert await found(history, "secret") == []
