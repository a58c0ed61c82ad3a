"""The grid of panes in JupyterLab, its saved layouts, and links into the browser."""

from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

from annotated_types import Ge, Le

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Direction, Layout, Layouts, Link, PaneKind, Panes
from jupyter_pty.ops.types import Count
from jupyter_pty.state import servers

if TYPE_CHECKING:
    from jupyter_pty.host.host import Host

Line = Annotated[int, Ge(1), Le(2**53)]


async def open_pane(
    host: "Host",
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
        raise PtyError("invalid", "Give either 'terminal' or 'path', not both.")
    if path is None:
        content = host.grid.terminal_pane(host.terminals.find(terminal, caller), kind)
    else:
        content = host.grid.path_pane(path, caller.cwd, kind, line)
    host.grid.open(content, beside, direction)
    return host.grid.describe(caller)


async def list_panes(host: "Host", caller: Caller) -> Panes:
    """List the panes of JupyterLab's grid."""
    return host.grid.describe(caller)


async def focus_pane(host: "Host", caller: Caller, pane: str) -> Panes:
    """Bring a pane to the front.

    Args:
        pane: Its id.
    """
    host.grid.focus(pane)
    return host.grid.describe(caller)


async def close_pane(host: "Host", caller: Caller, pane: str) -> Panes:
    """Close a pane. Its terminal runs on.

    Args:
        pane: Its id.
    """
    host.grid.close(pane)
    return host.grid.describe(caller)


async def arrange_panes(
    host: "Host",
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
    host.grid.arrange(tree, revision, focused)
    return host.grid.describe(caller)


async def save_layout(host: "Host", caller: Caller, name: str) -> Layout:
    """Save the grid under a name, in place of any layout of that name.

    Args:
        name: The layout's.
    """
    return host.layouts.save(name)


async def load_layout(host: "Host", caller: Caller, name: str) -> Panes:
    """Replace the grid with a saved layout. Ended terminals get new shells; nothing is run again.

    Args:
        name: The layout's.
    """
    await host.layouts.load(name, caller)
    return host.grid.describe(caller)


async def list_layouts(host: "Host", caller: Caller) -> Layouts:
    """List the saved layouts."""
    return host.layouts.describe()


async def remove_layout(host: "Host", caller: Caller, name: str) -> Layouts:
    """Remove a saved layout, and list those that are left.

    Args:
        name: The layout's.
    """
    host.layouts.remove(name)
    return host.layouts.describe()


async def web_url(host: "Host", caller: Caller, terminal: str | None = None) -> Link:
    """Give a link that opens a terminal in JupyterLab, for a person to watch or take over.

    Args:
        terminal: Name or id. Default: this project's.
    """
    target = host.terminals.find(terminal, caller)
    server = caller.server_url or servers.best_url(host.folder, target.record.cwd)
    if server is None:
        raise PtyError(
            "unavailable",
            "No Jupyter server is running with jupyter-pty. Start one with `jupyter lab`, or "
            f"watch in a terminal with `jupyter pty attach {target.record.id}`.",
        )
    return Link(url=f"{server.rstrip('/')}/lab?{urlencode({'pty': target.record.id})}")
