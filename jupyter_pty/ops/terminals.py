"""Creating, inspecting and ending terminals."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import AgentAccess, Deleted, Terminal, Terminals, TerminalState
from jupyter_pty.ops.types import Cols, Rows

if TYPE_CHECKING:
    from jupyter_pty.host.commands.starting import Starter
    from jupyter_pty.host.jobs.monitor import Monitor
    from jupyter_pty.host.registries.workspaces import Workspaces
    from jupyter_pty.host.terminal.terminals import Terminals as TerminalsService


async def create_terminal(
    starter: "Starter",
    terminals: "TerminalsService",
    caller: Caller,
    name: str | None = None,
    *,
    shell: str | None = None,
    program: str | None = None,
    cwd: str | None = None,
    env: dict[str, str] | None = None,
    startup_commands: list[str] | None = None,
    cols: Cols | None = None,
    rows: Rows | None = None,
    workspace: str | None = None,
    sandbox: str | None = None,
    record: bool = True,
) -> Terminal:
    """Start a terminal. Only needed for these options: run_command creates one by itself.

    Args:
        name: Default: a free one.
        shell: Default: the user's.
        program: A command line to run in place of the shell.
        cwd: The folder to start in.
        env: Variables to add.
        startup_commands: Run in each new shell.
        cols: Width.
        rows: Height.
        workspace: To join.
        sandbox: To run in. Default: this machine.
        record: False keeps it off the disk.
    """
    created = await starter.create(
        caller,
        name,
        shell=shell,
        program=program,
        cwd=cwd,
        env=env or {},
        startup_commands=startup_commands or [],
        cols=cols,
        rows=rows,
        private=not record,
        workspace=workspace or None,
        sandbox=sandbox or None,
    )
    return terminals.describe(created)


async def list_terminals(
    workspaces: "Workspaces",
    jobs: "Monitor",
    terminals: "TerminalsService",
    caller: Caller,
    *,
    state: TerminalState | None = None,
    workspace: str | None = None,
) -> Terminals:
    """List terminals, live and ended, with what each is running.

    Args:
        state: Only those in this state.
        workspace: Only its members.
    """
    if workspace is not None and caller.sandbox is None:
        workspaces.find(workspace)
    seen = terminals.seen_by(caller, None if workspace is None else ("workspace", workspace))
    chosen = [terminals.describe(each) for each in seen if state in (None, each.state)]
    await jobs.fill_in_background(chosen)
    return Terminals(terminals=chosen)


async def terminal_status(
    terminals: "TerminalsService", jobs: "Monitor", caller: Caller, terminal: str | None = None
) -> Terminal:
    """Describe one terminal.

    Args:
        terminal: Name or id. Default: this project's.
    """
    status = terminals.describe(terminals.find(terminal, caller))
    await jobs.fill_in_background([status])
    return status


async def configure_terminal(
    terminals: "TerminalsService",
    caller: Caller,
    terminal: str | None = None,
    *,
    name: str | None = None,
    set_env: dict[str, str] | None = None,
    unset_env: list[str] | None = None,
    startup_commands: list[str] | None = None,
    workspace: str | None = None,
    agent_access: AgentAccess | None = None,
    pinned: bool | None = None,
) -> Terminal:
    """Change a terminal's name, profile or workspace, or what agents may do with it.

    Variables reach a live shell at its next prompt, and are never typed into a running program.

    Args:
        terminal: Name or id. Default: this project's.
        name: The new name.
        set_env: Variables to add or change.
        unset_env: Names of variables to remove.
        startup_commands: For each later shell, in place of the present ones.
        workspace: One to join; empty leaves it.
        agent_access: Only a person can change it, never an agent.
        pinned: Spare its history from pruning.
    """
    target = terminals.find(terminal, caller)
    await terminals.configure(
        target,
        caller,
        name=name,
        set_env=set_env or {},
        unset_env=unset_env or [],
        startup_commands=startup_commands,
        workspace=workspace,
        agent_access=agent_access,
        pinned=pinned,
    )
    return terminals.describe(target)


async def resize_terminal(
    terminals: "TerminalsService",
    caller: Caller,
    terminal: str | None = None,
    *,
    cols: Cols | None = None,
    rows: Rows | None = None,
) -> Terminal:
    """Change a terminal's size.

    Args:
        terminal: Name or id. Default: this project's.
        cols: Width. Default: as it is.
        rows: Height. Default: as it is.
    """
    target = terminals.find(terminal, caller)
    target.sizing.set_own((cols or target.record.cols, rows or target.record.rows))
    return terminals.describe(target)


async def kill_terminal(
    terminals: "TerminalsService",
    caller: Caller,
    terminal: str | None = None,
    *,
    signal: str = "HUP",
) -> Terminal:
    """End a terminal and all its processes. Its history stays.

    Args:
        terminal: Name or id. Default: this project's.
        signal: Sent first; KILL follows.
    """
    target = terminals.find(terminal, caller)
    target.commands.note_signal(None, caller.sender)
    await terminals.kill(target, signal)
    target.forget_visits(caller)
    return terminals.describe(target)


async def restart_terminal(
    terminals: "TerminalsService",
    caller: Caller,
    terminal: str | None = None,
    *,
    fresh: bool = False,
) -> Terminal:
    """End a terminal's processes and start its shell or program again, in its last folder.

    It keeps its name, profile and history.

    Args:
        terminal: Name or id. Default: this project's.
        fresh: Start in the caller's folder and environment instead, as a new terminal would.
    """
    target = terminals.find(terminal, caller)
    target.commands.note_signal(None, caller.sender)
    await terminals.restart(target, caller, fresh=fresh)
    target.forget_visits(caller)
    return terminals.describe(target)


async def delete_terminal(terminals: "TerminalsService", caller: Caller, terminal: str) -> Deleted:
    """End a terminal and erase its history.

    Args:
        terminal: Name or id.
    """
    target = terminals.find(terminal, caller)
    await terminals.delete(target, caller)
    return Deleted(terminal=target.name)
