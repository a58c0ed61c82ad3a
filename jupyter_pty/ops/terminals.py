"""Creating, inspecting and ending terminals."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import AgentAccess, Deleted, Terminal, Terminals, TerminalState
from jupyter_pty.ops.types import Cols, Rows

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host


async def create_terminal(
    host: "Host",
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
        record: False keeps it off the disk.
    """
    terminal = await host.terminals.create(
        caller,
        name=name,
        shell=shell,
        program=program,
        cwd=cwd,
        env=env,
        startup_commands=startup_commands,
        cols=cols,
        rows=rows,
        private=not record,
    )
    return terminal.describe()


async def list_terminals(
    host: "Host", caller: Caller, *, state: TerminalState | None = None
) -> Terminals:
    """List terminals, live and ended, with what each is running.

    Args:
        state: Only those in this state.
    """
    described = (terminal.describe() for terminal in host.terminals.seen_by(caller))
    return Terminals(terminals=[each for each in described if state in (None, each.state)])


async def terminal_status(host: "Host", caller: Caller, terminal: str | None = None) -> Terminal:
    """Describe one terminal.

    Args:
        terminal: Name or id. Default: this project's.
    """
    return host.terminals.find(terminal, caller).describe()


async def configure_terminal(
    host: "Host",
    caller: Caller,
    terminal: str | None = None,
    *,
    name: str | None = None,
    agent_access: AgentAccess | None = None,
    pinned: bool | None = None,
) -> Terminal:
    """Rename a terminal, or say what agents may do with it.

    Args:
        terminal: Name or id. Default: this project's.
        name: The new name.
        agent_access: Only a person can change it, never an agent.
        pinned: Spare its history from pruning.
    """
    target = host.terminals.find(terminal, caller)
    host.terminals.configure(target, caller, name=name, agent_access=agent_access, pinned=pinned)
    return target.describe()


async def resize_terminal(
    host: "Host",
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
    target = host.terminals.find(terminal, caller)
    target.resize(cols or target.record.cols, rows or target.record.rows)
    return target.describe()


async def kill_terminal(
    host: "Host", caller: Caller, terminal: str | None = None, *, signal: str = "HUP"
) -> Terminal:
    """End a terminal and all its processes. Its history stays.

    Args:
        terminal: Name or id. Default: this project's.
        signal: Sent first; KILL follows.
    """
    target = host.terminals.find(terminal, caller)
    await host.terminals.kill(target, signal)
    return target.describe()


async def restart_terminal(
    host: "Host", caller: Caller, terminal: str | None = None, *, fresh: bool = False
) -> Terminal:
    """End a terminal's processes and start its shell or program again, in its last folder.

    It keeps its name, profile and history.

    Args:
        terminal: Name or id. Default: this project's.
        fresh: Start in the caller's folder and environment instead, as a new terminal would.
    """
    target = host.terminals.find(terminal, caller)
    await host.terminals.restart(target, caller, fresh=fresh)
    return target.describe()


async def delete_terminal(host: "Host", caller: Caller, terminal: str) -> Deleted:
    """End a terminal and erase its history.

    Args:
        terminal: Name or id.
    """
    target = host.terminals.find(terminal, caller)
    await host.terminals.delete(target, caller)
    return Deleted(terminal=target.name)
