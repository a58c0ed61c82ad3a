"""Taking any result apart, so that one with no form of its own can still be shown."""

import dataclasses
import shlex
from collections.abc import Iterator
from typing import Any

from jupyter_pty import models

INSTANTS = frozenset(
    {
        *("created", "started", "saved", "time", "disconnected_since"),
        *("last_activity", "last_match", "last_used", "last_sent"),
    }
)
"""The fields that hold a Unix time."""


def fields_of(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value by its name. One that is nested has a name such as `counts.lines`."""
    named = record if isinstance(record, dict) else vars(record)
    for name, value in named.items():
        if name == "steps" and isinstance(value, list):
            continue  # Each interface words them.
        if isinstance(value, dict) or dataclasses.is_dataclass(value):
            yield from fields_of(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            for item in value:
                yield from fields_of({name: item}, prefix)
        else:
            yield f"{prefix}{name}", value


def cells_of(record: Any) -> dict[str, Any]:
    """The values that fit in a row of a table."""
    if not dataclasses.is_dataclass(record):
        return {"value": record}
    return {
        name: value
        for name, value in vars(record).items()
        if not (isinstance(value, list | dict) or dataclasses.is_dataclass(value))
    }


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else str(value)


def activity(terminal: models.Terminal) -> str:
    """`state`, with `running` told apart by whether a command runs."""
    if terminal.state == "running":
        return "busy" if terminal.busy else "idle"
    return terminal.state


def scope(watch: models.Watch) -> str:
    return watch.terminal or (f"workspace {watch.workspace}" if watch.workspace else "all")


def reach(sandbox: models.Sandbox) -> str:
    if sandbox.kind == "slurm":
        login = ["ssh", *sandbox.ssh_options, sandbox.host] if sandbox.host else []
        return shlex.join([*login, "sbatch", *sandbox.options])
    if sandbox.kind != "bubblewrap":
        return shlex.join([*sandbox.options, sandbox.host] if sandbox.host else sandbox.argv)
    folders = [f"writes {each}" for each in sandbox.writable]
    folders += [f"reads {each}" for each in sandbox.readable]
    folders += ["GPUs"] * sandbox.gpus
    return ", ".join([*folders, "network" if sandbox.network else "no network"])


def event_text(event: models.Event) -> str:
    exit_code = f" (exit {event.exit_code})" if event.exit_code else ""
    return event.text + exit_code + (f" ({event.dropped:,} dropped)" if event.dropped else "")


def trouble(result: models.BroadcastResult) -> str | None:
    """None if the command succeeded there."""
    outcome = result.outcome
    if outcome is None:
        return f"refused: {result.error.message if result.error else ''}"
    if outcome.state == "finished":
        return f"exit code {outcome.exit_code}" if outcome.exit_code else None
    states = {"running": "still running", "waiting_input": "waits for input"}
    return states.get(outcome.state, outcome.state)


def starts_with(profile: models.ImportedProfile) -> Iterator[tuple[str, str]]:
    facts = [
        ("program", profile.program),
        *(("runs", command) for command in profile.startup_commands),
        ("shell", profile.shell),
        ("folder", profile.cwd),
        *(("sets", f"{name}={value}") for name, value in profile.env.items()),
    ]
    return ((what, value) for what, value in facts if value is not None)


def numbered_lines(match: models.Match) -> Iterator[tuple[int, str]]:
    """The line that was found, in its context."""
    return enumerate([*match.before, match.text, *match.after], match.line - len(match.before))
