"""One terminal's watches at work.

Final lines are gathered and matched in bulk, as often as the recorder stores its tail. The lines
that may still change are matched then too, and `fired` keeps each from counting twice. A line that
is unfinished, or that appears at a prompt, waits a moment: the rest of it, or the news that it is
a command, may be in the next read. A frame that was drawn over counts as its line.
"""

import asyncio
import time
from collections.abc import Callable

from jupyter_pty.history.blocks import count_lines
from jupyter_pty.host.events.echoes import Echoes
from jupyter_pty.host.events.matcher import WatchMatcher
from jupyter_pty.host.events.overwritten import Overwritten
from jupyter_pty.host.events.records import WatchRecord, state_of
from jupyter_pty.host.events.reports import Reports
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.term.metrics.pairs import places

_TIMEOUT = 1.0
_MOMENT = 0.25


class TerminalWatcher:
    def __init__(self, terminal: HostedTerminal, shared: Callable[[], list[WatchRecord]]) -> None:
        self._terminal, self._recorder, self._shared = terminal, terminal.recorder, shared
        self._state = state = state_of(terminal.record)
        self.own = [WatchRecord(**each) for each in state["own"]]
        """Replaced at each change, never changed in place."""
        self._echoes, self._reports = Echoes(terminal), Reports(terminal)
        self._matcher = WatchMatcher(state, self._reports)
        self._watches: list[WatchRecord] = []
        self._chosen_for: object = None
        self._gathered: list[bytes] = []
        self._overwritten = Overwritten(alternate=self._recorder.transcript.alternate)
        self._has_frames_at_prompt = False
        self._final = self._recorder.transcript.final
        self._ripe = 0
        """The last line that has waited long enough."""
        self._timer: asyncio.TimerHandle | None = None
        state["scanned"] = max(state["scanned"], self._final)
        is_idle = terminal.record.state == "running" and not terminal.commands.current
        if is_idle or state["captures"] or any(t["unreported"] for t in state["tallies"].values()):
            self._look_later()

    def typed(self, data: bytes) -> None:
        self._echoes.typed(data)

    def resized(self) -> None:
        self._echoes.resized()

    def wrote(self, data: bytes, line: int) -> None:
        self.choose_watches()
        if not self._watches:
            return
        self._echoes.wrote(data, line)
        if self._echoes.is_from_a_job:
            self._overwritten.add(data, line)
            self._has_frames_at_prompt = self._echoes.at_prompt

    def finalized(self, lines: bytes) -> None:
        self._gathered.append(lines)

    def sealed(self) -> None:
        commands = self._terminal.commands
        if commands.current and not commands.begun and self._echoes.at_prompt:
            self._echoes.command_begins(commands.current.command)
        self.choose_watches()
        if self._watches:
            self.look()
            self._overwritten = Overwritten(alternate=False)
            self._reports.conclude(self._watches, self._final, at_end=True)

    def look(self) -> None:
        """It comes before each commit too, so a next host has no final line left to match."""
        self.choose_watches()
        transcript = self._recorder.transcript
        self._state["scanned"] = whole = transcript.cursor_line - 1
        text, self._gathered, self._final = self._gathered, [], transcript.final
        if not self._watches:
            self._overwritten = Overwritten(alternate=transcript.alternate)
            self._echoes.skip()
            return
        self._match_final(b"".join(text))
        lines = transcript.tail().encode().splitlines()
        ready = max(0, self._ripe - self._final)
        ready = ready if self._echoes.at_prompt else max(ready, whole - self._final)
        if self._matcher.is_flooded and time.monotonic() < self._recorder.last_output + _MOMENT:
            ready = 0  # These are about to be final, and cheaper to match then.
        if lines[:ready]:
            self._match(b"\n".join(lines[:ready]) + b"\n", self._final + 1, final=False)
        if self._reports.conclude(self._watches, whole, at_end=False) or len(lines) > ready:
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
        self._matcher.use(self._watches)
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
        def look_again(ripe: int) -> None:
            self._timer, self._ripe = None, ripe
            self.look()
            self._ripe = 0  # Whatever changes in those lines waits again.

        if self._timer is None:
            ripe = self._recorder.lines().total
            self._timer = asyncio.get_running_loop().call_later(_TIMEOUT, look_again, ripe)

    def _match_final(self, text: bytes) -> None:
        state, alternate = self._state, self._recorder.transcript.alternate
        if frames := self._overwritten.take(self._matcher.may_fire_on, alternate=alternate):
            self._matcher.scan_frames(frames, self._is_echo)
        if text:
            self._match(text, self._final - count_lines(text) + 1, final=True)
        if state["fired"]:
            live = {key: [n for n in ns if n > self._final] for key, ns in state["fired"].items()}
            state["fired"] = {key: numbers for key, numbers in live.items() if numbers}

    def _is_echo(self, line: int, frame: bytes) -> bool:
        """A shell redraws its prompt too, so there only a frame with a metric is a job's."""
        return self._echoes.is_typed_on(line) or (self._has_frames_at_prompt and not places(frame))

    def _match(self, text: bytes, first: int, *, final: bool) -> None:
        text, echoed = self._echoes.removed_from(text, first, final=final)
        self._matcher.scan(text, first, echoed, final=final)
