"""A notebook's running jobs, for a page that opens it: its file may have been saved before them."""

import asyncio
import contextlib
import os
from typing import Any

from jupyter_core.utils import ensure_async

from jupyter_pty.errors import PtyError
from jupyter_pty.server.guard import GuardedHandler
from jupyter_pty.server.passive import passive_client
from jupyter_pty.state.notebook_index import UNUSABLE, JobOrigin, digest_of, open_index


class NotebookJobsHandler(GuardedHandler):
    async def get(self) -> None:
        await self.authorize("read")
        path = self.get_query_argument("path", strip=False)
        on_disk = os.path.join(self.contents_manager.root_dir, path.strip("/"))
        origins = await asyncio.to_thread(_origins, on_disk)
        jobs, file = [], None
        with contextlib.suppress(PtyError):  # With no host, nothing runs.
            client = passive_client()
            for terminal in await client.list_terminals() if origins else ():
                if not terminal.busy or not (
                    origin := origins.get((terminal.id, terminal.command_id))
                ):
                    continue
                file = file or await ensure_async(self.contents_manager.get(path, type="notebook"))
                (command,) = await client.list_commands(terminal.id, limit=1)
                # What was saved later is the way that the user wants it.
                is_unsaved = command.started > file["last_modified"].timestamp()
                jobs.append(
                    {
                        "terminal": terminal.id,
                        "name": terminal.name,
                        "command_id": terminal.command_id,
                        "command": terminal.command,
                        "cell": _cell_of(origin, file["content"]["cells"]) if is_unsaved else None,
                    }
                )
        await self.finish({"jobs": sorted(jobs, key=lambda job: job["command_id"] or 0)})


def _origins(path: str) -> dict[tuple[str, int | None], JobOrigin]:
    with contextlib.suppress(*UNUSABLE, ValueError), open_index() as index:
        notebooks = index.terminals_at(path)
        return {key: each for key, each in index.jobs().items() if each.notebook in notebooks}
    return {}


def _cell_of(origin: JobOrigin, cells: list[dict[str, Any]]) -> int | None:
    """The place of the cell that started the job, if the file has it as it was then."""
    same = [
        place
        for place, cell in enumerate(cells)
        if cell["cell_type"] == "code" and digest_of(cell["source"]) == origin.cell_source
    ]
    return min(same, key=lambda place: cells[place].get("id") != origin.cell_id, default=None)
