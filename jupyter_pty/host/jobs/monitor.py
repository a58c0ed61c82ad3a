"""Following every terminal's jobs, and telling listeners when one needs a person."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from typing import Literal, TypeVar

from jupyter_pty import secrets
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs import endings, notes
from jupyter_pty.host.jobs.gauge import Gauge, Point, Series
from jupyter_pty.host.jobs.tracker import LONG, Tracker
from jupyter_pty.host.output.command_log import Interruption
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Job, JobSettings, Terminal

log = logging.getLogger(__name__)

Change = Literal["ended", "waiting", "stalled"]
Kept = TypeVar("Kept")

_MOST_KEPT = 1000
_LONGEST_VALUE = 80
_TIME_TO_EXPLAIN = 2.0


class Monitor:
    def __init__(self, terminals: Terminals) -> None:
        self.listeners: list[Callable[[HostedTerminal, Change, Job], None]] = []
        """Each hears of a change once. The job lacks what its output says."""
        self._trackers: dict[str, Tracker] = {}
        self._explaining: set[asyncio.Task[None]] = set()
        self._series: dict[int, Series] = {}
        self._variables: dict[int, dict[str, str]] = {}
        terminals.on_load.append(self._attach)
        terminals.on_leave.append(self._detach)

    def series(self, command_id: int) -> list[Point]:
        """Empty for a short command, and for what ran before this host started."""
        return self._series.get(command_id, Series()).points

    def variables(self, terminal: HostedTerminal, command_id: int | None) -> dict[str, str]:
        stored = notes.read(terminal.record, command_id).get("variables", {})
        return dict(self._variables.get(command_id or 0, stored))

    async def until_explained(self) -> None:
        """Until the causes of the latest ends are noted."""
        if self._explaining:
            await asyncio.wait(self._explaining, timeout=_TIME_TO_EXPLAIN)

    async def has_left_running(self, terminal: HostedTerminal, command_id: int) -> bool:
        """Whether a process that it has started goes on in the background."""
        tracker = self.tracker_of(terminal)
        if tracker.is_following:
            await tracker.look()
        running = (each.command for each in tracker.background.values() if not each.is_stopped)
        return any(command.id == command_id for command in running if command)

    async def fill_in_background(self, terminals: list[Terminal]) -> None:
        async def fill_in(terminal: Terminal, tracker: Tracker) -> None:
            live = tracker.terminal.live
            if live is not None and live.link.sight.has_jobs:
                if not terminal.busy:  # Or else a listing would look at every job of the host.
                    await tracker.look()
                commands = (each.command for each in tracker.background.values())
                terminal.background = list(dict.fromkeys(c.command for c in commands if c))

        found = ((each, self._trackers.get(each.id)) for each in terminals)
        await asyncio.gather(*(fill_in(each, t) for each, t in found if t and t.is_following))

    async def as_job(self, terminal: HostedTerminal, command: CommandRecord) -> CommandRecord:
        """With what it has gone on to print in the background."""
        tracker = self.tracker_of(terminal)
        if command.duration is not None and tracker.is_following and not tracker.background:
            await tracker.look()
        return tracker.with_later_output(command) or command

    def configure(
        self,
        terminal: HostedTerminal,
        command: CommandRecord,
        variables: Mapping[str, str] | None,
        stalled_after: float | None,
    ) -> JobSettings:
        note = notes.edit(terminal.record, command.id)
        if variables is not None:
            shown = {
                name[:_LONGEST_VALUE]: text if len(text) <= _LONGEST_VALUE else "(long)"
                for name, text in secrets.masked(variables).items()
            }
            note["variables"] = notes.for_the_disk(_keep(self._variables, command.id, shown))
        if stalled_after is not None:
            note["stalled_after"] = stalled_after
            self.tracker_of(terminal).stir()
        terminal.save()
        return JobSettings(
            terminal=terminal.name,
            command_id=command.id,
            variables=self.variables(terminal, command.id),
            stalled_after=notes.stalled_after(terminal, command),
        )

    def cover(self, terminal: HostedTerminal, masked: Callable[[str], str]) -> None:
        """For a redaction. The caller saves the terminal."""
        for key, note in terminal.record.jobs.items():
            for variables in (note.get("variables", {}), self._variables.get(int(key), {})):
                variables.update({name: masked(text) for name, text in variables.items()})
        for gauge in self.tracker_of(terminal).ended:
            gauge.groups = [each._replace(command=masked(each.command)) for each in gauge.groups]

    def tracker_of(self, terminal: HostedTerminal) -> Tracker:
        if terminal.record.id not in self._trackers:
            self._trackers[terminal.record.id] = Tracker(terminal, self._on_look, self._on_gone)
        return self._trackers[terminal.record.id]

    def _attach(self, terminal: HostedTerminal) -> None:
        terminal.commands.on_change = lambda command: self._on_change(terminal, command)
        if terminal.stored is not None:
            self.tracker_of(terminal).stir()

    def _detach(self, terminal_id: str) -> None:
        self._trackers.pop(terminal_id, None)

    def _on_change(self, terminal: HostedTerminal, command: CommandRecord) -> None:
        self.tracker_of(terminal).stir()
        code, sent = command.exit_code, terminal.commands.interruption
        if command.duration is None or endings.is_suspended(terminal, command):
            return
        if command.duration >= LONG or code is None or code > 128 or sent:
            task = in_background(self._explain(terminal, terminal.live, command, sent))
            self._explaining.add(task)
            task.add_done_callback(self._explaining.discard)

    async def _explain(
        self,
        terminal: HostedTerminal,
        live: TerminalProcess | None,
        command: CommandRecord,
        sent: Interruption | None,
    ) -> None:
        cause = await endings.ended_by(terminal, live, command, sent)
        is_long = (command.duration or 0) >= LONG
        if terminal.deleted or not (cause or is_long):
            return
        note = notes.edit(terminal.record, command.id)
        if cause is not None:
            note["ended_by"] = cause
        terminal.save()
        if is_long:
            self._tell(terminal, "ended", endings.job_of(terminal, command))

    def _on_gone(self, tracker: Tracker, gauge: Gauge) -> None:
        if not tracker.terminal.deleted:
            self._tell(tracker.terminal, "ended", tracker.job_of(gauge))

    def _on_look(self, tracker: Tracker) -> None:
        now, by_command = time.time(), dict[int, list[Gauge]]()
        for gauge in tracker.gauges:
            if gauge.command and now >= gauge.started + LONG / 2:
                by_command.setdefault(gauge.command.id, []).append(gauge)
        for command_id, gauges in by_command.items():
            if seen := [each for each in gauges if each.memory is not None]:
                cpu = sum(each.cpu_percent or 0 for each in seen)
                series = _keep(self._series, command_id, self._series.get(command_id) or Series())
                series.add(Point(now, cpu, sum(each.memory or 0 for each in seen)))
            if gauges[0] is tracker.front:
                _note_peak(tracker.terminal, command_id, gauges[0].peak_memory or 0)
            self._tell_if_stuck(tracker, command_id, [*map(tracker.job_of, gauges)])

    def _tell_if_stuck(self, tracker: Tracker, command_id: int, jobs: list[Job]) -> None:
        terminal = tracker.terminal
        change: Change
        if all(job.state == "stalled" for job in jobs):
            change = "stalled"
        elif jobs[0].state == "waiting_input" and tracker.is_left_with_a_question:
            change = "waiting"
        else:
            return
        # Output of other commands does not make a background job's silence a new one.
        told: list[str | int] = [change, 0 if jobs[0].background else terminal.recorder.size]
        if told != notes.read(terminal.record, command_id).get("told"):
            notes.edit(terminal.record, command_id)["told"] = told
            terminal.save()
            self._tell(terminal, change, jobs[0])

    def _tell(self, terminal: HostedTerminal, change: Change, job: Job) -> None:
        job.variables = self.variables(terminal, job.command_id)
        for listener in self.listeners:
            try:
                listener(terminal, change, job)
            except Exception:  # The job is still to be followed.
                log.exception("A listener failed on a job that has %s", change)


def _note_peak(terminal: HostedTerminal, command_id: int, peak: int) -> None:
    stored = notes.read(terminal.record, command_id).get("peak_memory", 0)
    if peak > stored:
        notes.edit(terminal.record, command_id)["peak_memory"] = peak
        terminal.save()


def _keep(kept: dict[int, Kept], command_id: int, value: Kept) -> Kept:
    """The one that has gone unchanged for longest makes room."""
    kept.pop(command_id, None)
    kept[command_id] = value
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    return value
