"""A notebook's running jobs, for a page that opens it: its file may have been saved before them."""

import asyncio
import contextlib
import os
from typing import Any

from jupyter_core.utils import ensure_async

from jupyter_pty.models import Command, Terminal
from jupyter_pty.server.guard import GuardedHandler
from jupyter_pty.server.passive import NothingRuns, passive_client
from jupyter_pty.state.notebook_index import UNUSABLE, JobOrigin, digest_of, open_index

Origins = dict[tuple[str, int | None], JobOrigin]


class NotebookJobsHandler(GuardedHandler):
    async def get(self) -> None:
        await self.authorize("read")
        path = self.get_query_argument("path", strip=False)
        contents: Any = self.contents_manager
        on_disk = os.path.join(contents.root_dir, path.strip("/"))
        origins = await asyncio.to_thread(_origins, on_disk)
        running = await _running(origins) if origins else []
        file = running and await ensure_async(contents.get(path, type="notebook"))
        jobs = [
            {
                "terminal": terminal.id,
                "name": terminal.name,
                "command_id": command.id,
                "command": command.command,
                "cell": _cell_of(origins[terminal.id, command.id], command, file),
            }
            for terminal, command in running
        ]
        await self.finish({"jobs": jobs})


async def _running(origins: Origins) -> list[tuple[Terminal, Command]]:
    """In the order in which they began."""
    client, found = passive_client(), []
    with contextlib.suppress(NothingRuns):
        for terminal in await client.list_terminals():
            if terminal.busy and (terminal.id, terminal.command_id) in origins:
                latest = await client.list_commands(terminal.id, limit=1)
                found += [(terminal, each) for each in latest if each.id == terminal.command_id]
    return sorted(found, key=lambda job: job[1].id)


def _origins(path: str) -> Origins:
    with contextlib.suppress(*UNUSABLE, ValueError), open_index() as index:
        notebooks = index.terminals_at(path)
        return {key: each for key, each in index.jobs().items() if each.notebook in notebooks}
    return {}


def _cell_of(origin: JobOrigin, command: Command, file: Any) -> int | None:
    """The place of the cell that started the job, if the file has it as it was then."""
    if command.started < file["last_modified"].timestamp():
        return None  # What was saved since is the way that the user wants it.
    cells = file["content"]["cells"]
    same = [
        place
        for place, cell in enumerate(cells)
        if cell["cell_type"] == "code" and digest_of(cell["source"]) == origin.cell_source
    ]
    return min(same, key=lambda place: cells[place].get("id") != origin.cell_id, default=None)
