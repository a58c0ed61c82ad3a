"""Shortens a flood of output to the part that can still be seen, for an emulator that is slow.

A simple run has only text, colours, tabs, backspaces, line ends and erasures within the line.
It never moves the cursor up, so a line that enough others follow leaves no trace but its colours.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from wcwidth import wcwidth

from jupyter_pty.term.style import SGR
from jupyter_pty.term.transcript.frames import covered

_OTHER_SEQUENCE = re.compile(r"\x1b(?!\[(?:[0-9:;]*+m|[012]?K))(?:\[[ -?]*+|[ -/]*+).", re.DOTALL)
_WHOLE_SGR = re.compile(r"(\x1b\[[0-9:;]*+m)")
# A frame is what lies between two CRs. This kind stays on its row, and may erase the rest of it.
_FRAME = re.compile(r"(\x1b\[[02]?K)?([^\x00-\x1f]*+)(\x1b\[0?K)?")
_CONTROL = re.compile(r"[\x00-\x1f]")
_LONGEST_CSI = 262
_NARROW = re.compile(r"[ -~\u2500-\u259f]*+")


def simple_run_start(text: str) -> int:
    """Where the simple run at the end of `text` begins."""
    start = max(text.rfind("\x0e"), text.rfind("\x0f")) + 1
    if "\x1b" in text:
        for sequence in _OTHER_SEQUENCE.finditer(text, start):
            start = sequence.end()
    return start


def first_lines_end(run: str, count: int) -> int:
    """Where the first CR LF after `count` line feeds ends, or 0."""
    rest = run.split("\n", count)[count:]
    end = rest[0].find("\r\n") if rest else -1
    return 0 if end < 0 else len(run) - len(rest[0]) + end + 2


def last_lines(run: str, count: int) -> str:
    """`run`, which starts a line, with only the colours of all but its last `count` lines."""
    head, *lines = run.rsplit("\n", count)
    end = head.rfind("\r\n") if len(lines) == count else -1
    return run if end < 0 else colours_of(run[:end]) + run[end + 2 :]


def last_wrapped_lines(run: str, cols: int, count: int) -> str:
    """As `last_lines`, for long lines: those that fill the last `count` rows remain."""
    if len(run) < 2 * count * cols:
        return run
    lines = run.split("\r\n")
    while count > 0 and lines:
        text = SGR.sub("", lines.pop())
        count -= 0 if _CONTROL.search(text) else max(_width(text) - 1, 0) // cols
        count -= 1
    if len(lines) < 2:
        return run
    head = "\r\n".join(lines[:-1])
    return colours_of(head) + run[len(head) + 2 :]


def last_rows(run: str, cols: int, rows: int, count: int) -> str:
    """`run` without the middle rows of any stretch of ASCII that wraps over more than `count`."""
    # The stretch may begin with the printable part of a sequence.
    head, tail = rows * cols + _LONGEST_CSI, (count + 1) * cols
    if len(run) < 2 * (head + tail):
        return run

    def shorten(stretch: re.Match[str]) -> str:
        spare_rows = (len(stretch[0]) - head - tail) // cols
        return stretch[0][:head] + stretch[0][head + spare_rows * cols :]

    return re.sub(f"(?<![ -~])[ -~]{{{head + tail},}}+", shorten, run)


def last_frames(run: str, cols: int) -> str:
    """`run` without the states of a progress bar that a later state wholly overwrites."""
    if run.count("\r") == run.count("\r\n"):
        return run
    first, *frames = run.split("\r")
    kept: list[str] = []
    hidden: list[str] = []
    covered = -1
    for frame in reversed(frames):
        reach = _reach(frame, cols)
        if reach is not None and reach <= covered:
            hidden.append(frame)
            continue
        kept.append(frame + colours_of("".join(reversed(hidden))) if hidden else frame)
        hidden.clear()
        covered = -1 if reach is None else reach
    kept.append(first + colours_of("".join(reversed(hidden))))
    return "\r".join(reversed(kept))


def covered_frames(text: str, cols: int, rows: int) -> Iterator[tuple[int, int]]:
    """As `covered`, for output that may have colours."""
    if "A" not in text and text.count("\r") == text.count("\r\n"):
        return
    parts = _WHOLE_SGR.split(text)
    ends = [*accumulate(map(len, parts[::2]))]
    colours = [0, *accumulate(map(len, parts[1::2]))]
    for first, after in covered("".join(parts[::2]), cols, rows):
        yield first + colours[bisect_left(ends, first)], after + colours[bisect_left(ends, after)]


def _reach(frame: str, cols: int) -> int | None:
    """How many cells a frame overwrites, one more if it erases; None if it may leave its row."""
    parts = _FRAME.fullmatch(SGR.sub("", frame) if "\x1b" in frame else frame)
    if not parts:
        return None
    width = _width(parts[2])
    if width > cols:
        return None
    return cols + 1 if parts[1] or parts[3] else width


def _width(text: str) -> int:
    return len(text) if _NARROW.fullmatch(text) else sum(map(wcwidth, text))


def colours_of(text: str) -> str:
    """The few SGR sequences that leave the pen as all of those in `text` do."""
    if "\x1b" not in text:
        return ""
    since_reset = max(text.rfind("\x1b[m"), 0)
    since_reset = max(text.rfind("\x1b[0m", since_reset), since_reset)
    # Each sequence assigns fixed values, so only its last occurrence matters.
    latest_first = dict.fromkeys(reversed(_WHOLE_SGR.findall(text, since_reset)))
    return "".join(reversed(latest_first))
