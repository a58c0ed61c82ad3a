"""The bundles of i4z-terminal-mcp: one JSON document, with inputs and outputs as events."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from jupyter_pty.formats import records
from jupyter_pty.formats.checking import Damaged, checked
from jupyter_pty.formats.playback import Playback
from jupyter_pty.formats.records import Record, Remark
from jupyter_pty.term.screen import Engine

# The bundle gives no size.
_SIZE = {"cols": 120, "rows": 40}


@dataclass(kw_only=True)
class _Profile:
    id: str = ""
    env: records.Variables = field(default_factory=dict)
    startup_commands: list[records.Argument] = field(default_factory=list)


@dataclass(kw_only=True)
class _Event:
    type: str
    text: str
    timestamp: datetime


@dataclass(kw_only=True)
class _History:
    events: list[_Event]


@dataclass(kw_only=True)
class _Alert:
    pattern: records.Text
    label: records.Text | None = None


@dataclass(kw_only=True)
class _Checkpoint:
    cursor: records.Position
    """Characters of output."""
    label: str | None = None
    note: str | None = None


@dataclass(kw_only=True)
class _Status:
    cwd: records.Argument | None = None
    created_at: datetime | None = None


@dataclass(kw_only=True)
class _Bundle:
    terminal_id: str
    history: _History
    profile: _Profile | None = None
    alerts: list[_Alert] = field(default_factory=list)
    checkpoints: list[_Checkpoint] = field(default_factory=list)
    workspace_profiles: list[_Profile | None] = field(default_factory=list)
    status: _Status | None = None


def is_i4z(document: object) -> bool:
    return isinstance(document, dict) and {"terminal_id", "history"} <= document.keys()


def read_i4z(document: object, engine: Engine, now: float) -> Iterator[Record | Remark]:
    bundle = checked(_Bundle, document)
    status, events = bundle.status or _Status(), bundle.history.events
    first = status.created_at or (events[0].timestamp if events else None)
    header = _header(bundle, status.cwd, _seconds(first) if first else now)
    yield header
    playback = Playback(engine, checked(records.Resize, _SIZE | {"time": header.created}))
    due, printed = deque(sorted(bundle.checkpoints, key=lambda each: each.cursor)), 0

    def next_checkpoint() -> Record:
        mark = due.popleft()
        return playback.checkpoint(mark.label or "", mark.note or "", status.cwd)

    for event in (each for each in events if each.type == "output"):
        text, time = event.text, _seconds(event.timestamp)
        while due and (ahead := due[0].cursor - printed) < len(text):
            if ahead:
                playback.advance(time)
                yield from playback.write(_with_returns(text[:ahead]))
            text, printed = text[ahead:], printed + ahead
            yield next_checkpoint()
        playback.advance(time)
        yield from playback.write(_with_returns(text))
        printed += len(text)
    while due:
        yield next_checkpoint()
    if any(event.type == "input" for event in events):
        yield Remark("Its recorded inputs were dropped, since they may hold passwords.")
    if unknown := sum(event.type not in ("input", "output") for event in events):
        yield Remark(f"Events that are neither input nor output were left out: {unknown}.")
    if len(bundle.workspace_profiles) > 1:
        yield Remark("Of its workspaces only the first is kept, since a terminal has one.")
    yield from playback.finish()


def _header(bundle: _Bundle, cwd: str | None, created: float) -> records.Header:
    own = bundle.profile or _Profile()
    shared = next(filter(None, bundle.workspace_profiles), None)
    # There a terminal's profile repeats its workspace's commands, which here would run twice.
    repeated = shared.startup_commands if shared else []
    terminal = {
        "name": bundle.terminal_id,
        "cwd": cwd,
        "env": own.env,
        "startup_commands": [each for each in own.startup_commands if each not in repeated],
    }
    workspace = shared and vars(shared) | {"name": shared.id}
    watches = [
        {"pattern": each.pattern, "ignore_case": True, "label": each.label or ""}
        for each in bundle.alerts
    ]
    fields = {"terminal": terminal, "workspace": workspace, "watches": watches, "created": created}
    return checked(records.Header, fields)


def _with_returns(text: str) -> str:
    """Carriage returns were taken out with the colours."""
    return text.replace("\n", "\r\n")


def _seconds(moment: datetime) -> float:
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if not 0 <= seconds <= records.LATEST_TIME:
        raise Damaged("a timestamp lies before 1970, or thousands of years ahead")
    return seconds
