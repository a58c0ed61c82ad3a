"""Every address below `{base_url}pty/`. Those of the operations come from their table."""

import asyncio
import re
from typing import Any

from jupyter_pty.client import AsyncClient
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.server import inspector, transfer
from jupyter_pty.server.guard import GuardedHandler
from jupyter_pty.server.mcp import McpHandler
from jupyter_pty.server.notebook_jobs import NotebookJobsHandler
from jupyter_pty.server.password import PasswordHandler
from jupyter_pty.server.rest import OperationHandler, UnknownRouteHandler
from jupyter_pty.server.saved import SavedOutputHandler
from jupyter_pty.server.sessions import Sessions
from jupyter_pty.server.stream import FeedHandler, StreamHandler

_API = "/pty/api"


class OpenApiHandler(GuardedHandler):
    async def get(self) -> None:
        await self.authorize("read")
        self.finish(await asyncio.to_thread(self._document))

    def _document(self) -> dict[str, Any]:
        from jupyter_pty.server.openapi import document

        return document(f"{self.base_url}pty/api")


def routes(client: AsyncClient) -> list[tuple[str, type, dict[str, Any]]]:
    by_route: dict[str, dict[str, Operation]] = {}
    for operation in OPERATIONS.values():
        by_route.setdefault(operation.route, {})[operation.method] = operation
    shared = {"client": client}
    return [
        ("/pty/mcp/?", McpHandler, {**shared, "sessions": Sessions()}),
        (r"/pty/password/([0-9]{1,18})", PasswordHandler, shared),
        (_pattern("/openapi.json"), OpenApiHandler, shared),
        (_pattern("/terminals/{terminal}/stream"), StreamHandler, shared),
        (_pattern("/terminals/{terminal}/commands/{command_id}/saved"), SavedOutputHandler, shared),
        (_pattern("/notebook-jobs"), NotebookJobsHandler, shared),
        (_pattern("/events/stream"), FeedHandler, shared),
        *(
            (_pattern(route), handler, options)
            for route, handler, options in (*inspector.routes(client), *transfer.routes(client))
        ),
        *(
            (_pattern(route), OperationHandler, {**shared, "operations": by_route[route]})
            # A fixed segment must be tried before a placeholder that would also match it.
            for route in sorted(by_route, key=lambda route: route.count("{"))
        ),
        (f"{_API}(?:/.*)?", UnknownRouteHandler, shared),
    ]


def _pattern(route: str) -> str:
    """No terminal's name starts with `-`, so that segment can stand for the default one."""
    pattern = re.escape(route).replace(r"\{terminal\}", r"(?:-|(?P<terminal>[^/]+))")
    return _API + re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", pattern)
