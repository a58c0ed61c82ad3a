"""Grids saved under a name."""

import dataclasses
import time
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.panes.grid import Grid, renamed
from jupyter_pty.host.places.launch import nearest_folder
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import names
from jupyter_pty.steps import Step


class Layouts:
    def __init__(self, services: Services, terminals: Terminals, grid: Grid) -> None:
        self._services, self._terminals, self._grid = services, terminals, grid
        self._saved: dict[str, Any] = services.history.load_document("layouts") or {}

    def describe(self) -> models.Layouts:
        return models.Layouts(layouts=[self._describe(name) for name in sorted(self._saved)])

    def save(self, name: str) -> models.Layout:
        names.check_name(name)
        grid = self._grid.document()
        if not grid["panes"]:
            raise PtyError(
                "invalid", "The grid is empty. Open a pane first.", Step("Open a pane", "open_pane")
            )
        ids = [content["terminal_id"] or "" for content in grid["panes"].values()]
        shown = [*filter(None, map(self._terminals.get, ids))]
        if any(each.record.private for each in shown):
            raise PtyError(
                "conflict", "A private terminal cannot be saved in a layout. Close its pane first."
            )
        # Enough to stand a new shell in for one that is deleted by the time of loading.
        terminals = {
            each.record.id: {"name": each.name, "cwd": each.cwd(), "sandbox": each.record.sandbox}
            for each in shown
        }
        self._saved[name] = {"grid": grid, "terminals": terminals, "saved": time.time()}
        self._changed()
        return self._describe(name)

    @uninterrupted
    async def load(self, name: str, caller: Caller) -> None:
        layout = self._find(name)
        now = {
            old_id: (await self._revive(old_id, old, caller)).record.id
            for old_id, old in layout["terminals"].items()
        }
        panes = {
            pane: content | {"terminal_id": now.get(content["terminal_id"])}
            for pane, content in layout["grid"]["panes"].items()
        }
        self._grid.replace(layout["grid"] | {"panes": panes})

    def remove(self, name: str) -> None:
        self._find(name)
        del self._saved[name]
        self._changed()

    def follow_rename(self, old: str, new: str) -> None:
        for layout in self._saved.values():
            layout["grid"]["panes"] = renamed(layout["grid"]["panes"], old, new)
        self._changed()

    async def _revive(self, old_id: str, old: dict[str, Any], caller: Caller) -> HostedTerminal:
        terminal = self._terminals.get(old_id) or await self._terminals.create(
            dataclasses.replace(caller, cwd=nearest_folder(old["cwd"] or caller.cwd)),
            old["name"],
            unless_it_exists=True,
            sandbox=old["sandbox"],
        )
        async with terminal.lock:
            may_start = terminal.record.accepted and access.may_change(terminal.record, caller)
            if terminal.live is None and may_start:
                await self._terminals.start_again(
                    terminal, caller, program=None, with_startup=False
                )
        return terminal

    def _find(self, name: str) -> Any:
        if name not in self._saved:
            raise PtyError(
                "not_found",
                f"There is no layout {name[:80]!r}.",
                Step("List the layouts", "list_layouts"),
            )
        return self._saved[name]

    def _describe(self, name: str) -> models.Layout:
        layout = self._saved[name]
        return models.Layout(name=name, panes=len(layout["grid"]["panes"]), saved=layout["saved"])

    def _changed(self) -> None:
        self._services.history.save_document("layouts", self._saved)
        self._services.journal.changes.notify()
