"""Which lines of a text match which of many patterns, in as few passes over it as can be."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import re2

from jupyter_pty.history.blocks import count_lines
from jupyter_pty.history.patterns import expression
from jupyter_pty.host.events.records import WatchRecord

Line = tuple[int, bytes]
"""Its number, and its text with no newline."""

_MEMORY = 16 * 2**20
_PIECE_BYTES = 2**15
_SAMPLES = 16
# As the bytes that one watch scans in the same time.
_COST_OF_A_LINE_IN_THE_SET = 1400
_COST_OF_A_HIT = 6000
_MOST_HITS = 100_000
"""Of so many, most will be counted in a sample, and a scan stops in time for that."""


class PatternSet:
    def __init__(self, queries: Sequence[tuple[str, bool, bool]]) -> None:
        self._sets = list(_build([expression(*each) for each in queries], 0))

    def matching(self, text: bytes) -> list[int]:
        """The indexes of the patterns that match a line of it. A few may prove not to."""
        found: list[int] = []
        text = text.removesuffix(b"\n")  # What follows the last line is no empty line.
        for first, count, compiled in self._sets:
            # A set that runs out of memory just says no, so its last pattern matches everything.
            hits = compiled and compiled.Match(text)
            if not hits:
                found += range(first, first + count)
            elif len(hits) > 1:
                hits.remove(count)
                found += [first + each for each in hits] if first else hits
        return found

    def lines_by_pattern(self, lines: list[bytes], most: int) -> dict[int, list[int]] | None:
        """For each pattern, the indexes of the lines that it matches.

        None if that is in doubt, or if there are over `most` in all.
        """
        found: dict[int, list[int]] = defaultdict(list)
        for first, count, compiled in self._sets:
            for place, line in enumerate(lines):
                hits = compiled and compiled.Match(line)
                if not hits or (most := most - len(hits) + 1) < 0:
                    return None
                for each in hits:
                    if each != count:
                        found[first + each].append(place)
        return found


class Piece:
    def __init__(self, text: bytes, first: int) -> None:
        self.text, self.first, self.count = text, first, count_lines(text)
        self._lines: list[bytes] = []
        self._places: dict[int, list[int]] | None = None

    def prepare(self, patterns: PatternSet, watches: int) -> None:
        """Ask the set about each line, if that is quicker than a scan by so many watches."""
        if not watches or self.count <= _SAMPLES:
            return
        sample = self.text.split(b"\n", _SAMPLES)[:-1]
        hits = sum(len(patterns.matching(line)) for line in sample) * self.count // _SAMPLES
        if hits > _MOST_HITS:
            return
        if (
            watches * len(self.text) + hits * _COST_OF_A_HIT
            > self.count * _COST_OF_A_LINE_IN_THE_SET
        ):
            self._lines = self.text.removesuffix(b"\n").split(b"\n")
            self._places = patterns.lines_by_pattern(self._lines, _MOST_HITS)

    def matches(self, watch: WatchRecord, index: int) -> Iterator[Line]:
        """`index` is the watch's in the pattern set, if the piece was prepared with one."""
        if self._places is None:
            return self._scan(watch)
        return ((self.first + at, self._lines[at]) for at in self._places.get(index, ()))

    def _scan(self, watch: WatchRecord) -> Iterator[Line]:
        text, number, counted_to = self.text, self.first, 0
        for start, end in watch.compiled.matching_lines(text, 0, len(text)):
            number, counted_to = number + text.count(b"\n", counted_to, start), start
            yield number, text[start:end]


def pieces(text: bytes, number: int) -> Iterator[tuple[int, Piece]]:
    """Each with its offset. `number` is that of the first line."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + _PIECE_BYTES) + 1 or len(text)
        piece = Piece(text[start:end], number)
        yield start, piece
        start, number = end, number + piece.count


def patterns_of(watches: list[WatchRecord]) -> PatternSet:
    """Most terminals have the same watches, and so share one automaton."""
    return _shared(tuple(each.query for each in watches))


_shared = lru_cache(8)(PatternSet)


def _build(expressions: list[bytes], first: int) -> Iterator[tuple[int, int, Any]]:
    """One set, or as many as it takes for each to fit in its memory."""
    options = re2.Options()
    options.log_errors, options.max_mem = False, _MEMORY
    options.never_nl = options.never_capture = True
    compiled = re2.Set.SearchSet(options)
    try:
        for each in (*expressions, rb"\A"):
            compiled.Add(each)
        compiled.Compile()
    except re2.error:
        if half := len(expressions) // 2:
            yield from _build(expressions[:half], first)
            yield from _build(expressions[half:], first + half)
            return
        compiled = None
    yield first, len(expressions), compiled
