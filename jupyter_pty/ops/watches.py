"""Watching output for patterns."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Alerts, Route, Watch, Watches

if TYPE_CHECKING:
    from jupyter_pty.host.events.watches import Watches as WatchesService
    from jupyter_pty.host.registries.workspaces import Workspaces
    from jupyter_pty.host.terminal.terminals import Terminals


async def add_watch(
    watches: "WatchesService",
    terminals: "Terminals",
    workspaces: "Workspaces",
    caller: Caller,
    pattern: str,
    terminal: str | None = None,
    *,
    regex: bool = False,
    ignore_case: bool = False,
    workspace: str | None = None,
    label: str | None = None,
    capture: str | int = "none",
    route: Route = "notification",
    enabled: bool = True,
) -> Watch:
    """Watch for lines that match from now on. Each becomes an event of kind `watch`.

    Args:
        pattern: Text to look for within a line.
        terminal: Name or id. Default: all, or those of the workspace.
        regex: The pattern is an RE2 regular expression.
        ignore_case: Upper and lower case are the same.
        workspace: Watch its terminals, present and future.
        label: What its events are called. Default: the pattern.
        capture: What to keep after a match: `command` (until it ends), `quiet` (until the
            output pauses), a number of lines, or `none`.
        route: Where JupyterLab shows a match.
        enabled: False adds it switched off.
    """
    return watches.add(
        caller,
        None if terminal is None else terminals.find(terminal, caller),
        workspace=None if workspace is None else workspaces.find(workspace).name,
        pattern=pattern,
        regex=regex,
        ignore_case=ignore_case,
        label=label or "",
        capture=capture,
        route=route,
        enabled=enabled,
    )


async def list_watches(
    watches: "WatchesService",
    terminals: "Terminals",
    workspaces: "Workspaces",
    caller: Caller,
    terminal: str | None = None,
    *,
    workspace: str | None = None,
) -> Watches:
    """List the watches, with how often each has matched.

    Args:
        terminal: Name or id: only those that apply to it, counted there. Default: all.
        workspace: Only this workspace's own.
    """
    return watches.describe(
        caller,
        None if terminal is None else terminals.find(terminal, caller),
        None if workspace is None else workspaces.find(workspace).name,
    )


async def configure_watch(
    watches: "WatchesService",
    caller: Caller,
    watch: str,
    *,
    enabled: bool | None = None,
    pattern: str | None = None,
    regex: bool | None = None,
    ignore_case: bool | None = None,
    label: str | None = None,
    capture: str | int | None = None,
    route: Route | None = None,
) -> Watch:
    """Switch a watch on or off, or change it. What is left out stays as it is.

    Args:
        watch: Its id or label.
        enabled: Whether it is on.
        pattern: Text to look for within a line.
        regex: The pattern is an RE2 regular expression.
        ignore_case: Upper and lower case are the same.
        label: What its events are called.
        capture: `command`, `quiet`, a number of lines, or `none`.
        route: Where JupyterLab shows a match.
    """
    return watches.configure(
        caller,
        watch,
        enabled=enabled,
        pattern=pattern,
        regex=regex,
        ignore_case=ignore_case,
        label=label,
        capture=capture,
        route=route,
    )


async def remove_watch(watches: "WatchesService", caller: Caller, watch: str) -> Watches:
    """Remove a watch, and list those that are left. Its events stay.

    Args:
        watch: Its id or label.
    """
    watches.remove(caller, watch)
    return watches.describe(caller)


async def list_alerts(
    terminals: "Terminals", watches: "WatchesService", caller: Caller, terminal: str | None = None
) -> Alerts:
    """List the unread alerts: for each watch in each terminal, its first match and a count.

    Args:
        terminal: Name or id. Default: all.
    """
    target = None if terminal is None else terminals.find(terminal, caller)
    return watches.list_alerts(caller, target)


async def dismiss_alerts(
    terminals: "Terminals",
    watches: "WatchesService",
    caller: Caller,
    ids: list[str] | None = None,
    *,
    terminal: str | None = None,
) -> Alerts:
    """Mark alerts as read, and list those that are left. A later match begins a new one.

    Args:
        ids: Default: all. One that is read already is passed over.
        terminal: Name or id: only its alerts.
    """
    target = None if terminal is None else terminals.find(terminal, caller)
    watches.dismiss_alerts(caller, target, ids)
    return watches.list_alerts(caller)
