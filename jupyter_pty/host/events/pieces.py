"""A batch of lines in pieces, and the lines of a piece that match a watch."""

from collections.abc import Iterator

from jupyter_pty.history.blocks import count_lines
from jupyter_pty.host.events.pattern_set import PatternSet
from jupyter_pty.host.events.records import WatchRecord

Line = tuple[int, bytes]
"""Its number, and its text with no newline."""

_PIECE_BYTES = 2**15
_SAMPLES = 16
# As the bytes that one watch scans in the same time.
_COST_OF_A_LINE_IN_THE_SET = 1400
_COST_OF_A_HIT = 6000
_MOST_HITS = 100_000
"""Of so many, most will be counted in a sample, and a scan stops in time for that."""


class Piece:
    def __init__(self, text: bytes, first: int) -> None:
        self.text, self.first, self.count = text, first, count_lines(text)
        self._lines: list[bytes] = []
        self._places: dict[int, list[int]] | None = None

    def prepare(self, patterns: PatternSet, watches: int) -> None:
        """PatternSet each line, if that is quicker than a scan for each of so many watches."""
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
