"""`/api/terminals`, with the models, statuses and permissions that it has always had."""

import json
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler
from jupyter_server.prometheus.metrics import TERMINAL_CURRENTLY_RUNNING_TOTAL
from tornado.web import HTTPError, authenticated

from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal
from jupyter_pty.server.logs import DiscreetHandler
from jupyter_pty.server.stock.launch import plan_launch
from jupyter_pty.server.stock.terminals import StockTerminals


class StockHandler(DiscreetHandler):
    auth_resource = "terminals"

    def initialize(self, stock: StockTerminals) -> None:
        self.stock = stock

    async def find(self, name: str) -> Terminal:
        terminal = (await self.stock.live()).get(name)
        if terminal is None:
            raise HTTPError(404, f"Terminal not found: {name}")
        return terminal


class TerminalsHandler(StockHandler, APIHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        models = [self.stock.model(*each) for each in (await self.stock.live()).items()]
        models += self.stock.manager.list()
        TERMINAL_CURRENTLY_RUNNING_TOTAL.set(len(models))
        self.finish(json.dumps(models))

    @authenticated
    @authorized
    async def post(self) -> None:
        body: object = self.get_json_body() or {}
        if not isinstance(body, dict) or not isinstance(body.get("name"), str | None):
            raise HTTPError(400, "The body must be a JSON object, and its name a string.")
        try:
            model = await self._create({k: v for k, v in body.items() if v is not None})
        except PtyError as error:
            raise _as_http(error) from error
        self.finish(json.dumps(model))

    async def _create(self, request: dict[str, Any]) -> dict[str, str]:
        manager, name = self.stock.manager, request.get("name")
        if name is not None and name in manager.terminals:
            return manager.get(name)
        launch = plan_launch(manager, self.stock.server.root_dir, request)
        try:
            model = self.stock.model(*await self.stock.create(name, launch))
        except PtyError as error:
            if error.code not in ("unavailable", "forbidden") or name in (
                self.stock.last_seen or {}
            ):
                raise
            # The user needs a terminal to fix whatever keeps the host from starting.
            self.log.warning("jupyter-pty opens a plain terminal, which is not recorded: %s", error)
            return manager.create(**{**request, "cwd": launch.cwd})
        TERMINAL_CURRENTLY_RUNNING_TOTAL.set(
            len(self.stock.last_seen or {}) + len(manager.terminals)
        )
        return model


class TerminalHandler(StockHandler, APIHandler):
    @authenticated
    @authorized
    async def get(self, name: str) -> None:
        self.finish(json.dumps(self.stock.model(name, await self.find(name))))

    @authenticated
    @authorized
    async def delete(self, name: str) -> None:
        try:
            await self.stock.end(await self.find(name))
        except PtyError as error:
            raise _as_http(error) from error
        TERMINAL_CURRENTLY_RUNNING_TOTAL.dec()
        self.set_status(204)
        self.finish()


def _as_http(error: PtyError) -> HTTPError:
    # JupyterLab takes 503 to mean that the whole server is gone.
    status = 500 if error.code == "unavailable" else error.status
    return HTTPError(status, error.message)
