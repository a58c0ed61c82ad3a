"""What a person sees of each kind of record in a table, by column."""

import os
from typing import Any

from rich.text import Text

from jupyter_pty import models
from jupyter_pty.cli import wording
from jupyter_pty.cli.records import activity, cells_of, event_text, reach, scope

_STATE_STYLES = {"busy": "yellow", "idle": "green", "exited": "dim", "lost": "red"}


def row_of(record: Any) -> dict[str, Any]:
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
            }
        case models.Command():
            return {
                "id": record.id,
                "terminal": record.terminal,
                "by": record.client or record.source,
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
        case models.AgentToken():
            return cells_of(record) | {"last_used": record.last_used or "never"}
    return cells_of(record)


def _state(terminal: models.Terminal) -> Text:
    state = activity(terminal)
    code = "" if terminal.exit_code is None else f" {terminal.exit_code}"
    marks = {
        "not accepted": not terminal.accepted,
        "change pending": terminal.pending,
        "private": not terminal.record,
        "pinned": terminal.pinned,
    }
    remarks = "".join(f", {mark}" for mark, holds in marks.items() if holds)
    return Text.assemble((state + code, _STATE_STYLES.get(state, "")), remarks)


def _exit(command: models.Command) -> Text:
    if command.duration is None:
        return Text("running", "yellow")
    code = command.exit_code
    return Text("lost" if code is None else str(code), "green" if code == 0 else "red")


def _from_home(path: str) -> str:
    home = os.path.expanduser("~")
    return f"~{path.removeprefix(home)}" if f"{path}/".startswith(f"{home}/") else path
