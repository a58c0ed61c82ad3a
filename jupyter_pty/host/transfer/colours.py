"""Transcript lines in the colours that the recording gave them."""

import asyncio
import bisect
import re
from collections.abc import AsyncIterator

from jupyter_pty.host.transfer.snapshot import Snapshot
from jupyter_pty.term.html import recoloured
from jupyter_pty.term.screen import render_ansi
from jupyter_pty.term.style import SGR

_PAGE_LINES, _PAGE_CHARS = 500, 2**16
_CLEAR = re.compile(rb"(?:\x1b\[H)?\x1b\[[23]J|\x1b\[H\x1b\[J|\x1bc")
_MOST_CLEARS = 50
_MOST_RAW = 2**19
"""Lines that took more than this to draw were redrawn many times, and only its end is looked at."""


async def coloured(snapshot: Snapshot, text: str, start: int, end: int) -> str:
    """`start` and `end` are the offsets in the recording between which the text was printed."""
    raw = await snapshot.printed(max(start, end - _MOST_RAW), end)
    printed = raw.decode(errors="replace")
    if not SGR.search(printed):
        return text
    # A log needs no emulator, which would take ten times as long.
    log = printed.replace("\r\n", "\n").split("\n")[: text.count("\n") + 1]
    if SGR.sub("", same := "\n".join(log)) == text:
        return same
    lines, size = text.split("\n"), snapshot.end
    engine = snapshot.terminal.services.screens.engine
    # The transcript keeps what `clear` erases, so here that scrolls away instead.
    raw, clears = _CLEAR.subn(b"\x1b[999H" + b"\r\n" * size.rows + b"\x1b[H", raw, _MOST_CLEARS)
    room = len(lines) + len(text) // size.cols + size.rows * (clears + 1)
    drawn = await asyncio.to_thread(render_ansi, raw, size.cols, size.rows, room, engine=engine)
    return "\n".join(recoloured(lines, drawn.split("\n")))


async def coloured_pages(
    snapshot: Snapshot, breaks: list[int]
) -> AsyncIterator[tuple[int, int, str]]:
    """The transcript, each page with its first and last line. One ends at each of `breaks`."""
    history, terminal_id = snapshot.terminal.services.history, snapshot.terminal.record.id
    async for first, lines in _pages(snapshot, breaks):
        start = await history.offset_of_line(terminal_id, first)
        end = await history.offset_of_line(terminal_id, first + len(lines))
        yield first, first + len(lines) - 1, await coloured(snapshot, "\n".join(lines), start, end)


async def _pages(snapshot: Snapshot, breaks: list[int]) -> AsyncIterator[tuple[int, list[str]]]:
    held: list[str] = []
    first = stop = length = 0
    async for lines in snapshot.transcript():
        for number, line in enumerate(lines.text.removesuffix("\n").split("\n"), lines.line):
            if number != first + len(held) or number > stop or length > _PAGE_CHARS:
                if held:
                    yield first, held
                at = bisect.bisect_left(breaks, number)
                first, stop = number, min([number + _PAGE_LINES - 1, *breaks[at : at + 1]])
                held, length = [], 0
            held.append(line)
            length += len(line)
    if held:
        yield first, held
