"""`configure_terminal`: everything is checked before anything changes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.models import AgentAccess


@dataclass(frozen=True, kw_only=True)
class Changes:
    """None leaves a value as it is."""

    name: str | None = None
    set_env: dict[str, str] = field(default_factory=dict)
    unset_env: list[str] = field(default_factory=list)
    startup_commands: list[str] | None = None
    workspace: str | None = None
    agent_access: AgentAccess | None = None
    pinned: bool | None = None


async def configure(
    terminal: HostedTerminal, caller: Caller, changes: Changes, rename: Callable[[str], None]
) -> None:
    record, services, sender = terminal.record, terminal.services, (caller.source, caller.client)
    if changes.agent_access is not None and caller.source == "agent":
        raise PtyError("forbidden", "Only the user can change what agents may do. Ask them.")
    env = launch.changed_variables(record.env, changes.set_env, changes.unset_env)
    launch.check_startup(changes.startup_commands or [], record.program)
    if changes.workspace is not None:
        access.check_unconfined(caller, "use a workspace")
    if changes.workspace:
        access.check_place(record, services.workspaces.find(changes.workspace))
    if changes.name is not None and changes.name != record.name:
        old_name = record.name
        rename(changes.name)
        terminal.note("renamed", sender, f"from {old_name} to {changes.name}")
    if changes.agent_access is not None and changes.agent_access != record.agent_access:
        terminal.note("agent_access", sender, changes.agent_access)
        record.agent_access = changes.agent_access
    if changes.pinned is not None:
        record.pinned = changes.pinned
    if changes.startup_commands is not None:
        record.startup_commands = changes.startup_commands
    before, record.env = profile_of(record, services.workspaces).env, env
    if changes.workspace is not None:
        record.workspace = changes.workspace or None
        services.journal.touch("workspaces")
    terminal.inheritance.drop(changes.unset_env)
    terminal.save()
    changed = before.items() ^ profile_of(record, services.workspaces).env.items()
    if variables := {*changes.set_env, *changes.unset_env, *(name for name, _ in changed)}:
        await terminal.sync_profile(variables)
