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

_SCAN_SECONDS = 2.0
_MOST_ERRORS = 10
_SHAPE_BYTES = 500
_DIGITS = b"0123456789"
_LEAST_ROOM = 100
# Not `0 errors`, `-Werror`, `error.c` or `test_error PASSED`.
_SURE = "|".join(
    [
        r"\b(ERROR|FATAL|FAIL|FAILED|FAILURE|CRITICAL|PANIC|ERR!)([^\w.]|\.\s|\.?$)",
        r"(^\s*|: |- |\[)(?i:error|fatal|fatal error|panic)(\[\w+\]| [A-Z]*\d+)?(\]|: |:$)",
        r"^\s*([\w.]*(Error|Exception)(: |$)|Exception in |Traceback |E {3}\S|E: |not ok )",
        r'(?i:level"?[=:] ?"?(error|fatal))|: \*\*\* |\b(npm error|CMake Error) |\d  +error  ',
        r"Segmentation fault|undefined reference|panicked at|[Oo]ut of memory|No space left",
    ]
)
_LIKELY = "|".join(
    [
        r"^\s*((Error|Failed|Killed)\b|[✗✖×●] )|\w(Error|Exception): ",
        r"[A-Za-z] failed\b|\b[1-9]\d* (failed|errors?)\b|\bfailed to ",
        r"command not found|No such file or directory|Permission denied|Connection refused",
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
    ends = await ends_with_errors(lines, first, last, room, most // 4)
    return replace(ends, text=fold(ends.text))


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
    errors = await _errors(lines, *omitted, room_for_errors) if room >= _LEAST_ROOM else ""
    head, tail = ends.text[: ends.tail_at], ends.text[ends.tail_at :]
    return replace(ends, text=head + errors + tail)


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
    is_sure: bool
    count: int = 0


@cache
def _patterns() -> tuple[Pattern, Pattern]:
    return Pattern(f"{_SURE}|{_LIKELY}", regex=True), Pattern(_SURE, regex=True)


async def _errors(lines: Lines, first: int, last: int, room: int) -> str:
    """The first line of each kind, since a flood of one kind must not hide another."""
    kinds: dict[bytes, _Kind] = {}
    deadline = time.monotonic() + _SCAN_SECONDS
    while first <= last and time.monotonic() < deadline:
        text = await lines.exact.forward(first, last, _BATCH_CHARS)
        await asyncio.to_thread(_tally, kinds, text.encode(), first)
        first += max(1, count_lines(text))
    rows: dict[int, str] = {}
    unshown = sum(kind.count for kind in kinds.values())
    for kind in sorted(kinds.values(), key=lambda kind: not kind.is_sure)[:_MOST_ERRORS]:
        shown = await lines.forward(kind.line, kind.line, 1)
        if found := _patterns()[0].first_line(shown.encode()):  # Or it was within a secret.
            alike = f", first of {kind.count} alike" * (kind.count > 1)
            row = f"[omitted line {kind.line}{alike}] {found[1].strip()}\n"
            if (room := room - len(row.encode(errors="replace"))) < 0:
                break
            rows[kind.line] = row
        unshown -= kind.count
    told = [rows[line] for line in sorted(rows)]
    if unshown:
        told.append(f"[… {unshown} more of the omitted lines look like errors …]\n")
    if first <= last:
        told.append(f"[… lines {first} to {last} were not searched for errors …]\n")
    return "".join(told)


def _tally(kinds: dict[bytes, _Kind], data: bytes, line: int) -> None:
    (likely, sure), counted = _patterns(), 0
    for start, end in likely.matching_lines(data, 0, len(data)):
        line, counted = line + data.count(b"\n", counted, start), start
        shape = data[start : min(end, start + _SHAPE_BYTES)].translate(None, _DIGITS)
        if shape not in kinds:
            kinds[shape] = _Kind(line, any(sure.matching_lines(data, start, end)))
        kinds[shape].count += 1
