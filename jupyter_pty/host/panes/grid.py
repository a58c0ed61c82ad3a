"""The grid of panes. The host keeps it, so that it can be arranged with no browser open."""

import os
from typing import Any, TypedDict

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.panes import grid_tree
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.steps import Step

_LIST = Step("List the panes", "list_panes")
_MOST_PANES = 64


class Content(TypedDict):
    kind: models.PaneKind
    terminal_id: str | None
    path: str | None
    line: int | None


def renamed(panes: dict[str, Content], old: str, new: str) -> dict[str, Content]:
    """The panes, once a file or folder has moved."""
    moved: dict[str, Content] = {
        pane: {**content, "path": new + path.removeprefix(old)}
        for pane, content in panes.items()
        if (path := content["path"]) and f"{path}/".startswith(f"{old}/")
    }
    return panes | moved


class Grid:
    def __init__(self, services: Services, terminals: Terminals) -> None:
        self._services, self._terminals = services, terminals
        stored = services.history.load_document("grid") or {"revision": 0}
        self.revision: int = stored["revision"]
        self._panes: dict[str, Content]
        self._tree: grid_tree.Node | None
        self._focused: str | None
        self._take(stored)

    def document(self) -> dict[str, Any]:
        tree = self._tree.model_dump() if self._tree else None
        return {"panes": dict(self._panes), "tree": tree, "focused": self._focused}

    def replace(self, document: dict[str, Any]) -> None:
        self._take(document)
        self._changed()

    def describe(self, caller: Caller) -> models.Panes:
        panes = []
        for pane in grid_tree.pane_ids(self._tree):
            content = self._panes[pane]
            terminal = self._terminals.listed(content["terminal_id"])
            if terminal is None or access.is_hidden(terminal, caller):
                content, terminal = {**content, "terminal_id": None}, None
            panes.append(
                models.Pane(id=pane, terminal=terminal.name if terminal else None, **content)
            )
        tree = self.document()["tree"]
        return models.Panes(panes=panes, focused=self._focused, tree=tree, revision=self.revision)

    @staticmethod
    def terminal_pane(terminal: HostedTerminal, kind: models.PaneKind | None) -> Content:
        if kind not in (None, "terminal"):
            raise PtyError("invalid", f"A pane of kind {kind!r} needs a path.")
        return Content(kind="terminal", terminal_id=terminal.record.id, path=None, line=None)

    @staticmethod
    def path_pane(path: str, cwd: str, kind: models.PaneKind | None, line: int | None) -> Content:
        path = os.path.normpath(os.path.join(cwd, os.path.expanduser(path)))
        if not os.path.exists(path):
            raise PtyError("invalid", f"The path '{path}' does not exist. Name another.")
        kinds: list[models.PaneKind] = ["files"] if os.path.isdir(path) else ["viewer", "editor"]
        if kind is not None and kind not in kinds:
            raise PtyError("invalid", f"'{path}' opens as {' or '.join(kinds)}, not as {kind}.")
        return Content(kind=kind or kinds[0], terminal_id=None, path=path, line=line)

    def open(self, content: Content, beside: str | None, direction: models.Direction) -> None:
        """What is open already is brought to the front, so that asking twice does no harm."""
        if beside is not None:
            self._check(beside)
        same = (
            pane for pane, old in self._panes.items() if {**old, "line": content["line"]} == content
        )
        pane = next(same, None)
        if pane is None:
            if len(self._panes) >= _MOST_PANES:
                raise PtyError("limit", f"The grid holds {_MOST_PANES} panes. Close some first.")
            pane = f"p-{os.urandom(3).hex()}"
            self._tree = grid_tree.with_pane(
                self._tree, pane, beside or self._focused or "", direction
            )
        self._panes[pane] = content
        self.focus(pane)

    def focus(self, pane: str) -> None:
        self._check(pane)
        self._tree, self._focused = self._tree and grid_tree.with_current(self._tree, pane), pane
        self._changed()

    def close(self, pane: str) -> None:
        self._check(pane)
        del self._panes[pane]
        self._tree = self._tree and grid_tree.without_pane(self._tree, pane)
        if self._focused == pane:
            self._focused = next(reversed(self._panes), None)
        self._changed()

    def close_panes_of(self, terminal: HostedTerminal) -> None:
        for pane, content in list(self._panes.items()):
            if content["terminal_id"] == terminal.record.id:
                self.close(pane)

    def follow_rename(self, old: str, new: str) -> None:
        if (panes := renamed(self._panes, old, new)) != self._panes:
            self._panes = panes
            self._changed()

    def arrange(self, tree: Any, revision: int, focused: str | None) -> None:
        parsed = grid_tree.parse(tree)
        if revision != self.revision:
            raise PtyError(
                "conflict", "The grid has changed since. Start again from how it is now.", _LIST
            )
        if sorted(grid_tree.pane_ids(parsed)) != sorted(self._panes):
            raise PtyError(
                "invalid", f"The tree must hold each of these once: {', '.join(self._panes)}."
            )
        if focused is not None:
            self._check(focused)
        self._tree, self._focused = parsed, focused or self._focused
        self._changed()

    def _take(self, document: dict[str, Any]) -> None:
        self._panes = dict(document.get("panes", {}))
        self._tree = grid_tree.parse(document["tree"]) if document.get("tree") else None
        self._focused = document.get("focused")

    def _check(self, pane: str) -> None:
        if pane not in self._panes:
            raise PtyError("not_found", f"There is no pane {pane[:80]!r}.", _LIST)

    def _changed(self) -> None:
        self.revision += 1
        self._services.history.save_document("grid", self.document() | {"revision": self.revision})
        self._services.journal.changes.notify()
