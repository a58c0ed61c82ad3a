"""Hiding secrets in a text that is on its way to someone other than the machine's owner.

`Hider.find` is the one place that decides what is hidden. Hiding keeps every line feed and escape
sequence, so line numbers and colours stay right. Text is hidden before it is cut: a part of a
longer text is given with `CONTEXT` bytes on either side.
"""

import dataclasses
import itertools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from jupyter_pty.secrets import shapes
from jupyter_pty.secrets.shapes import CUT, Span
from jupyter_pty.secrets.values import Digests, Needle, find_needles
from jupyter_pty.secrets.views import UNSEEN, View, as_bytes, as_text

__all__ = ["CONTEXT", "CUT", "Edit", "Hider", "edited"]

CONTEXT = 2**13
"""Bytes. An RSA key of 8,192 bits fits."""

_SHORTEST = 8
_NARROWEST_WRAP = 20
_LAYOUT = re.compile(UNSEEN.pattern + rb"|\n")
# A caller sends these back to us, or compares them.
_IDENTIFIERS = {
    *("id", "name", "terminal", "workspace", "sandbox", "next_page"),
    *("state", "reason", "operation"),
}


class Edit(NamedTuple):
    start: int
    stop: int
    replacement: bytes
    """The marker, once on each of a secret's lines, and otherwise nothing."""


class Hider:
    def __init__(self, needles: Collection[Needle] = (), digests: Digests | None = None) -> None:
        self._needles, self._digests = needles, digests or Digests()
        self.met: set[bytes] | None = None
        """Given a set, it gathers each secret that is found, to count them."""

    def find(self, data: bytes, *, is_screen: bool = False) -> list[Span]:
        """The secrets in plain text or raw output, in order and apart."""
        raw = View(data)
        visible = raw.visible()
        unwrapped = visible.unwrapped()
        # What is not visible counts too: a title, a link.
        named = [
            view.in_source(span)
            for view in ([unwrapped] if visible is raw else [unwrapped, raw])
            for span in (*find_needles(self._needles, view.text), *self._digests.find(view.text))
        ]
        views = {raw, raw.unquoted(), visible}
        if is_screen:
            views.add(visible.with_full_rows_joined())
        shaped = [view.in_source(span) for view in views for span in shapes.find(view.text)]
        if unwrapped is not visible:
            shaped += map(visible.in_source, _wrapped_tokens(visible.text, unwrapped))
        spans = _merged(named, sorted(shaped))
        if self.met is not None:
            self.met.update(View(data[a:b]).visible().unwrapped().text for a, b, _ in spans)
        return spans

    def edits(
        self, before: bytes, pieces: Sequence[bytes], after: bytes, *, is_screen: bool = False
    ) -> list[list[Edit]]:
        """For each of some pieces that follow one another, by its own offsets."""
        whole = b"".join([before, *pieces, after])
        borders = [*itertools.accumulate(map(len, pieces), initial=len(before))]
        edits: list[list[Edit]] = [[] for _ in pieces]
        for span in self.find(whole, is_screen=is_screen):
            for line in _lines_of(whole, span):
                marker = as_bytes(f"[hidden: {span.label}]")
                for run in line:
                    for index, start, stop in _within_pieces(run, borders):
                        edits[index].append(Edit(start, stop, marker))
                        marker = b""
        return edits

    def part(self, before: bytes, data: bytes, after: bytes) -> bytes:
        return edited(data, self.edits(before, [data], after)[0])

    def text(self, text: str) -> str:
        return as_text(self.part(b"", as_bytes(text), b"")) if len(text) >= _SHORTEST else text

    def screen(self, text: str) -> str:
        """Its first row may go on from one that has scrolled away, and its last be half printed."""
        rows = text.rstrip()
        (edits,) = self.edits(CUT, [as_bytes(rows)], CUT, is_screen=True)
        return as_text(edited(as_bytes(text), edits))

    def decided(self, before: bytes, data: bytes) -> int:
        """How much of the latest output can be shown before more of it has come."""
        whole = before + data
        spans = self.find(whole + CUT)
        if not spans or (spans[-1].stop < len(whole) and spans[-1] in self.find(whole)):
            return len(data)
        return max(0, spans[-1].start - len(before))

    def within(self, value: Any, field: str = "") -> Any:
        """A copy of a result or a message, with every text in it hidden."""
        if isinstance(value, str) and field not in _IDENTIFIERS:
            return self.screen(value) if field == "screen" else self.text(value)
        if isinstance(value, list | tuple):
            return [self.within(each) for each in value]
        if isinstance(value, dict):
            return {name: self.within(each, name) for name, each in value.items()}
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return dataclasses.replace(value, **self.within(vars(value)))
        return value


def edited(data: bytes, edits: Iterable[Edit]) -> bytes:
    parts, done = list[bytes](), 0
    for start, stop, replacement in edits:
        parts += data[done:start], replacement
        done = stop
    return b"".join(parts) + data[done:]


def _lines_of(data: bytes, span: Span) -> list[list[range]]:
    """For each line of a secret, its runs of text between escape sequences."""
    lines: list[list[range]] = [[]]
    start = span.start
    for gap in _LAYOUT.finditer(data, span.start, span.stop):
        lines[-1].append(range(start, gap.start()))
        if gap[0] == b"\n":
            lines.append([])
        start = gap.end()
    lines[-1].append(range(start, span.stop))
    return lines


def _within_pieces(run: range, borders: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each piece that holds some of a run, and where."""
    first = max(0, bisect_right(borders, run.start) - 1)
    for index in range(first, min(bisect_left(borders, run.stop), len(borders) - 1)):
        low, high = borders[index : index + 2]
        if (start := max(run.start, low)) < (stop := min(run.stop, high)):
            yield index, start - low, stop - low


def _wrapped_tokens(text: bytes, unwrapped: View) -> Iterator[Span]:
    """Those that a program broke across lines, which then are long and all of one width."""
    for found in shapes.find_tokens(unwrapped.text):
        start, stop, label = unwrapped.step_back(found)
        first, *others = text[start:stop].split(b"\n")
        width = start + len(first) - (text.rfind(b"\n", 0, start) + 1)
        if others and width >= _NARROWEST_WRAP and not any(shapes.find_tokens(first)):
            full = len(list(itertools.takewhile(width.__eq__, map(len, others))))
            piece = b"\n".join([first, *others[: full + 1]])
            if any(shapes.find_tokens(View(piece + text[stop : stop + 3]).unwrapped().text)):
                yield Span(start, start + len(piece), label)


def _merged(named: list[Span], shaped: list[Span]) -> list[Span]:
    """Where they overlap, a variable's name says more than a shape's."""
    names = {span.label for span in named}
    merged: list[Span] = []
    for span in sorted(named + shaped, key=lambda span: span.start):
        if merged and span.start < (last := merged[-1]).stop:
            label = span.label if span.label in names and last.label not in names else last.label
            merged[-1] = Span(last.start, max(last.stop, span.stop), label)
        else:
            merged.append(span)
    return merged
