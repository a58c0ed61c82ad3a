"""Finding which of a batch of lines match which watch, at a cost that a flood can bear.

The pattern set rules out most text at once, and only the watches that it names are tried one by
one. If they match a lot, it is asked about each line instead. Counting the matches that get no
event is the slow part. Past some thousands in a row, they are counted in a sample. A watch that is
within its rate limit never misses a line, nor does an alert miss its first.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from jupyter_pty.history.blocks import count_lines
from jupyter_pty.host.events.overwritten import by_line
from jupyter_pty.host.events.patterns import Line, PatternSet, patterns_of, pieces
from jupyter_pty.host.events.records import State, WatchRecord
from jupyter_pty.host.events.reports import Reports
from jupyter_pty.term.metrics.frames import Frames

_FEWEST_SAMPLES, _SAMPLES, _BYTES_A_SAMPLE = 8, 64, 2**16
_COUNTED_LINES = 12_000
_TRICKLE = 100
"""Lines a second that can be counted for ever."""
_RECOVERY = 3.0
"""Seconds of calm after which they are counted one by one again."""
_BYTES_THAT_COST_A_LINE = 4000


class WatchMatcher:
    def __init__(self, state: State, reports: Reports) -> None:
        self._state, self._reports = state, reports
        self._counted, self._last_drop = 0.0, 0.0
        self._watches: list[WatchRecord] = []
        self._built: PatternSet | None = None

    def use(self, watches: list[WatchRecord]) -> None:
        self._watches, self._built = watches, None

    @property
    def is_flooded(self) -> bool:
        if time.monotonic() > self._last_drop + _RECOVERY:
            self._counted = 0
        return self._counted > _COUNTED_LINES

    @property
    def _patterns(self) -> PatternSet:
        self._built = self._built or patterns_of(self._watches)
        return self._built

    def scan(self, text: bytes, first: int, echoed: set[int], *, final: bool) -> None:
        """Report the matches in whole lines, of which the first has that number."""
        for start, piece in pieces(text, first):
            if final and self.is_flooded:
                self._scan_flood(text[start:], piece.first, echoed, range(len(self._watches)))
                return
            hits = sorted(self._patterns.matching(piece.text))
            piece.prepare(self._patterns, len(hits))
            for done, index in enumerate(hits):
                if final and self.is_flooded:
                    self._scan_flood(piece.text, piece.first, echoed, hits[done:])
                    break
                watch, dropped = self._watches[index], 0
                for line, found in self._new(watch, piece.matches(watch, index), echoed):
                    if not final:
                        self._state["fired"].setdefault(watch.id, []).append(line)
                    if dropped or not self._reports.match(watch, line, found):
                        dropped += 1
                if dropped:
                    self._reports.drop(watch, dropped, estimated=False)
                    self._spend(dropped + len(piece.text) / _BYTES_THAT_COST_A_LINE)

    def may_fire_on(self, text: bytes) -> bool:
        is_free = any(map(self._reports.wants_line, self._watches))
        return is_free and bool(self._patterns.matching(text))

    def scan_frames(self, frames: Frames, is_echo: Callable[[int, bytes], bool]) -> None:
        """Report each line once that matched in a frame which has been drawn over."""
        hits = self._patterns.matching(frames.text) if frames.replaced.any() else []
        lines = by_line(frames) if hits else {}
        for watch in (self._watches[index] for index in sorted(hits)):
            since, fired = self._state["since"][watch.id], self._state["fired"]
            for line, text in lines.items():
                if not self._reports.wants_line(watch):
                    break  # Past its rate limit, only the lines that stay are counted.
                if line <= since or line in fired.get(watch.id, ()):
                    continue
                for start, end in watch.compiled.matching_lines(text, 0, len(text)):
                    if is_echo(line, text[start:end]):
                        continue
                    fired.setdefault(watch.id, []).append(line)
                    if not self._reports.match(watch, line, text[start:end].rstrip()):
                        self._reports.drop(watch, 1, estimated=False)
                    break

    def _spend(self, lines: float) -> None:
        now = time.monotonic()
        self._counted = max(0, self._counted - (now - self._last_drop) * _TRICKLE) + lines
        self._last_drop = now

    def _scan_flood(self, text: bytes, first: int, echoed: set[int], among: Sequence[int]) -> None:
        reports, reported = self._reports, Counter[str]()
        watches = {index: self._watches[index] for index in among}
        free = [each for each in watches.values() if reports.wants_line(each)]
        patterns = None
        for _, piece in pieces(text, first):
            if not free:
                break
            patterns, limited = patterns or patterns_of(free), set()
            for index in sorted(patterns.matching(piece.text)):
                matches = piece.matches(free[index], index)
                for line, found in self._new(free[index], matches, echoed):
                    if not reports.match(free[index], line, found):
                        limited.add(index)
                        break
                    reported[free[index].id] += 1
            if limited:
                free, patterns = [w for index, w in enumerate(free) if index not in limited], None
        if len(free) == len(watches):
            return
        lines, unlimited = count_lines(text), {each.id for each in free}
        if lines > _TRICKLE:
            self._last_drop = time.monotonic()
        estimates = self._estimate(text, lines)
        for index, watch in watches.items():
            if watch.id not in unlimited:
                fired = self._state["fired"].get(watch.id, ())
                known = reported[watch.id] + sum(first <= n < first + lines for n in fired)
                reports.drop(watch, max(0, estimates[index] - known), estimated=lines > _SAMPLES)

    def _estimate(self, text: bytes, lines: int) -> Counter[int]:
        """About how many lines each watch matches."""
        if lines <= _SAMPLES:
            sample = text.split(b"\n")[:-1]
        else:
            count = min(_SAMPLES, _FEWEST_SAMPLES + len(text) // _BYTES_A_SAMPLE)
            places = (random.randrange(len(text)) for _ in range(count))
            sample = [text[text.rfind(b"\n", 0, at) + 1 : text.index(b"\n", at)] for at in places]
        hits = Counter[int]()
        for line, times in Counter(sample).items():
            hits.update(self._patterns.matching(line) * times)
        return Counter({index: count * lines // len(sample) for index, count in hits.items()})

    def _new(self, watch: WatchRecord, lines: Iterator[Line], echoed: set[int]) -> Iterator[Line]:
        since, fired = self._state["since"][watch.id], self._state["fired"].get(watch.id, ())
        for number, line in lines:
            if number > since and number not in fired and number not in echoed:
                yield number, line
