"""How far a program says it has got. A number that may mean something else counts for nothing."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

_LONGEST_LINE = 1000
_PERCENT = r"(?<![\w.,+-])(?P<percent>\d{1,3}(?:\.\d+)?) ?%"
_COUNT = r"(?P<done>\d[\d,]{0,15})(?: ?/ ?| of )(?P<total>\d[\d,]{0,15}+)(?![/\w]|\.\d)"
_RULE = r"[━╸╺]{5,}+\s+"
_DOING = r"progress|(?:down|up)?loading|processing|building|compiling|training|copying|extracting"
_MEASURE = (
    r"(?:acc(?:uracy)?|correct|score|errors?|fail(?:ed|ures)|coverage|best|cpu|mem(?:ory)?|disk)"
)
"""What follows one of these is a result or a gauge."""

_BARS = (
    rf"%\|[^|]*\| *{_COUNT}",  # tqdm
    rf"{_PERCENT}\|[^|]*\|",
    rf"{_RULE}{_PERCENT}",  # rich
    rf"{_RULE}(?P<done>\d+(?:\.\d+)?)/(?P<total>\d+(?:\.\d+)?)(?![/\d])",  # pip, Lightning
    rf"^\s*{_COUNT} (?:━{{5}}|\[[=>.]{{5,}}\])",  # Keras
    rf"[\[|][#=>█][-#=>█░. ]{{4,}}+[\]|] +{_PERCENT}",
    rf"{_PERCENT} ?\[[#=>█][-#=>█░. ]{{4,}}+\]",  # wget
)
_STATEMENTS = (
    rf"\[ *{_PERCENT}\]$",  # pytest
    rf"^\[ *{_PERCENT}\] ",  # CMake
    rf"\b(?:step|iter|iteration|batch)[:= ] *\[? *{_COUNT}",
    rf"\b(?:{_DOING})(?: (?!{_MEASURE}\b)\w+)?[:. ]+\[? *(?:{_COUNT})",
    rf"\b(?:{_DOING})[:=. …]+\[? *{_PERCENT}(?! {_MEASURE}\b)",
    rf"{_PERCENT} (?:done|completed?|finished)\b",
    rf"{_COUNT} (?:done|completed?|finished)\b",
    rf"^[\w :]+: +{_PERCENT} \(\d+/\d+\)",  # git
)
_BARE = (rf"^\[ *{_COUNT}\] ", rf"^\s*{_PERCENT}$")
"""ninja's count may be a date, and a percentage a result, until they are seen to move."""
_EPOCH = re.compile(rf"\b(?<!best )epoch[:= ] *\[? *{_COUNT}", re.IGNORECASE)
_GAUGE = re.compile(rf"\s*(?:{_MEASURE}|/dev/\S+):? +(?:\[|{_PERCENT})", re.IGNORECASE)
# Of two clocks in a rich bar, either may be the time that has passed.
_TIME_LEFT = re.compile(
    rf"(?:\d<|\b(?:eta|ETA):? |(?<!%) • |{_RULE}[\d.]+% (?:• )?)((?:\d+:)?\d+:\d\d)"
    r"(?![:\d]| (?:[• ]*\d+:|[AaPp][Mm]\b|UTC))"
    r"|(?:━ |ETA: )(\d+)s |━ ((?:\d+:)?\d+:\d\d) "
)
_REPORT = re.compile(rb"\x1b\]9;4;(\d)(?:;(\d{0,3}))?(?:\x07|\x1b\\)")


class Progress(NamedTuple):
    fraction: float
    eta: float | None = None
    """Seconds, if the program gives them."""


def reported_in(output: bytes) -> Progress | None:
    """What the last OSC 9;4 in raw output says."""
    state, percent = (_REPORT.findall(output) or [(b"0", b"")])[-1]
    return Progress(min(int(percent), 100) / 100) if state in b"124" and percent else None


