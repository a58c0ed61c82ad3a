"""The grid in JupyterLab."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from jupyter_pty.models.listing import Listing

PaneKind = Literal["terminal", "files", "editor", "viewer"]
Direction = Literal["right", "left", "below", "above", "tab"]


@dataclass(kw_only=True)
class Pane:
    """One cell of the grid in JupyterLab."""

    id: str
    kind: PaneKind
    terminal: str | None
    terminal_id: str | None
    path: str | None
    """Absolute, on the host's machine."""
    line: int | None


@dataclass(kw_only=True)
class Panes(Listing[Pane]):
    """The grid."""

    panes: list[Pane]
    focused: str | None
    """A pane's id. A pane that has just been opened has the focus."""
    tree: dict[str, Any] | None
    """How the panes are arranged: see the JupyterLab page."""
    revision: int
    """Grows with every change."""

    def _items(self) -> Sequence[Pane]:
        return self.panes


@dataclass(kw_only=True)
class Layout:
    """A saved grid."""

    name: str
    panes: int
    saved: float


@dataclass(kw_only=True)
class Layouts(Listing[Layout]):
    """Saved grids, by name."""

    layouts: list[Layout]

    def _items(self) -> Sequence[Layout]:
        return self.layouts


@dataclass(kw_only=True)
class Link:
    """An address that opens JupyterLab. It holds no token."""

    url: str
