"""`list_jobs`: the jobs that run, and those that have lately ended."""

import asyncio
import dataclasses
import heapq
import time
from collections.abc import Iterator

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.jobs import endings
from jupyter_pty.host.jobs.glance import glance
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.jobs.tracker import Tracker
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Listed
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Job, Jobs

_LATELY = 3 * 86_400
"""Long enough for a weekend."""
_MOST_TERMINALS = 500


@dataclasses.dataclass
class _Row:
    job: Job
    terminal: HostedTerminal
    started: float
    output_of: CommandRecord | None


class JobTable:
    def __init__(self, terminals: Terminals, monitor: Monitor, watches: Watches) -> None:
        self._terminals, self._monitor, self._watches = terminals, monitor, watches

    async def list_of(self, caller: Caller, among: list[Listed], ended: int) -> Jobs:
        ids = {each.id for each in among}
        live = [each for each in self._terminals.loaded if each.live and each.record.id in ids]
        trackers = [self._monitor.tracker_of(each) for each in live]
        is_one = len(among) == 1
        await asyncio.gather(*(each.look() for each in trackers if is_one or each.is_following))
        await self._monitor.until_explained()
        found = [row for each in trackers for row in _running(each)]
        # What an rc file has started is of interest only to one who asks about that terminal.
        found = [row for row in found if is_one or row.job.command_id]
        running = {row.job.command_id for row in found if not row.job.background}
        found += [
            row for row in await self._ended(among, ended) if row.job.command_id not in running
        ]
        for row in (row for row in found if not row.terminal.deleted):
            row.job.variables = self._monitor.variables(row.terminal, row.job.command_id)
            if row.output_of is not None:
                vars(row.job).update(vars(await glance(row.terminal, row.output_of, caller)))
                row.job.eta = row.job.eta if row.job.state == "running" else None
        found = [row for row in found if not row.terminal.deleted]  # Perhaps only during a wait.
        for row in found:
            if row.output_of is not None:
                lines = row.terminal.commands.lines_of(row.output_of, row.terminal.recorder.lines())
                row.job.watches = self._watches.matched_in(row.terminal, *lines)
        jobs = [row.job for row in sorted(found, key=lambda row: row.started)]
        return Jobs(jobs=jobs, complete=all(each.is_seen for each in trackers))

    async def _ended(self, among: list[Listed], most: int) -> list[_Row]:
        since, found = time.time() - _LATELY, list[_Row]()
        for listed in heapq.nlargest(_MOST_TERMINALS, among, key=lambda each: each.last_activity):
            if len(found) >= most:
                found = heapq.nlargest(most, found, key=_end_of)
                if not found or listed.last_activity < _end_of(found[-1]):
                    break
            if self._had_jobs(listed, since) and (terminal := self._terminals.get(listed.id)):
                found += await self._ended_in(terminal)
        return heapq.nlargest(most, (row for row in found if _end_of(row) >= since), key=_end_of)

    def _had_jobs(self, listed: Listed, since: float) -> bool:
        """It spares loading a terminal."""
        if (now := self._terminals.listed(listed.id)) is None:
            return False
        peeked = self._terminals.peek(now)
        if isinstance(peeked, HostedTerminal):
            return True
        latest = peeked.extent.last_command
        return listed.last_activity >= since and bool(peeked.record.jobs or _has_failed(latest))

    async def _ended_in(self, terminal: HostedTerminal) -> list[_Row]:
        ids = {*map(int, terminal.record.jobs)}
        if (latest := terminal.commands.latest) and _has_failed(latest):
            ids.add(latest.id)
        tracker = self._monitor.tracker_of(terminal)
        found = [_Row(tracker.job_of(g), terminal, g.started, None) for g in tracker.ended]
        left_running = (*tracker.ended, *tracker.background.values())
        launchers = {each.command.id for each in left_running if each.command}
        for command_id in ids:
            command = await terminal.commands.find(command_id)
            if not command or command.duration is None or endings.is_suspended(terminal, command):
                continue
            if command.exit_code or command_id not in launchers:
                found.append(
                    _Row(endings.job_of(terminal, command), terminal, command.started, command)
                )
        return found


def _running(tracker: Tracker) -> Iterator[_Row]:
    for gauge in tracker.gauges:
        command = gauge.command
        if command and gauge is not tracker.front:
            command = tracker.with_later_output(command)
        yield _Row(tracker.job_of(gauge), tracker.terminal, gauge.started, command)


def _has_failed(command: CommandRecord | None) -> bool:
    """A run that fails at once belongs beside the others, for as long as it is the last."""
    return command is not None and command.duration is not None and command.exit_code != 0


def _end_of(row: _Row) -> float:
    return row.started + row.job.duration