def progress_of(lines: Sequence[str], output: bytes = b"") -> Progress | None:
    """From a program's last lines as they stand, and the raw output that drew them."""
    lines = [line[:_LONGEST_LINE].rstrip() for line in lines if line.strip()]
    lines = [line for line in lines if not _GAUGE.match(line)]
    is_redrawn = output.count(b"\r") > output.count(b"\r\n")
    statements = _STATEMENTS + _BARE * (is_redrawn or _counts_up(lines))
    for at in reversed(range(len(lines))):
        if bar := _read(_BARS, lines[at]):
            at, found = _outermost(lines, at, bar)
        elif not (found := _read(statements, lines[at])) and not _EPOCH.search(lines[at]):
            continue
        found = _over_all_epochs(lines[: at + 1], found)
        # One stage is over, and nothing tells how long the next will be.
        return None if found and found.fraction == 1 and at < len(lines) - 1 else found
    return None


def _counts_up(lines: list[str]) -> bool:
    """Whether the last bare numbers rise in even steps."""
    seen = [each.fraction for line in lines if (each := _read(_BARE, line))][-3:]
    return len(seen) == 3 and seen[0] < seen[1] and math.isclose(seen[0] + seen[2], 2 * seen[1])


def _read(patterns: Sequence[str], line: str) -> Progress | None:
    for pattern in map(_compiled, patterns):
        if match := pattern.search(line):
            done, total = (
                (float(match["percent"]), 100) if "percent" in pattern.groupindex else _count(match)
            )
            if total and done <= total:
                return Progress(done / total, _time_left(line) if done < total else None)
    return None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _count(match: re.Match[str]) -> tuple[float, float]:
    return float(match["done"].replace(",", "")), float(match["total"].replace(",", ""))


def _time_left(line: str) -> float | None:
    if match := _TIME_LEFT.search(line):
        parts = match[match.lastindex or 0].split(":")
        return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
    return None


def _outermost(lines: list[str], at: int, bar: Progress) -> tuple[int, Progress | None]:
    """tqdm draws an inner loop's bar below the outer one's. Other stacked bars are separate tasks.

    A log has a line for each state of one bar, and so the same total on each.
    """
    stack = {at: bar}
    while at and (above := _read(_BARS, lines[at - 1])):
        at -= 1
        stack[at] = above
    unfinished = [place for place, each in stack.items() if each.fraction < 1] or [max(stack)]
    tasks = {_task(lines[place]): place for place in sorted(unfinished)}
    top = min(tasks.values())
    is_sure = len(tasks) == 1 or "%|" in lines[top] or _EPOCH.search(lines[top])
    return top, stack[top] if is_sure else None


def _task(line: str) -> tuple[str, str]:
    """A bar's title and total."""
    count = re.search(_COUNT, line)
    return re.split(r"[\d\[|━╸╺]", line, maxsplit=1)[0].strip(), count["total"] if count else ""


def _over_all_epochs(lines: list[str], within: Progress | None) -> Progress | None:
    """`within` is that of the last line, which an epoch's number is on or above."""
    line = next((each for each in reversed(lines) if _EPOCH.search(each)), "")
    match = _EPOCH.search(line)
    if match is None:
        return within
    epoch, epochs = _count(match)
    if "━" in line:  # Lightning counts both from 0.
        epoch, epochs = epoch + 1, epochs + 1
    if not epochs or epoch > epochs:
        return None
    if within is None:
        # With results beside it an epoch is over, and alone it has just begun.
        is_over = bool(re.search(r"\d", line[match.end() :]))
        return Progress((epoch if is_over else max(epoch - 1, 0)) / epochs)
    epoch, (fraction, eta) = max(epoch, 1), within
    if epoch < epochs:
        eta = eta * (1 + (epochs - epoch) / (1 - fraction)) if eta else None
    return Progress((epoch - 1 + fraction) / epochs, eta)
