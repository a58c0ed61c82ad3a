"""Telling the notebook index what this server renames and deletes."""

import asyncio
import contextlib
import os
from typing import TYPE_CHECKING, Any

from jupyter_core.utils import ensure_async

from jupyter_pty.errors import PtyError
from jupyter_pty.models.names import name_for_path
from jupyter_pty.server.passive import passive_client
from jupyter_pty.state.notebook_index import UNUSABLE, open_index
from jupyter_pty.system.folders import is_within

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


class NotebookMoves:
    def __init__(self, server: "ServerApp") -> None:
        self._server, self._client = server, passive_client()
        self._in_order = asyncio.Lock()

    def follow(self) -> None:
        contents = self._server.contents_manager
        contents.event_logger.add_listener(
            schema_id=contents.event_schema_id, listener=self._on_event
        )

    async def _on_event(self, logger: object, schema_id: str, data: dict[str, Any]) -> None:
        if data["action"] == "rename":
            await self._move(self._on_disk(data["source_path"]), self._on_disk(data["path"]))
        elif data["action"] == "delete":
            await self._move(self._on_disk(data["path"]), None)

    async def _move(self, old: str, new: str | None) -> None:
        async with self._in_order:
            kernels: dict[str, str | None] = {}
            for session in await ensure_async(self._server.session_manager.list_sessions()):
                # The page moves a session a moment after its file.
                if is_within(path := self._on_disk(session["path"] or ""), old):
                    kernels[session["kernel"]["id"]] = new and new + path.removeprefix(old)
                elif new and is_within(path, new):
                    kernels[session["kernel"]["id"]] = path
            terminal = await self._named_after(old)
            try:
                await asyncio.to_thread(_note, old, new, kernels, terminal)
            except UNUSABLE as error:
                self._server.log.warning("jupyter-pty cannot note that %s has gone: %s", old, error)

    async def _named_after(self, path: str) -> str | None:
        """The index lacks the terminal of a notebook that last ran under an older release."""
        if path.endswith(".ipynb"):
            with contextlib.suppress(PtyError):
                return (await self._client.terminal_status(name_for_path(path))).name
        return None

    def _on_disk(self, path: str) -> str:
        """Renaming a link moves the link alone, so only its folder is resolved."""
        folder, name = os.path.split(os.path.join(self._server.root_dir, path.strip("/")))
        return os.path.join(os.path.realpath(folder), name)


def _note(old: str, new: str | None, kernels: dict[str, str | None], terminal: str | None) -> None:
    with open_index() as index:
        if terminal is not None:
            index.add(terminal, old)
        index.move(old, new)
        index.tell_kernels(kernels)
