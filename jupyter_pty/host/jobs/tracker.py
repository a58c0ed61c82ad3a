"""Looking at one terminal's jobs, less and less often, and only while it has some."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Callable

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs import notes
from jupyter_pty.host.jobs.gauge import Gauge
from jupyter_pty.host.jobs.origins import origin_of
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.shared.changes import Changes, in_background
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.keeper.portable.usage import Group
from jupyter_pty.models import Job, JobState

LONG = 1.0
"""Seconds after which a command is a job. Shorter ones cost no look of their own."""
_SLOWEST = 15.0
PATIENCE = 2.0
"""For a far keeper whose connection has died unnoticed."""
_ATTENDED = 60.0
"""Seconds after a key in which whoever typed it is taken to be there."""
_MOST_IN_BACKGROUND, _MOST_ENDED = 1000, 20


class Tracker:
    def __init__(
        self,
        terminal: HostedTerminal,
        on_look: Callable[["Tracker"], None],
        on_background_end: Callable[["Tracker", Gauge], None],
    ) -> None:
        self.terminal, self._on_look, self._on_background_end = terminal, on_look, on_background_end
        self._front: Gauge | None = None
        self.background: dict[int, Gauge] = {}
        self.ended: list[Gauge] = []
        """Those of the background."""
        self._waiting: Waiting | None = None
        self._is_at_a_shell = False
        """What waits is a shell that the command has opened."""
        self.is_seen = True
        self._others_spent = self._looked_at = 0.0
        self._looking, self._stirred = asyncio.Lock(), Changes()
        self._following: asyncio.Task[None] | None = None

    @property
    def front(self) -> Gauge | None:
        gauge = self._front
        return gauge if gauge and gauge.command is self.terminal.commands.current else None

    @property
    def gauges(self) -> list[Gauge]:
        return [*filter(None, [self.front]), *self.background.values()]

    @property
    def is_left_with_a_question(self) -> bool:
        """An editor, a shell's prompt and a program that someone is typing into are not that."""
        live, command = self.terminal.live, self.terminal.commands.current
        if not (live and command and self._waiting and self._waiting.sure):
            return False
        since_key = time.monotonic() - live.link.watch.last_input
        is_attended = since_key < min(_ATTENDED, command.time_taken)
        return not (
            is_attended or self.terminal.recorder.transcript.alternate or self._is_at_a_shell
        )

    @property
    def is_following(self) -> bool:
        return self._following is not None

    def job_of(self, gauge: Gauge) -> Job:
        """As callers see it, but for what its output says."""
        terminal, now = self.terminal, gauge.ended_at or time.time()
        command = gauge.command if gauge is self.front else None
        started = command.started if command else gauge.started
        silent_for = max(0, now - max(started, terminal.record.last_activity))
        stored = notes.read(terminal.record, command.id) if command else {}
        return Job(
            command_id=gauge.command.id if gauge.command else None,
            terminal=terminal.name,
            command=command.command if command else gauge.command_line,
            state=self._state_of(gauge, min(silent_for, now - gauge.worked_at)),
            duration=max(0, now - started),
            cpu_percent=gauge.cpu_percent,
            memory=gauge.memory,
            peak_memory=max(gauge.peak_memory or 0, stored.get("peak_memory", 0)) or None,
            gpu_memory=gauge.gpu_memory,
            gpu_percent=gauge.gpu_percent,
            silent_for=None if gauge.ended_at else silent_for,
            background=command is None,
            pid=gauge.groups[0].pid if gauge.groups and not gauge.ended_at else None,
        )

    def _state_of(self, gauge: Gauge, idle_for: float) -> JobState:
        terminal = self.terminal
        if gauge.ended_at or terminal.live is None:
            return "ended"
        if (reach := terminal.live.child.reach).cut_at is not None:
            return "disconnected"
        if reach.queued is not None:
            return "queued"
        if gauge is self.front and self._waiting and self._waiting.asks:
            return "waiting_input"
        if gauge is self.front and not terminal.commands.begun:
            return "starting"
        if gauge.is_stopped:
            return "stopped"
        stalled_after = notes.stalled_after(terminal, gauge.command)
        return "stalled" if stalled_after and idle_for >= stalled_after else "running"

    def with_later_output(self, command: CommandRecord) -> CommandRecord | None:
        """What follows a command is its background job's, if nothing else could have printed it."""
        running = [each.command.id for each in self.background.values() if each.command]
        owners = running or [each.command.id for each in self.ended[-1:] if each.command]
        latest = self.terminal.commands.latest
        if not (latest and latest.duration is not None and owners == [command.id] == [latest.id]):
            return None
        duration, end = None if running else latest.duration, self.terminal.recorder.size
        return dataclasses.replace(latest, duration=duration, last_line=None, end_byte=end)

    def stir(self) -> None:
        """Look again soon, as when a command has begun or ended."""
        self._stirred.notify()
        if self._following is None:
            self._following = in_background(self._follow())

    async def _follow(self) -> None:
        terminal, pause, is_quiet = self.terminal, LONG, False
        try:
            while True:
                await asyncio.sleep(LONG)
                stirs, began = self._stirred.count, time.time()
                if not (is_quiet and await self._is_still_at_rest()):
                    await self.look()
                if stirs == self._stirred.count:
                    jobs = [each for each in self.gauges if each.command]
                    if not (jobs or terminal.stored):
                        return
                    is_quiet = all(each.worked_at < began for each in jobs)
                    is_quiet &= terminal.record.last_activity < began - pause
                    youngest = min((began - each.started for each in jobs), default=0)
                    limits = (notes.stalled_after(terminal, each.command) for each in jobs)
                    slowest = min([_SLOWEST, *(limit / 4 for limit in limits if limit)])
                    pause = max(LONG, min(slowest, 2 * pause if is_quiet else youngest / 10))
                    await self._stirred.next(pause - LONG)
                if stirs != self._stirred.count:
                    pause, is_quiet = LONG, False
        finally:
            self._following = None

    async def _is_still_at_rest(self) -> bool:
        """A cheap stand-in for a look, for as long as nothing at all has happened."""
        live = self.terminal.live
        if live is None or live.link.watch.last_activity > self._looked_at:
            return False
        with contextlib.suppress(TimeoutError):
            async with self._looking, asyncio.timeout(PATIENCE):
                if await live.link.is_at_rest() and not self.terminal.deleted:
                    for gauge in self.gauges:
                        gauge.rest()
                    self._on_look(self)
                    return True
        return False

    async def look(self) -> None:
        async with self._looking:
            live, commands = self.terminal.live, self.terminal.commands
            current, asked_at, began = commands.current, time.time(), time.monotonic()
            usage = await self._usage(live)
            self.is_seen = usage is not None
            if current is not commands.current:
                current = None  # What was seen belongs to neither command.
            if current is not None and self.front is None:
                self._front, self._waiting = Gauge(current, current.started), None
            if usage is not None:
                await self._share_out(*usage, asked_at, current)
            else:
                for gauge in self.gauges:
                    gauge.lose_sight()
            if live is not None and live is self.terminal.live and (front := self.front):
                waiting = await self._look_for_question(live)
                self._waiting = waiting if front is self.front else None
            self._looked_at = began
            if not self.terminal.deleted:
                self._on_look(self)

    async def _usage(self, live: TerminalProcess | None) -> tuple[float, list[Group]] | None:
        if live is None:
            return 0, []
        if live.is_entering:
            return None
        try:
            async with asyncio.timeout(PATIENCE):
                return await live.link.usage(is_shell=live.shell is not None)
        except TimeoutError:
            return None

    async def _look_for_question(self, live: TerminalProcess) -> Waiting | None:
        """A question has to be seen twice."""
        try:
            async with asyncio.timeout(PATIENCE):
                waiting = await live.waiting()
                if waiting is None:
                    await asyncio.sleep(1.2 * QUIET)
                    waiting = None if live.is_closed else await live.waiting()
                self._is_at_a_shell = bool(waiting and live.nesting and await live.nesting.find())
                return waiting
        except TimeoutError:
            return None

    async def _share_out(
        self,
        shell_spent: float,
        groups: list[Group],
        asked_at: float,
        current: CommandRecord | None,
    ) -> None:
        before, now = self.background, time.time()
        has_program = self.terminal.record.program is not None
        own: list[Group] = []
        others: dict[int, Gauge] = {}
        for group in groups[:_MOST_IN_BACKGROUND]:
            gauge = before.get(group.pid)
            # With no command, what is in front belongs to the prompt or an rc file.
            if not (group.in_front or (current and has_program)):
                gauge = gauge or await self._meet(group, asked_at - group.age, now - group.age)
                if not (current and gauge.command and gauge.command.id == current.id):
                    earlier = sum(each.cpu for each in gauge.groups)
                    self._others_spent += group.cpu - earlier
                    gauge.take([group], group.cpu)
                    others[group.pid] = gauge
                    continue
            own.append(group)
        self.background = others
        if current and (front := self.front):
            # A process's time passes to its parent when it ends, so only the whole is steady.
            front.take(own, shell_spent + sum(each.cpu for each in groups) - self._others_spent)
            if not own:  # As with `wait`, it is the others that it stands for.
                front.worked_at = max(each.worked_at for each in (front, *others.values()))
        for pid in before.keys() - {group.pid for group in groups}:
            gauge = before[pid]
            if gauge.command is not None and now >= gauge.started + LONG:
                gauge.ended_at = now
                gauge.lose_sight()
                self.ended = [*self.ended, gauge][-_MOST_ENDED:]
                self._on_background_end(self, gauge)

    async def _meet(self, group: Group, earliest: float, latest: float) -> Gauge:
        terminal = self.terminal
        known = list(terminal.commands.recent)
        if known and known[0].started > latest:
            known = await terminal.services.history.list_commands(
                terminal_id=terminal.record.id, limit=100
            )
        return Gauge(origin_of(group.command, earliest, latest, known), earliest)
