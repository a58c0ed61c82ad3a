"""What a subcommand has done, in a sentence. Its whole result is for the one who assigns it."""

from collections.abc import Mapping
from typing import Any

from jupyter_pty import models
from jupyter_pty.cli.render.records import activity
from jupyter_pty.cli.render.wording import counted

_OF_TERMINALS = {
    "create_terminal": "Started {name} in {cwd}.",
    "copy_terminal": "Started {name} in {cwd}.",
    "restore_checkpoint": "Started {name} in {cwd}.",
    "restart_terminal": "Restarted {name} in {cwd}.",
    "configure_terminal": "Changed {name}.",
    "resize_terminal": "{name} has {cols} columns and {rows} rows.",
    "kill_terminal": "Ended {name}. Its history stays.",
    "accept_import": "Accepted {name}.",
}


def summary(operation: str, arguments: Mapping[str, Any], result: object) -> str | None:
    """None for a result that is there to be read."""
    match result:
        case models.Terminal() if operation in _OF_TERMINALS:
            deed = _OF_TERMINALS[operation].format_map(vars(result))
            remarks = getattr(result, "notice", None), result.condition, result.shortfall
            return " ".join(filter(None, [deed, *remarks]))
        case models.Outcome(state="running" | "starting") if operation == "start_command":
            deed = f"Started command {result.command_id} in {result.terminal}."
            return " ".join(filter(None, [deed, result.notice, result.condition]))
        case models.Terminal() if operation == "terminal_status":
            return _status(result)
        case models.Recording():
            frames = counted(len(result.frames), "frame")
            return f"{frames} of {result.terminal}. Assign them, or watch them with %pty replay."
        case models.Event():
            return f"Posted event {result.id}."
        case models.Listing() if operation.startswith("remove_"):
            kind, name = operation.removeprefix("remove_"), arguments.get("name")
            return f"Removed the {kind} {arguments.get(kind, name)}."
    return None


def abridged(result: object) -> object:
    """One record as the row that it has in its list, which leaves out variables and flags."""
    match result:
        case models.Watch():
            return models.Watches(watches=[result])
        case models.Sandbox():
            return models.Sandboxes(sandboxes=[result])
    return result


def _status(terminal: models.Terminal) -> str:
    code = terminal.last_exit_code if terminal.state == "running" else terminal.exit_code
    doing = f"running `{terminal.command}`" if terminal.busy else activity(terminal)
    facts = {
        f"{terminal.name} ({terminal.id}) is {doing} in {terminal.cwd}.": True,
        f"Its last exit code is {code}.": code is not None,
        f"It has printed {counted(terminal.lines, 'line')}.": True,
        f"Workspace: {terminal.workspace}.": terminal.workspace,
        f"Sandbox: {terminal.sandbox}.": terminal.sandbox,
        f"Agents' access: {terminal.agent_access}.": True,
        "It is private.": not terminal.record,
        "It is pinned.": terminal.pinned,
    }
    remarks = terminal.condition, terminal.shortfall
    return " ".join([*(fact for fact, holds in facts.items() if holds), *filter(None, remarks)])
