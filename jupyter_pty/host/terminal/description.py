"""What callers and pages are told of a terminal."""

from typing import NamedTuple

from jupyter_pty import models, secrets
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.link.child import Reach
from jupyter_pty.host.output.lines import count_lines
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Ended
from jupyter_pty.term.shell.stack import NestedShell

_BYTES_PER_TOKEN = 4


def describe(terminal: HostedTerminal | Ended) -> models.Terminal:
    record = terminal.record
    if isinstance(terminal, Ended):
        extent, latest = terminal.extent, terminal.extent.last_command
        lines = extent.lines + count_lines(extent.tail)
        size, text_bytes, cwd = extent.recording_bytes, extent.text_bytes, record.cwd
    else:
        recorder, latest = terminal.recorder, terminal.commands.latest
        lines = recorder.lines().total
        size, text_bytes, cwd = recorder.size, recorder.text_bytes, terminal.command_cwd()
    current, last_exit_code, pid, viewers, is_pending, nested, reach, risk = _activity(terminal)
    condition = reach.in_words(record.sandbox) or record.cause
    return models.Terminal(
        id=record.id,
        name=record.name,
        state=record.state,
        busy=current is not None,
        command=current.command if current else None,
        command_id=latest.id if latest else None,
        last_exit_code=last_exit_code,
        pid=pid,
        cwd=cwd,
        cols=record.cols,
        rows=record.rows,
        exit_code=record.exit_code,
        lines=lines,
        bytes=size,
        estimated_tokens=-(-text_bytes // _BYTES_PER_TOKEN),
        viewers=viewers,
        created=record.created,
        last_activity=record.last_activity,
        shell=record.shell,
        program=record.program,
        env=secrets.masked(record.env),
        startup_commands=record.startup_commands,
        agent_access=record.agent_access,
        source=record.source,
        client=record.client,
        stock=record.stock,
        workspace=record.workspace,
        sandbox=record.sandbox,
        pending=is_pending,
        record=not record.private,
        pinned=record.pinned,
        accepted=record.accepted,
        shortfall=record.shortfall if pid else None,
        nested=nested,
        durable=not risk,
        connected=reach.cut_at is None,
        disconnected_since=reach.cut_at,
        needs_login=reach.needs_login,
        queued=reach.queued,
        condition=condition or risk,
        steps=reach.steps(record.sandbox),
    )


def summary(terminal: HostedTerminal | Ended) -> object:
    """Differs whenever a page should show the terminal differently, its output aside."""
    record, (current, *activity) = terminal.record, _activity(terminal)
    return (
        (record.name, record.state, record.cwd, record.cols, record.rows, record.agent_access),
        (current and current.id, *activity),
        (record.source, record.client, record.workspace, record.pinned, record.accepted),
        (record.shell, tuple(record.env.items()), tuple(record.startup_commands)),
    )


class _Activity(NamedTuple):
    current: CommandRecord | None = None
    last_exit_code: int | None = None
    pid: int | None = None
    viewers: int = 0
    is_pending: bool = False
    nested: models.NestedShell | None = None
    reach: Reach = Reach()
    risk: str | None = None


def _activity(terminal: HostedTerminal | Ended) -> _Activity:
    if isinstance(terminal, Ended):
        latest = terminal.extent.last_command
        current = latest if latest and latest.duration is None else None  # As an import may have.
        return _Activity(current, latest.exit_code if latest else None)
    live, commands = terminal.live, terminal.commands
    shell = live.shell if live else None
    return _Activity(
        commands.current,
        commands.last_exit_code,
        live.child.pid if live else None,
        len(terminal.viewers),
        shell is not None
        and shell.lacks_profile
        and (shell.has_prompted or not shell.state.startup),
        _nested(commands.nested) if commands.nested else None,
        live.child.reach if live else Reach(),
        live.risk if live else None,
    )


def _nested(shell: NestedShell) -> models.NestedShell:
    return models.NestedShell(
        shell=shell.session.dialect,
        login=shell.login,
        command_id=shell.command_id,
        handed_over=shell.is_handed_over,
    )
