"""Records as rich tables: many as rows, or one as a list of its fields."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from typing import Any

from rich.table import Table
from rich.text import Text

from jupyter_pty import models
from jupyter_pty.cli.render import wording
from jupyter_pty.cli.render.records import (
    INSTANTS,
    activity,
    as_text,
    cells_of,
    event_text,
    fields_of,
    reach,
    scope,
)
from jupyter_pty.system.folders import is_within

_STATE_STYLES = {"busy": "yellow", "idle": "green", "exited": "dim", "lost": "red"}
_UNITS = {
    **dict.fromkeys(INSTANTS, wording.ago),
    **dict.fromkeys(["min_duration", "duration", "uptime"], wording.duration),
    **dict.fromkeys(["bytes", "history_bytes"], wording.size),
}
_FREE_TEXT = frozenset(
    {
        "command",
        "folder",
        "note",
        "on",
        "problem",
        "text",
        "cwd",
        "pattern",
        "reach",
        "variables",
        "terminals",
        "source",
        "value",
    }
)
"""The columns that give way on a narrow screen. Names stay whole, so that they can be copied."""


def listing(records: Sequence[Any], *, numbered: bool = False) -> Table:
    rows = [{name: _cell(name, value) for name, value in _row_of(each).items()} for each in records]
    if numbered:
        rows = [{"#": Text(str(number), "cyan")} | row for number, row in enumerate(rows, 1)]
    names = [name for name in rows[0] if any(row.get(name) for row in rows)]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for name in names:
        heading = Text(name.replace("_", " ").upper())
        table.add_column(heading, no_wrap=name not in _FREE_TEXT, overflow="fold")
    for row in rows:
        table.add_row(*(row.get(name) for name in names))
    return table


def details(record: Any, *, without: Collection[str] = ()) -> Table:
    return pairs(each for each in fields_of(record) if each[0].partition(".")[0] not in without)


def terminal_details(terminal: models.Terminal) -> Table:
    """Less the flags that are as they usually are."""
    usual = {each.name for each in fields(terminal) if getattr(terminal, each.name) is each.default}
    return details(terminal, without=usual)


def pairs(named: Iterable[tuple[str, Any]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in named:
        if cell := _cell(name, value):
            table.add_row(_cell("", name), cell)
    return table


def _cell(name: str, value: Any) -> Text:
    if isinstance(value, Text):
        return value
    if name in _UNITS and isinstance(value, int | float):
        return Text(_UNITS[name](value))
    return Text(wording.one_line(as_text(value)))


def _row_of(record: Any) -> dict[str, Any]:
    """What a person sees of each kind of record, by column."""
    match record:
        case models.Terminal():
            return {
                "name": record.name,
                "state": _state(record),
                "workspace": record.workspace,
                "sandbox": record.sandbox,
                "lines": record.lines,
                "active": wording.ago(record.last_activity),
                "folder": _from_home(record.cwd),
                "command": record.command,
                "note": None if record.state == "running" else record.condition,
            }
        case models.Command():
            return {
                "id": record.id,
                "terminal": record.terminal,
                "by": record.client or record.source,
                "as": record.login,
                "started": record.started,
                "took": None if record.duration is None else wording.duration(record.duration),
                "exit": _exit(record),
                "command": record.command,
            }
        case models.Checkpoint():
            return {
                "label": record.label,
                "terminal": record.terminal,
                "line": record.line,
                "created": record.created,
                "folder": _from_home(record.cwd),
                "note": record.note,
            }
        case models.Event():
            return {
                "id": record.id,
                "time": record.time,
                "terminal": record.terminal,
                "what": f"{record.kind} {record.action}",
                "by": record.label or record.client or record.source,
                "line": record.line,
                "text": event_text(record),
            }
        case models.Watch():
            about = "about " * record.estimated
            dropped = f" ({record.dropped:,} dropped)" if record.dropped else ""
            return {
                "id": record.id,
                "state": Text("on", "green") if record.enabled else Text("off", "dim"),
                "label": None if record.label == record.pattern else record.label,
                "where": scope(record),
                "capture": None if record.capture == "none" else record.capture,
                "route": record.route,
                "matches": f"{about}{record.matches:,}{dropped}",
                "pattern": record.pattern,
            }
        case models.Alert():
            return {
                "id": record.id,
                "time": record.time,
                "terminal": record.terminal,
                "watch": record.label,
                "matches": f"{'about ' * record.estimated}{record.count:,}",
                "line": record.line,
                "first": record.text,
            }
        case models.Workspace():
            return {
                "name": record.name,
                "sandbox": record.sandbox,
                "shell": record.shell,
                "folder": record.cwd and _from_home(record.cwd),
                "variables": " ".join(record.env),
                "terminals": ", ".join(record.members),
            }
        case models.Sandbox():
            return {
                "name": record.name,
                "kind": record.kind,
                "reach": reach(record),
                "terminals": ", ".join(record.members),
            }
        case models.Notifier():
            return cells_of(record) | {"on": ", ".join(record.on)}
        case models.AgentToken():
            return cells_of(record) | {"last_used": record.last_used or "never"}
    return cells_of(record)


def _state(terminal: models.Terminal) -> Text:
    state = activity(terminal)
    code = "" if terminal.exit_code is None else f" {terminal.exit_code}"
    shown = "killed" if code.startswith(" -") else state + code
    marks = {
        f"cut off {wording.ago(terminal.disconnected_since or 0)}": not terminal.connected,
        "needs login": terminal.needs_login,
        f"pending ({wording.one_line(terminal.queued or '')})": terminal.queued,
        "not durable": not terminal.durable,
        "not accepted": not terminal.accepted,
        "change pending": terminal.pending,
        "private": not terminal.record,
        "pinned": terminal.pinned,
    }
    remarks = "".join(f", {mark}" for mark, holds in marks.items() if holds)
    return Text.assemble((shown, _STATE_STYLES.get(state, "")), remarks)


def _exit(command: models.Command) -> Text:
    if command.duration is None:
        return Text("running", "yellow")
    code = command.exit_code
    return Text("lost" if code is None else str(code), "green" if code == 0 else "red")


def _from_home(path: str) -> str:
    home = os.path.expanduser("~")
    return f"~{path[len(home.rstrip(os.sep)) :]}" if is_within(path, home) else path
