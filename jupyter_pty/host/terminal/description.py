"""What callers and pages are told of a terminal."""

from jupyter_pty import models, secrets
from jupyter_pty.host.terminal.hosted import HostedTerminal

_BYTES_PER_TOKEN = 4


def describe(terminal: HostedTerminal) -> models.Terminal:
    record, current, latest = terminal.record, terminal.commands.current, terminal.commands.latest
    return models.Terminal(
        id=record.id,
        name=record.name,
        state=record.state,
        busy=current is not None,
        command=current.command if current else None,
        command_id=latest.id if latest else None,
        last_exit_code=terminal.commands.last_exit_code,
        pid=terminal.live.pid if terminal.live else None,
        cwd=terminal.cwd(),
        cols=record.cols,
        rows=record.rows,
        exit_code=record.exit_code,
        lines=terminal.recorder.lines().total,
        bytes=terminal.recorder.size,
        estimated_tokens=-(-terminal.recorder.text_bytes // _BYTES_PER_TOKEN),
        viewers=len(terminal.viewers),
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
        pending=_is_pending(terminal),
        record=not record.private,
        pinned=record.pinned,
        accepted=record.accepted,
        shortfall=record.shortfall if terminal.live else None,
    )


def summary(terminal: HostedTerminal) -> object:
    """Differs whenever a page should show the terminal differently, its output aside."""
    record, current = terminal.record, terminal.commands.current
    return (
        (record.name, record.state, record.cwd, record.cols, record.rows, record.agent_access),
        (current and current.id, terminal.commands.last_exit_code, len(terminal.viewers)),
        (record.source, record.client, terminal.live and terminal.live.pid),
        (record.workspace, record.pinned, record.accepted, _is_pending(terminal)),
        (record.shell, tuple(record.env.items()), tuple(record.startup_commands)),
    )


def _is_pending(terminal: HostedTerminal) -> bool:
    live = terminal.live
    if live is None or (shell := live.shell) is None:
        return False
    return shell.lacks_profile and (shell.has_prompted or not shell.state.startup)
