"""A range of output for an agent, which pays for every line that it is shown.

Whatever is folded or left out is counted in its place, and can still be read in pages.
"""

import asyncio
import re
import time
from dataclasses import dataclass, replace
from functools import cache

from jupyter_pty.history import Pattern
from jupyter_pty.host.output.lines import Excerpt, Lines, count_lines

MOST_LINES = 1800
"""opencode cuts a reply at 2,000."""

_BATCH_CHARS = 2**18
_LEAST_SAVING = 60
_LEAST_ENDS = 1500
_HEAD_SHARE = 0.2
_REPEATS = re.compile(r"^((?:.*\n){1,4}?)\1{3,}+", re.MULTILINE)

_SCAN_SECONDS = 3.0
_MOST_ERRORS = 10
_SHAPE_BYTES = 500
_DIGITS = b"0123456789"
# Not `0 errors`, `-Werror`, `error.c` or `test_error PASSED`, which would crowd out the real one.
_ERROR = "|".join(
    [
        r"\b(ERROR|FATAL|FAIL|FAILED|FAILURE|CRITICAL|PANIC|ERR!)([^\w.]|\.\s|\.?$)",
        r"(^|[\s\[:])(?i:error|fatal|panic)(\[\w+\]| [A-Z]*\d+)?[:\]]",
        r"\w(Error|Exception)(:|$)",
        r"^(Traceback |E {3}\S|not ok )|\*\*\* |^\s*(Error|Failed|Killed)\b",
        r"[A-Za-z] failed\b|\b[1-9]\d* (failed|errors?)\b|\bfailed to ",
        r'(?i:level"?[=:] ?"?(error|fatal))',
        r"Segmentation fault|undefined reference|panicked at|command not found|[Oo]ut of memory",
        r"No such file or directory|No space left|Permission denied",
    ]
)


async def digest(lines: Lines, first: int, last: int, most: int) -> Excerpt:
    """In `most` bytes: all with its repeats folded, or else its ends and the errors between."""
    text = await lines.forward(first, last, most)
    if count_lines(text) <= last - first:
        text = await lines.forward(first, last, _BATCH_CHARS)
    is_whole, text = count_lines(text) > last - first, fold(text)
    if is_whole and _share(text, most) <= 1:
        return Excerpt(text)
    room = most * 3 // 4
    if not is_whole or len(text) > 3 * most:  # Most of it is lost either way, as of a log.
        room = min(room, max(most // 6, _LEAST_ENDS))
    return await ends_with_errors(lines, first, last, room, most // 4)


async def ends_with_errors(
    lines: Lines, first: int, last: int, room: int, room_for_errors: int
) -> Excerpt:
    chars = room
    while True:
        ends = await lines.ends(first, last, last, first, chars, _HEAD_SHARE)
        if (share := _share(ends.text, room)) <= 1:
            break
        chars = int(0.95 * chars / share)
    if ends.omitted_since is None:
        return ends
    omitted = ends.omitted_since + 1, ends.omitted_since + ends.omitted_lines
    errors = await _errors(lines, *omitted, room_for_errors)
    head, tail = ends.text[: ends.tail_at], ends.text[ends.tail_at :]
    return replace(ends, text=fold(head) + errors + fold(tail))


def fold(text: str) -> str:
    """Only exact repeats: lines that differ in a number may be the very result."""

    def once(repeats: re.Match[str]) -> str:
        block, count = repeats[1], repeats[1].count("\n")
        if len(repeats[0]) - len(block) < _LEAST_SAVING:
            return repeats[0]
        which = "that line" if count == 1 else f"those {count} lines"
        return f"{block}[… {which} {len(repeats[0]) // len(block)} times in all …]\n"

    return _REPEATS.sub(once, text)


def _share(text: str, most: int) -> float:
    return max(len(text.encode(errors="replace")) / max(most, 1), count_lines(text) / MOST_LINES)


@dataclass
class _Kind:
    """Error lines that differ only in their digits."""

    line: int
    count: int = 0


@cache
def _error_pattern() -> Pattern:
    return Pattern(_ERROR, regex=True)


async def _errors(lines: Lines, first: int, last: int, room: int) -> str:
    """The first line of each kind, since a flood of one kind must not hide another."""
    kinds: dict[bytes, _Kind] = {}
    deadline = time.monotonic() + _SCAN_SECONDS
    while first <= last and time.monotonic() < deadline:
        text = await lines.exact.forward(first, last, _BATCH_CHARS)
        await asyncio.to_thread(_tally, kinds, text.encode(), first)
        first += max(1, count_lines(text))
    rows: list[str] = []
    unshown = 0
    for kind in kinds.values():
        if len(rows) == _MOST_ERRORS or unshown:
            unshown += kind.count
            continue
        shown = await lines.forward(kind.line, kind.line, 1)
        if (found := _error_pattern().first_line(shown.encode())) is None:
            continue  # It was within a secret.
        alike = f", first of {kind.count} alike" * (kind.count > 1)
        row = f"[omitted line {kind.line}{alike}] {found[1].strip()}\n"
        room -= len(row.encode(errors="replace"))
        if room < 0:
            unshown += kind.count
        else:
            rows.append(row)
    if unshown:
        rows.append(f"[… {unshown} more of the omitted lines look like errors …]\n")
    if first <= last:
        rows.append(f"[… lines {first} to {last} were not searched for errors …]\n")
    return "".join(rows)


def _tally(kinds: dict[bytes, _Kind], data: bytes, line: int) -> None:
    counted = 0
    for start, end in _error_pattern().matching_lines(data, 0, len(data)):
        line, counted = line + data.count(b"\n", counted, start), start
        shape = data[start : min(end, start + _SHAPE_BYTES)].translate(None, _DIGITS)
        kinds.setdefault(shape, _Kind(line)).count += 1
