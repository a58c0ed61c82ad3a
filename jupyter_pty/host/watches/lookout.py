"""One terminal's watches at work.

Final lines are gathered and matched in bulk, as often as the recorder stores its tail. The lines
that may still change are matched then too, and `fired` keeps each from counting twice. A line that
is unfinished, or that appears at a prompt, waits a moment: the rest of it, or the news that it is
a command, may be in the next read.
"""

import asyncio
from collections import Counter
from collections.abc import Callable

from jupyter_pty.host.terminal import HostedTerminal
from jupyter_pty.host.watches.allowance import Allowance
from jupyter_pty.host.watches.echoes import Echoes
from jupyter_pty.host.watches.records import WatchRecord, state_of
from jupyter_pty.host.watches.reports import Reports
from jupyter_pty.host.watches.sieve import Sieve, sieve_for

_PATIENCE = 1.0
_PIECE_BYTES = 2**15
_SAMPLES = 12
# Counting matches one by one would slow a flood of them, so past this it is done by sampling.
_EXACT_LINES, _EXACT_LINES_A_SECOND = 110_000, 10_000
_BYTES_THAT_COST_A_LINE = 2000


class Lookout:
    def __init__(self, terminal: HostedTerminal, shared: Callable[[], list[WatchRecord]]) -> None:
        self._terminal, self._recorder, self._shared = terminal, terminal.recorder, shared
        self._state = state = state_of(terminal.record)
        self.own = [WatchRecord(**each) for each in state["own"]]
        """Replaced at each change, never changed in place."""
        self._echoes, self._reports = Echoes(terminal), Reports(terminal)
        self._exactness = Allowance(_EXACT_LINES, _EXACT_LINES_A_SECOND)
        self._watches: list[WatchRecord] = []
        self._sieve: Sieve | None = None
        self._chosen_for: object = None
        self._gathered: list[bytes] = []
        self._final = self._recorder.transcript.final
        self._ripe = 0
        """The last line that has waited long enough."""
        self._timer: asyncio.TimerHandle | None = None
        self._unripe = False
        state["scanned"] = max(state["scanned"], self._final)
        if not terminal.commands.current:  # The last host knew which of these were echo.
            self._echoes.cover(self._final + 1, self._recorder.transcript.cursor_line - 1)
        if state["captures"] or any(each["unreported"] for each in state["tallies"].values()):
            self._look_later()

    def typed(self, data: bytes) -> None:
        self._echoes.typed(data)

    def wrote(self, line: int) -> None:
        self._echoes.wrote(line)

    def finalized(self, lines: bytes) -> None:
        self._gathered.append(lines)

    def sealed(self) -> None:
        commands = self._terminal.commands
        if commands.current and not commands.begun and self._echoes.at_prompt:
            self._echoes.command_begins(commands.current.command)
        self.look()
        self._reports.conclude(self._watches, self._final, at_end=True)

    def look(self) -> None:
        self.choose_watches()
        transcript, state = self._recorder.transcript, self._state
        text, first = b"".join(self._gathered), self._final + 1
        self._gathered, self._final = [], transcript.final
        if text:
            self._match(text, first, final=True)
        if state["fired"]:
            live = {key: [n for n in ns if n > self._final] for key, ns in state["fired"].items()}
            state["fired"] = {key: numbers for key, numbers in live.items() if numbers}
        state["scanned"] = whole = transcript.cursor_line - 1
        if not self._watches:
            return
        lines = transcript.tail().encode().splitlines()
        ready = max(0, self._ripe - self._final)
        ready = ready if self._echoes.at_prompt else max(ready, whole - self._final)
        if lines[:ready]:
            self._match(b"\n".join(lines[:ready]) + b"\n", self._final + 1, final=False)
        self._unripe = len(lines) > ready
        if self._reports.conclude(self._watches, whole, at_end=False) or self._unripe:
            self._look_later()

    def choose_watches(self) -> None:
        record, state, shared = self._terminal.record, self._state, self._shared()
        situation = shared, self.own, record.workspace, record.agent_access, record.accepted
        if situation == self._chosen_for:
            return
        self._chosen_for, known, old = situation, [*shared, *self.own], self._watches
        self._watches = [
            each
            for each in known
            if each.enabled and record.accepted and each.workspace in (None, record.workspace)
            if not (each.by_agent and record.agent_access == "none")
        ]
        self._sieve = None
        changed = {w.id for w in old} & {w.id for w in set(self._watches) - set(old)}
        since = {key: line for key, line in state["since"].items() if key not in changed}
        state["since"] = {w.id: since.get(w.id, state["scanned"]) for w in self._watches}
        self._reports.keep_only(known, self._watches)
        if state["since"] != since:
            self._reports.save()

    def close(self) -> None:
        self._recorder.tap = None
        if self._timer is not None:
            self._timer.cancel()

    def _look_later(self) -> None:
        def look(ripe: int) -> None:
            self._timer, self._ripe = None, ripe
            self.look()
            self._ripe = 0  # Whatever changes in those lines waits again.

        if self._timer is None:
            ripe = self._recorder.lines().total
            self._timer = asyncio.get_running_loop().call_later(_PATIENCE, look, ripe)

    def _match(self, text: bytes, first: int, *, final: bool) -> None:
        text, echoed = self._echoes.removed_from(text, first, final=final)
        if not self._watches:
            return
        sieve = self._sieve = self._sieve or sieve_for(tuple(w.query for w in self._watches))
        start = 0
        while start < len(text):
            end = text.find(b"\n", start + _PIECE_BYTES) + 1 or len(text)
            piece, start = text[start:end], end
            if indexes := sieve.matching(piece):
                self._sift(piece, first, indexes, echoed, final=final)
            first += piece.count(b"\n")

    def _sift(
        self, piece: bytes, first: int, indexes: list[int], echoed: set[int], *, final: bool
    ) -> None:
        state, estimates = self._state, None
        for index in sorted(indexes):
            watch = self._watches[index]
            since, fired = state["since"][watch.id], state["fired"].get(watch.id, [])
            limited = final and self._reports.is_limited(watch)
            if limited and not self._exactness.has(1):
                estimates = estimates or self._sample(piece)
                self._reports.drop(watch, max(1, estimates[index] - len(fired)), estimated=True)
                continue
            number, counted_to, dropped = first, 0, 0
            for start, end in watch.compiled.matching_lines(piece, 0, len(piece)):
                number, counted_to = number + piece.count(b"\n", counted_to, start), start
                if number <= since or number in fired or number in echoed:
                    continue
                if not final:
                    state["fired"].setdefault(watch.id, []).append(number)
                if dropped or not self._reports.match(watch, number, piece[start:end]):
                    dropped += 1
            if dropped:
                self._reports.drop(watch, dropped, estimated=False)
                self._exactness.spend(dropped + len(piece) / _BYTES_THAT_COST_A_LINE)

    def _sample(self, piece: bytes) -> Counter[int]:
        """About how many lines each watch matches, judging by a few."""
        assert self._sieve is not None
        hits: Counter[int] = Counter()
        for step in range(_SAMPLES):
            start = piece.rfind(b"\n", 0, len(piece) * step // _SAMPLES) + 1
            hits.update(self._sieve.matching(piece[start : piece.index(b"\n", start)]))
        lines = piece.count(b"\n")
        return Counter({index: count * lines // _SAMPLES for index, count in hits.items()})
