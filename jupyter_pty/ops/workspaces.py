"""Workspaces, and running one command in many terminals."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Broadcast, Variables, Workspace, Workspaces, WorkspaceStatus
from jupyter_pty.ops.types import MaxChars, Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.commands.expanding import Expander
    from jupyter_pty.host.commands.several import Several
    from jupyter_pty.host.registries.workspaces import Workspaces as WorkspacesService


async def create_workspace(
    workspaces: "WorkspacesService",
    caller: Caller,
    name: str,
    *,
    env: dict[str, str] | None = None,
    cwd: str | None = None,
    shell: str | None = None,
    startup_commands: list[str] | None = None,
    sandbox: str | None = None,
) -> Workspace:
    """Create a named group whose terminals share a profile. A terminal's own values win.

    Args:
        name: The workspace's.
        env: Variables for its terminals.
        cwd: The folder in which they start.
        shell: Their shell.
        startup_commands: Run in each new shell, before the terminal's own.
        sandbox: Where they run. Default: this machine.
    """
    record = workspaces.create(
        caller,
        name,
        env=env,
        cwd=cwd,
        shell=shell,
        startup_commands=startup_commands,
        sandbox=sandbox,
    )
    return workspaces.describe(record, caller)


async def configure_workspace(
    workspaces: "WorkspacesService",
    caller: Caller,
    name: str,
    *,
    env: dict[str, str] | None = None,
    set_env: dict[str, str] | None = None,
    unset_env: list[str] | None = None,
    cwd: str | None = None,
    shell: str | None = None,
    startup_commands: list[str] | None = None,
    sandbox: str | None = None,
) -> Workspace:
    """Change a workspace. Variables reach each live shell at its next prompt.

    The rest holds for shells that start later; apply_workspace brings it to live ones.

    Args:
        name: The workspace's.
        env: The same as set_env.
        set_env: Variables to add or change.
        unset_env: Names of variables to remove.
        cwd: The folder; empty for none.
        shell: The shell; empty for the default.
        startup_commands: In place of the present ones.
        sandbox: For new terminals; empty for this machine.
    """
    record = await workspaces.configure(
        caller,
        name,
        (env or {}) | (set_env or {}),
        unset_env or [],
        cwd=cwd,
        shell=shell,
        startup_commands=startup_commands,
        sandbox=sandbox,
    )
    return workspaces.describe(record, caller)


async def list_workspaces(workspaces: "WorkspacesService", caller: Caller) -> Workspaces:
    """List the workspaces, with their members."""
    return workspaces.listing(caller)


async def workspace_status(
    workspaces: "WorkspacesService", caller: Caller, name: str
) -> WorkspaceStatus:
    """Describe a workspace and what each of its terminals is doing.

    Args:
        name: The workspace's.
    """
    return workspaces.status(name, caller)


async def apply_workspace(
    workspaces: "WorkspacesService", caller: Caller, name: str
) -> WorkspaceStatus:
    """Give each live member the variables, folder and startup commands again, at its next prompt.

    Args:
        name: The workspace's.
    """
    await workspaces.apply(name, caller)
    return workspaces.status(name, caller)


async def remove_workspace(
    workspaces: "WorkspacesService", caller: Caller, name: str
) -> Workspaces:
    """Remove a workspace, and list those that are left. Its terminals run on, without its profile.

    Args:
        name: The workspace's.
    """
    await workspaces.remove(name, caller)
    return workspaces.listing(caller)


async def preview_variables(
    expander: "Expander",
    caller: Caller,
    text: str,
    *,
    terminal: str | None = None,
    workspace: str | None = None,
    sandbox: str | None = None,
) -> Variables:
    """Read the text of a .env file, with its quotes, $NAME and ~. This changes nothing.

    Args:
        text: NAME=value, one to a line.
        terminal: Take $NAME from its shell. Default: from the caller.
        workspace: Take it from a live member, or else from the profile and the caller.
        sandbox: Take it from a terminal that runs there.
    """
    return await expander.preview(caller, text, terminal, workspace, sandbox)


async def broadcast(
    several: "Several",
    caller: Caller,
    command: str,
    *,
    terminals: list[str] | None = None,
    workspace: str | None = None,
    timeout: Seconds | None = None,
    max_chars: MaxChars = 2000,
    request_id: str | None = None,
) -> Broadcast:
    """Run one command in many terminals at once, and give each one's outcome or refusal.

    Args:
        command: Shell text, of any number of lines.
        terminals: Names or ids.
        workspace: Its members, in place of those.
        timeout: Seconds to wait; 0 returns at once.
        max_chars: Each terminal's longer output is cut to its head and tail.
        request_id: A retry with the same one runs nothing twice.
    """
    return await several.run(
        caller,
        command,
        terminals,
        workspace,
        timeout=timeout,
        max_chars=max_chars,
        request_id=request_id,
    )
