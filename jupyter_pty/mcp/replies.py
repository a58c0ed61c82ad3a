"""Every kind of result as text for a model. A kind with no wording of its own lists its fields."""

import dataclasses
import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

from jupyter_pty import models
from jupyter_pty.mcp.events import event_reply, events_reply, watch_reply, watches_reply
from jupyter_pty.mcp.files import exported_reply, notice, recording_reply, review_reply
from jupyter_pty.mcp.groups import (
    broadcast_reply,
    sandbox_line,
    waited_reply,
    workspace_line,
    workspace_rows,
)
from jupyter_pty.mcp.jobs import job_line
from jupyter_pty.mcp.output import CONDITION_CHARS, outcome_reply, output_reply, screen_reply
from jupyter_pty.mcp.searches import matches_reply
from jupyter_pty.mcp.text import Reply, call, clipped, counted, one_line, span
from jupyter_pty.system import signals

_DESCRIBING = ("terminal_status", "configure_terminal", "resize_terminal")


def reply_for(result: Any, arguments: Mapping[str, Any], most: int, tool: str = "") -> Reply:
    """Some kinds of reply cut themselves to `most` bytes. The caller cuts the others."""
    match result:
        case models.Outcome() if tool == "start_command":  # It has named the terminal itself.
            return outcome_reply(result, {**arguments, "terminal": result.terminal}, most)
        case models.Outcome():
            return outcome_reply(result, arguments, most)
        case models.Output():
            return output_reply(result, arguments)
        case models.Screen():
            return screen_reply(result, arguments, most)
        case models.Matches():
            return matches_reply(result, arguments)
        case models.Metrics():
            status = f"{counted(len(result), 'row')} of {result.total_rows}"
            status += ", thinned with spikes kept" * (len(result) < result.total_rows)
            notes = ("There are more names: ask for them by name",) * result.more_names
            return Reply(status, result.to_csv() if result else "", notes)
        case models.Terminal() if tool == "kill_terminal" and result.state != "running":
            return Reply(f"Ended {result.name}")
        case models.Terminal():
            return _terminal(result, in_full=tool in _DESCRIBING)
        case models.Terminals():
            # A long list is cut at its end, so the most useful come first.
            ordered = sorted(result, key=lambda t: (t.state != "running", -t.last_activity))
            return _list("terminal", map(_terminal_line, ordered))
        case models.Jobs():
            return _list("job", map(job_line, reversed(result.jobs)), ", newest first")
        case models.Commands():
            return _list("command", map(_command_line, result), ", newest first")
        case models.Checkpoint():
            read = call("read_output", terminal=result.terminal, checkpoint=result.id)
            return Reply(f"Checkpoint {_checkpoint_line(result)}", "", (f"What follows: {read}",))
        case models.Checkpoints():
            newest_first = reversed(result.checkpoints)
            return _list("checkpoint", map(_checkpoint_line, newest_first), ", newest first")
        case models.Diff():
            return _diff(result)
        case models.Deleted():
            return Reply(f"Deleted {result.terminal} and its history")
        case models.Watch():
            return watch_reply(result)
        case models.Watches():
            return watches_reply(result)
        case models.Event():
            return event_reply(result)
        case models.Events():
            return events_reply(result, arguments, most)
        case models.Workspace():
            members = result.terminals if isinstance(result, models.WorkspaceStatus) else []
            rows = [*workspace_rows(result), *map(_terminal_line, members)]
            return Reply(f"Workspace {workspace_line(result)}", "\n".join(rows))
        case models.Workspaces():
            return _list("workspace", map(workspace_line, result))
        case models.Waited():
            return waited_reply(result, most)
        case models.Broadcast():
            return broadcast_reply(result, most)
        case models.Sandbox():
            return Reply(f"Sandbox {sandbox_line(result)}")
        case models.Sandboxes():
            return _list("sandbox", map(sandbox_line, result))
        case models.Exported():
            return exported_reply(result)
        case models.ImportReview():
            return review_reply(result)
        case models.Recording():
            return recording_reply(result, arguments)
        case models.Redacted():
            where = clipped(", ".join(result.found_in) or result.terminal, 1000)
            return Reply(f"Erased from the history of {where}, count: {result.count}")
        case models.Health():
            return Reply(
                f"The host has {counted(len(result.problems), 'problem')}", _fields(result)
            )
    return Reply(type(result).__name__, _fields(result))


def _list(noun: str, lines: Iterable[str], order: str = "") -> Reply:
    rows = list(lines)
    return Reply(counted(len(rows), noun) + order * (len(rows) > 1), "\n".join(rows))


