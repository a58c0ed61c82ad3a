"""A job as callers see it, but for what its output says."""

import time

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs import notes
from jupyter_pty.host.jobs.gauge import Gauge
from jupyter_pty.host.jobs.tracker import Tracker
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.keeper.portable.usage import SUBSHELL
from jupyter_pty.models import Job, JobState


def of_ended(terminal: HostedTerminal, command: CommandRecord) -> Job:
    note, code = notes.read(terminal.record, command.id), command.exit_code
    return Job(
        command_id=command.id,
        terminal=terminal.name,
        command=command.command,
        state="lost" if code is None else "failed" if code or "ended_by" in note else "finished",
        exit_code=code,
        duration=command.duration or 0,
        peak_memory=note.get("peak_memory"),
        ended_by=note.get("ended_by"),
    )


def of_gauge(tracker: Tracker, gauge: Gauge) -> Job:
    terminal, command, is_front = tracker.terminal, gauge.command, gauge is tracker.front
    now = gauge.ended_at or time.time()
    started = command.started if command and is_front else gauge.started
    silent_for = max(0, now - max(started, terminal.record.last_activity))
    stored = notes.read(terminal.record, command.id) if command and is_front else {}
    return Job(
        command_id=command.id if command else None,
        terminal=terminal.name,
        command=command.command if command and is_front else _command_line(gauge),
        state=_state(tracker, gauge, min(silent_for, now - gauge.worked_at)),
        duration=max(0, now - started),
        cpu_percent=gauge.cpu_percent,
        memory=gauge.memory,
        peak_memory=max(gauge.peak_memory or 0, stored.get("peak_memory", 0)) or None,
        gpu_memory=gauge.gpu_memory,
        gpu_percent=gauge.gpu_percent,
        silent_for=None if gauge.ended_at else silent_for,
        background=not is_front,
        pid=gauge.groups[0].pid if gauge.groups and not gauge.ended_at else None,
    )


def _command_line(gauge: Gauge) -> str:
    """A background job's own, since one command may start several."""
    own = gauge.groups[0].command
    if gauge.command and SUBSHELL in own.split(" | "):
        return gauge.command.command.rstrip("& \n")
    return own


def _state(tracker: Tracker, gauge: Gauge, idle_for: float) -> JobState:
    terminal = tracker.terminal
    if gauge.ended_at or terminal.live is None:
        return "ended"
    if (reach := terminal.live.child.reach).cut_at is not None:
        return "disconnected"
    if reach.queued is not None:
        return "queued"
    if gauge is tracker.front:
        if tracker.waiting and tracker.waiting.asks:
            return "waiting_input"
        if not terminal.commands.begun:
            return "starting"
    if gauge.groups and all(each.is_stopped for each in gauge.groups):
        return "stopped"
    stalled_after = notes.stalled_after(terminal, gauge.command)
    return "stalled" if stalled_after and idle_for >= stalled_after else "running"
