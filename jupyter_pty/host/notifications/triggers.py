"""Which of the things that happen are worth a message, and how long each is held first."""

import time
from collections.abc import Callable

from jupyter_pty.history.events import WatchEventRecord
from jupyter_pty.history.records import EventRecord
from jupyter_pty.host.notifications.outbox import Fact, Notice
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Job, NotificationKind

_HOLDS: dict[NotificationKind, float] = {
    "failed": 1,
    "finished": 1,
    "stalled": 1,
    "waiting": 5,  # It may be answered.
    "watch": 10,  # The job may be about to fail, or to stop in a debugger.
    "disconnected": 20,  # It may be a blip.
}
_TIME_FOR_AN_AGENT = 60.0
_MONITORED = 1.0
"""The monitor tells of no command that is shorter."""
_AT_THE_KEYS = 10.0
_HUNG_UP = 129


class Triggers:
    def __init__(
        self,
        terminals: Terminals,
        add: Callable[[Notice, float | None], None],
        withdraw: Callable[..., None],
    ) -> None:
        """`add` is also given the duration of a job that has ended."""
        self._terminals, self._add, self._withdraw = terminals, add, withdraw

    def on_job(self, terminal: HostedTerminal, change: str, job: Job) -> None:
        if change == "ended":
            self._on_end(terminal, job.command_id, job.exit_code, job.duration, job)
        elif change == "stalled":
            cause = f"It has printed nothing for {_span(job.silent_for or 0)}, and uses no CPU."
            self._note(terminal, job.command_id, "stalled", cause)
        else:
            command = terminal.commands.current
            hold = _TIME_FOR_AN_AGENT if command and command.source == "agent" else None
            self._note(terminal, job.command_id, "waiting", "It waits for input.", hold=hold)

    def on_event(self, event: EventRecord) -> None:
        terminal = self._terminals.if_loaded(event.terminal_id)
        if event.kind in ("tool", "agent") or terminal is None:
            return
        current = terminal.commands.current
        if isinstance(event, WatchEventRecord):
            if event.action == "matched":
                self._note(terminal, event.command_id, "watch", event=event)
        elif event.kind == "input":
            self._withdraw(_job(terminal, current.id if current else None), "waiting")
        elif (event.kind, event.action) == ("command", "finished"):
            self._withdraw(_job(terminal, event.command_id), "waiting", "stalled")
            if (duration := event.duration or 0) < _MONITORED:
                self._on_end(terminal, event.command_id, event.exit_code, duration, None)
        elif event.action == "reconnected":
            self._withdraw(_sandbox(terminal), "disconnected")
        elif event.action == "disconnected":
            cause = f"The sandbox is cut off: {event.text or 'no reason was given'}."
            self._note(terminal, None, "disconnected", cause, event=event)
        elif event.action == "login_needed":
            # The event's text says this last, where a message's line would be cut.
            cause = f"Log in again: `jupyter pty reconnect {terminal.record.sandbox}`."
            self._note(terminal, None, "disconnected", cause, event=event)

    def _on_end(
        self,
        terminal: HostedTerminal,
        command_id: int | None,
        exit_code: int | None,
        duration: float,
        job: Job | None,
    ) -> None:
        ended_by, background = (job.ended_by, job.background) if job else (None, False)
        # A notebook closes a job's terminal as soon as the job has ended by itself.
        is_hung_up = exit_code in (None, _HUNG_UP) or (ended_by or "").startswith("interrupted")
        if ended_by == "interrupted by person" or (is_hung_up and _was_closed(terminal)):
            return
        if not background and _is_attended(terminal, duration):
            return
        is_unseen = exit_code is None and background and not ended_by
        took = f"after {_span(duration)}"
        if is_unseen:
            cause = f"Its job in the background ended {took}. The exit code was not seen."
        elif exit_code is None:
            cause = f"It was lost {took}: {ended_by or 'its shell or its machine has gone'}."
        else:
            cause = f"It ended with exit code {exit_code} {took}"
            cause += f": {ended_by}." if ended_by else "."
        kind: NotificationKind = "finished" if exit_code == 0 or is_unseen else "failed"
        self._note(terminal, command_id, kind, cause, duration=duration)

    def _note(
        self,
        terminal: HostedTerminal,
        command_id: int | None,
        kind: NotificationKind,
        cause: str = "",
        *,
        event: EventRecord | None = None,
        hold: float | None = None,
        duration: float | None = None,
    ) -> None:
        topic = event.action if event else kind
        topic = f"watch {event.watch}" if isinstance(event, WatchEventRecord) else topic
        fact = Fact(
            kind=kind,
            due=time.time() + (hold or _HOLDS[kind]),
            cause=cause,
            event_id=event.id if event and kind == "watch" else None,
        )
        notice = Notice(
            subject=_sandbox(terminal) if kind == "disconnected" else _job(terminal, command_id),
            terminal_id=terminal.record.id,
            private=terminal.record.private,
            command_id=command_id,
            last_line=terminal.recorder.transcript.cursor_line,
            facts={topic: fact},
        )
        self._add(notice, duration)


def _job(terminal: HostedTerminal, command_id: int | None) -> str:
    return f"{terminal.record.id} {command_id}"


def _sandbox(terminal: HostedTerminal) -> str:
    """All of its terminals are cut off together."""
    return f"{'private' if terminal.record.private else 'sandbox'} {terminal.record.sandbox}"


def _was_closed(terminal: HostedTerminal) -> bool:
    if terminal.live is not None:
        return terminal.live.is_being_ended
    return terminal.record.why_ended == "the terminal was closed"


def _is_attended(terminal: HostedTerminal, duration: float) -> bool:
    """Whether a person has just typed into it, as to leave an editor."""
    if terminal.live is None or terminal.record.source != "person":
        return False
    since_key = time.monotonic() - terminal.live.link.watch.last_input
    return since_key < min(_AT_THE_KEYS, duration - _MONITORED)


def _span(seconds: float) -> str:
    hours, minutes = divmod(int(seconds) // 60, 60)
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min" if minutes >= 2 else f"{seconds:.0f} s"
