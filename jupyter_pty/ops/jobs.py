"""Seeing every long command at a glance."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Jobs, JobSettings
from jupyter_pty.ops.types import Count, Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.jobs.monitor import Monitor
    from jupyter_pty.host.jobs.table import JobTable
    from jupyter_pty.host.registries.workspaces import Workspaces
    from jupyter_pty.host.terminal.terminals import Terminals

_MOST_VARIABLES = 50


async def list_jobs(
    job_table: "JobTable",
    workspaces: "Workspaces",
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    *,
    workspace: str | None = None,
    ended: Count = 20,
) -> Jobs:
    """List running and lately ended jobs: their progress, usage and what ended them.

    Args:
        terminal: Only this one's. Default: those of all.
        workspace: Only those of its members.
        ended: At most this many of the ended ones.
    """
    if workspace is not None and caller.sandbox is None:
        workspaces.find(workspace)
    among = terminals.seen_by(caller, None if workspace is None else ("workspace", workspace))
    if terminal is not None:
        chosen = terminals.find(terminal, caller).record
        among = [chosen] if workspace in (None, chosen.workspace) else []
    elif caller.hides_secrets:  # The table will be saved with a notebook.
        private = {each.id for each in terminals.seen_by(caller, ("private", True))}
        among = [each for each in among if each.id not in private]
    return await job_table.list_of(caller, among, ended)


async def configure_job(
    jobs: "Monitor",
    terminals: "Terminals",
    caller: Caller,
    command_id: Count,
    *,
    variables: dict[str, str] | None = None,
    stalled_after: Seconds | None = None,
) -> JobSettings:
    """Label a command as `--var` does in a notebook, or say when it counts as stalled.

    Args:
        command_id: The command.
        variables: Shown in the table of jobs and in plots. Its shell does not get them.
        stalled_after: Seconds of silence and idleness, in place of the setting. 0 is never.
    """
    if len(variables or ()) > _MOST_VARIABLES:
        raise PtyError("limit", f"A job is labelled with at most {_MOST_VARIABLES} variables.")
    terminal, command = await terminals.find_with_command(None, command_id, caller)
    assert command is not None
    return jobs.configure(terminal, command, variables, stalled_after)