def _terminal(terminal: models.Terminal, *, in_full: bool) -> Reply:
    shown = {"shortfall"}
    if in_full:
        shown |= {"id", "pid", "shell", "program", "cols", "rows", "lines", "estimated_tokens"}
        shown |= {"viewers", "env", "startup_commands", "last_exit_code"}
    notes = (
        notice(terminal.notice) if isinstance(terminal, models.Restored | models.Imported) else ()
    )
    if terminal.condition:
        notes = (*notes, one_line(terminal.condition, CONDITION_CHARS))
    return Reply(_terminal_line(terminal), _fields(terminal, shown), notes)


def _terminal_line(terminal: models.Terminal) -> str:
    if terminal.state != "running":
        state = (
            "lost"
            if terminal.state == "lost"
            else _end(terminal.exit_code, is_far=bool(terminal.sandbox))
        )
    else:
        state = f"running `{one_line(terminal.command or '')}`" if terminal.busy else "idle"
    if terminal.agent_access == "read":
        state += ", read-only for you"
    cut_for = span(time.time() - (terminal.disconnected_since or 0))
    jobs = ", ".join(f"`{one_line(each)}`" for each in terminal.background[:3])
    marks = {
        f"in the background {jobs}": jobs,
        f"cut off for {cut_for}": not terminal.connected,
        "a person has to log in again": terminal.needs_login,
        f"pending in Slurm ({one_line(terminal.queued or '')})": terminal.queued,
        "not durable": not terminal.durable,
        one_line(terminal.condition or "").removesuffix("."): (
            terminal.state != "running" and terminal.condition
        ),
        f"workspace {terminal.workspace}": terminal.workspace,
        f"sandbox {terminal.sandbox}": terminal.sandbox,
        f"nested shell of {terminal.nested and terminal.nested.login}": terminal.nested,
        "a profile change waits for its prompt": terminal.pending,
        "not recorded": not terminal.record,
        "pinned": terminal.pinned,
        "an import that the user has yet to accept": not terminal.accepted,
    }
    state += "".join(f", {mark}" for mark, applies in marks.items() if applies)
    age = span(time.time() - terminal.last_activity)
    return f"{terminal.name}: {state}, in {clipped(terminal.cwd)}, last active {age} ago"


def _end(exit_code: int | None, *, is_far: bool) -> str:
    if exit_code is None or exit_code >= 0:
        return "ended" if exit_code is None else f"exited with {exit_code}"
    signal = signals.numbered(-exit_code, is_far=is_far)
    return f"ended by {signal.name if signal else f'signal {-exit_code}'}"


def _command_line(command: models.Command) -> str:
    if command.duration is None:
        state = "running"
    else:
        state = "lost" if command.exit_code is None else f"exit {command.exit_code}"
        state += f" after {span(command.duration)}" * (command.duration >= 1)
    where = f"{one_line(command.login)}:" if command.login else ""
    return (
        f"{command.id}. `{one_line(command.command)}` {state} | {command.terminal}, "
        f"{where}{clipped(command.cwd)}, by {one_line(command.client or command.source)}, "
        f"{span(time.time() - command.started)} ago"
    )


def _checkpoint_line(checkpoint: models.Checkpoint) -> str:
    note = f": {one_line(checkpoint.note)}" if checkpoint.note else ""
    return (
        f"{checkpoint.label} ({checkpoint.id}) after line {checkpoint.line} of "
        f"{checkpoint.terminal}, in {clipped(checkpoint.cwd)}{note}"
    )


def _diff(diff: models.Diff) -> Reply:
    def change(name: str, change: models.Change) -> str:
        before, after = ("(unset)" if v is None else one_line(v) for v in vars(change).values())
        return f"{name}: {before} -> {after}"

    rows = [change("folder", diff.cwd)] if diff.cwd else []
    rows += [change(f"${name}", each) for name, each in diff.env.items()]
    rows += map(_command_line, diff.commands)
    lines = max(0, diff.last_line - diff.first_line + 1)
    read = call("read_output", terminal=diff.terminal, since=diff.first_line - 1, head=lines)
    return Reply(
        f"{counted(len(diff.commands), 'command')} in {diff.terminal} "
        f"from {diff.start} to {diff.end or 'now'}",
        "\n".join(rows),
        (f"Their output: {read}",) if lines else (),
    )


def _fields(result: Any, only: set[str] | None = None) -> str:
    """A line for each field that holds something, and for each item of a list."""
    rows = []
    for name, value in dataclasses.asdict(result).items():
        if (only is None or name in only) and value not in (None, "", {}):
            rows += [
                f"{name}: {_value(v)}" for v in (value if isinstance(value, list) else [value])
            ]
    return "\n".join(rows)


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
