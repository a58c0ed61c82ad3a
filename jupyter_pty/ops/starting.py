"""Starting jobs that run on by themselves, and waiting for several."""

from typing import TYPE_CHECKING, Literal

from jupyter_pty.caller import Caller
from jupyter_pty.models import Outcome, Restored, Waited
from jupyter_pty.ops.types import Count, MaxChars, Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.commands.runner import Runner
    from jupyter_pty.host.commands.several import Several
    from jupyter_pty.host.commands.starting import Starter
    from jupyter_pty.host.terminal.terminals import Terminals


async def start_command(
    runner: "Runner",
    caller: Caller,
    command: str,
    terminal: str | None = None,
    *,
    workspace: str | None = None,
    sandbox: str | None = None,
    request_id: str | None = None,
) -> Outcome:
    """Start a job in a new shell, in the caller's folder and environment, and return at once.

    Args:
        command: Shell text, of any number of lines.
        terminal: Name or id. If it exists, it must be idle. Default: a new one.
        workspace: For the terminal to join. Its folder and variables come first.
        sandbox: To run in, with the folder and variables that it gives.
        request_id: A retry with the same one starts nothing twice.
    """
    return await runner.start(
        caller, terminal, command, request_id, workspace=workspace or None, sandbox=sandbox or None
    )


async def copy_terminal(
    starter: "Starter",
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    name: str | None = None,
) -> Restored:
    """Open a new terminal with another's present folder and exported variables.

    It has the same shell, workspace and sandbox, and is private if the other is.

    Args:
        terminal: Name or id. Default: this project's.
        name: Of the new one. Default: a free one.
    """
    return await starter.copy(terminals.find(terminal, caller), name, caller)


async def wait_for_jobs(
    several: "Several",
    caller: Caller,
    terminals: list[str] | None = None,
    *,
    command_ids: list[Count] | None = None,
    workspace: str | None = None,
    until: Literal["all", "any"] = "all",
    timeout: Seconds | None = None,
    max_chars: MaxChars = 1000,
) -> Waited:
    """Wait until all or any of several jobs have ended or ask for input.

    Args:
        terminals: The latest command of each.
        command_ids: These commands.
        workspace: The latest of each member.
        until: How many.
        timeout: Seconds to wait.
        max_chars: Output of each.
    """
    return await several.wait(
        caller,
        terminals or [],
        command_ids or [],
        workspace or None,
        until=until,
        timeout=timeout,
        max_chars=max_chars,
    )
