"""Records as rich tables: many as rows, or one as a list of its fields."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from rich.table import Table
from rich.text import Text

from jupyter_pty import models
from jupyter_pty.cli import wording
from jupyter_pty.cli.records import activity, as_text, cells_of, fields_of

_STATE_STYLES = {"busy": "yellow", "idle": "green", "exited": "dim", "lost": "red"}
_UNITS = {
    **dict.fromkeys(["created", "started", "last_activity", "time"], wording.ago),
    **dict.fromkeys(["duration", "uptime"], wording.duration),
    **dict.fromkeys(["bytes", "history_bytes"], wording.size),
}
_FREE_TEXT = frozenset({"command", "folder", "note", "text", "cwd"})
"""The columns that give way on a narrow screen. Names stay whole, so that they can be copied."""


def listing(records: Sequence[Any]) -> Table:
    rows = [_row(record) for record in records]
    names = [name for name in rows[0] if any(row.get(name) for row in rows)]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for name in names:
        heading = Text(name.replace("_", " ").upper())
        table.add_column(heading, no_wrap=name not in _FREE_TEXT, overflow="fold")
    for row in rows:
        table.add_row(*(row.get(name) for name in names))
    return table


def details(record: Any, *, without: Collection[str] = ()) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in fields_of(record):
        if name.partition(".")[0] not in without and (cell := _cell(name, value)):
            table.add_row(_cell("", name), cell)
    return table


def _row(record: Any) -> dict[str, Text]:
    cells: dict[str, Any]
    match record:
        case models.Terminal():
            state = activity(record)
            code = "" if record.exit_code is None else f" {record.exit_code}"
            cells = {
                "name": record.name,
                "state": Text(state + code, _STATE_STYLES.get(state, "")),
                "lines": record.lines,
                "active": wording.ago(record.last_activity),
                "folder": _from_home(record.cwd),
                "command": record.command,
            }
        case models.Command():
            cells = {
                "id": record.id,
                "terminal": record.terminal,
                "by": record.client or record.source,
                "started": record.started,
                "took": None if record.duration is None else wording.duration(record.duration),
                "exit": _exit(record),
                "command": record.command,
            }
        case models.Checkpoint():
            cells = {
                "label": record.label,
                "terminal": record.terminal,
                "line": record.line,
                "created": record.created,
                "folder": _from_home(record.cwd),
                "note": record.note,
            }
        case _:
            cells = cells_of(record)
    return {name: _cell(name, value) for name, value in cells.items()}


def _cell(name: str, value: Any) -> Text:
    if isinstance(value, Text):
        return value
    if name in _UNITS and isinstance(value, int | float):
        return Text(_UNITS[name](value))
    return Text(wording.one_line(as_text(value)))


def _exit(command: models.Command) -> Text:
    if command.duration is None:
        return Text("running", "yellow")
    code = command.exit_code
    return Text("lost" if code is None else str(code), "green" if code == 0 else "red")


def _from_home(path: str) -> str:
    home = os.path.expanduser("~")
    return f"~{path.removeprefix(home)}" if f"{path}/".startswith(f"{home}/") else path
