"""Searching all output and all commands."""

import os
from typing import TYPE_CHECKING, Annotated

from annotated_types import Ge, Le

from jupyter_pty.caller import Caller
from jupyter_pty.models import Commands, Matches, Source
from jupyter_pty.ops.types import Count, Limit, Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.commands.archive import Archive
    from jupyter_pty.host.terminal.terminals import Terminals

Context = Annotated[int, Ge(0), Le(100)]


async def search_output(
    archive: "Archive",
    terminals: "Terminals",
    caller: Caller,
    query: str,
    *,
    regex: bool = False,
    ignore_case: bool = False,
    terminal: str | None = None,
    command_id: Count | None = None,
    newer_than: Seconds | None = None,
    context: Context = 0,
    limit: Limit = 20,
    page: str | None = None,
) -> Matches:
    """Search everything that terminals have ever printed, newest first.

    An agent gets the hits of its own project first.

    Args:
        query: Literal text.
        regex: The query is an RE2 regex.
        ignore_case: Match either case.
        terminal: Name or id. Default: all.
        command_id: Only in this command's output.
        newer_than: An age in seconds, or a Unix time.
        context: Lines to show around each hit.
        limit: Hits per page.
        page: The next_page of the last reply.
    """
    target, command = None, None
    if terminal is not None or command_id is not None:
        target, command = await terminals.find_with_command(terminal, command_id, caller)
    return await archive.search(
        caller,
        query,
        regex=regex,
        ignore_case=ignore_case,
        terminal=target,
        command=command,
        newer_than=newer_than,
        context=context,
        limit=limit,
        page=page,
    )


async def list_commands(
    archive: "Archive",
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    *,
    query: str | None = None,
    failed: bool | None = None,
    source: Source | None = None,
    cwd: str | None = None,
    limit: Limit = 20,
) -> Commands:
    """List the commands that people and agents have run, newest first, with their exit codes.

    Args:
        terminal: Name or id. Default: all.
        query: Text in the command.
        failed: Only failures; if false, only successes.
        source: Who ran it.
        cwd: Run in this folder or below.
        limit: The most to list.
    """
    if cwd is not None:
        cwd = os.path.normpath(os.path.join(caller.cwd, os.path.expanduser(cwd)))
    commands = await archive.commands(
        caller,
        terminal=None if terminal is None else terminals.find(terminal, caller),
        query=query,
        failed=failed,
        source=source,
        cwd=cwd,
        limit=limit,
    )
    return Commands(commands=commands)
