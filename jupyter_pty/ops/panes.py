"""The grid of panes in JupyterLab, its saved layouts, and links into the browser."""

import os
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

from annotated_types import Ge, Le

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Direction, Layout, Layouts, Link, PaneKind, Panes
from jupyter_pty.ops.types import Count
from jupyter_pty.state import servers

if TYPE_CHECKING:
    from jupyter_pty.host.panes.grid import Grid
    from jupyter_pty.host.panes.layouts import Layouts as LayoutsService
    from jupyter_pty.host.terminal.terminals import Terminals
    from jupyter_pty.state.paths import StateFolder

Line = Annotated[int, Ge(1), Le(2**53)]


async def open_pane(
    grid: "Grid",
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    *,
    path: str | None = None,
    kind: PaneKind | None = None,
    line: Line | None = None,
    beside: str | None = None,
    direction: Direction = "right",
) -> Panes:
    """Show a terminal, a folder or a file in JupyterLab's grid, now or when a browser next opens.

    Args:
        terminal: Name or id. Default, with no path: this project's.
        path: A file or folder to show instead.
        kind: For a file: `viewer` (the default) or `editor`.
        line: The file's line to show.
        beside: A pane's id. Default: the focused one.
        direction: Where it goes; `tab` shares that pane's place.
    """
    if path is not None and terminal is not None:
        raise PtyError("invalid", "Give either a terminal or a path, not both.")
    if path is None:
        content = grid.terminal_pane(terminals.find(terminal, caller), kind)
    else:
        content = grid.path_pane(path, caller.cwd, kind, line)
    grid.open(content, beside, direction)
    return grid.describe(caller)


async def list_panes(grid: "Grid", caller: Caller) -> Panes:
    """List the panes of JupyterLab's grid."""
    return grid.describe(caller)


async def focus_pane(grid: "Grid", caller: Caller, pane: str) -> Panes:
    """Bring a pane to the front.

    Args:
        pane: Its id.
    """
    grid.focus(pane)
    return grid.describe(caller)


async def close_pane(grid: "Grid", caller: Caller, pane: str) -> Panes:
    """Close a pane. Its terminal runs on.

    Args:
        pane: Its id.
    """
    grid.close(pane)
    return grid.describe(caller)


async def arrange_panes(
    grid: "Grid",
    caller: Caller,
    *,
    tree: dict[str, Any],
    revision: Count,
    focused: str | None = None,
) -> Panes:
    """Move and resize the open panes, as dragging them does.

    Args:
        tree: As list_panes gives it, holding each open pane once.
        revision: The one that was rearranged; if the grid has changed since, nothing happens.
        focused: A pane's id.
    """
    grid.arrange(tree, revision, focused)
    return grid.describe(caller)


async def follow_rename(
    layouts: "LayoutsService", grid: "Grid", caller: Caller, path: str, to: str
) -> Panes:
    """Point panes and saved layouts at the new name of a file or folder. It renames nothing.

    Args:
        path: Its old path.
        to: Its new one.
    """
    old, new = (
        os.path.normpath(os.path.join(caller.cwd, os.path.expanduser(each))) for each in (path, to)
    )
    grid.follow_rename(old, new)
    layouts.follow_rename(old, new)
    return grid.describe(caller)


async def save_layout(layouts: "LayoutsService", caller: Caller, name: str) -> Layout:
    """Save the grid under a name, in place of any layout of that name.

    Args:
        name: The layout's.
    """
    return layouts.save(name)


async def load_layout(layouts: "LayoutsService", grid: "Grid", caller: Caller, name: str) -> Panes:
    """Replace the grid with a saved layout. Ended terminals get new shells; nothing is run again.

    Args:
        name: The layout's.
    """
    await layouts.load(name, caller)
    return grid.describe(caller)


async def list_layouts(layouts: "LayoutsService", caller: Caller) -> Layouts:
    """List the saved layouts."""
    return layouts.describe()


async def remove_layout(layouts: "LayoutsService", caller: Caller, name: str) -> Layouts:
    """Remove a saved layout, and list those that are left.

    Args:
        name: The layout's.
    """
    layouts.remove(name)
    return layouts.describe()


async def web_url(
    terminals: "Terminals", folder: "StateFolder", caller: Caller, terminal: str | None = None
) -> Link:
    """Give a link that opens a terminal in JupyterLab, for a person to watch or take over.

    Args:
        terminal: Name or id. Default: this project's.
    """
    target = terminals.find(terminal, caller)
    server = caller.server_url or servers.best_url(folder, target.record.cwd)
    if server is None:
        raise PtyError(
            "unavailable",
            "No Jupyter server is running with jupyter-pty. Start one with `jupyter lab`, or "
            f"watch in a terminal with `jupyter pty attach {target.record.id}`.",
        )
    return Link(url=f"{server.rstrip('/')}/lab?{urlencode({'pty': target.record.id})}")
