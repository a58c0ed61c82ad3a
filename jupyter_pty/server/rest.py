"""REST: an HTTP request becomes one call of the operation that the table gives for it."""

import json
from typing import Any, get_args, get_origin

from tornado.web import HTTPError

from jupyter_pty.client import AsyncClient, bodies
from jupyter_pty.client.bodies import to_json
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.server import heartbeat
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.guard import GuardedHandler

DEFAULT_TIMEOUT = 30


class OperationHandler(GuardedHandler):
    def initialize(  # type: ignore[override]
        self, client: AsyncClient, operations: dict[str, Operation]
    ) -> None:
        super().initialize(client)
        self._operations = operations

    async def get(self, **path: str | None) -> None:
        operation = self._operations.get(self.request.method or "")
        if operation is None:
            raise HTTPError(405)
        await self.while_connected(self._answer(operation, path))

    post = patch = delete = get

    def allowed_methods(self) -> list[str]:
        return list(self._operations)

    async def _answer(self, operation: Operation, path: dict[str, str | None]) -> None:
        await self.authorize(operation.effect)
        arguments = self._arguments(operation)
        for name, value in path.items():
            if value is not None and arguments.setdefault(name, value) != value:
                raise PtyError("invalid", f"{name!r} is in the path already. Give it only there.")
        if operation.waits:
            arguments.setdefault("timeout", DEFAULT_TIMEOUT)
        interval = heartbeat.interval_asked(self)
        call = self.client.call(operation.name, arguments, caller=caller_of(self))
        result = await (heartbeat.with_heartbeat(self, interval, call) if interval else call)
        self.finish(to_json(result))

    def _arguments(self, operation: Operation) -> dict[str, Any]:
        query = {name: _value(operation, name, values) for name, values in self.query().items()}
        if query and operation.method not in ("GET", "DELETE"):
            raise PtyError(
                "invalid",
                f"{next(iter(query))[:80]!r} is in the query string. "
                f"{operation.method} takes its arguments in a JSON body.",
            )
        body = self._body()
        if body and operation.method == "GET":
            raise PtyError("invalid", "GET takes its arguments in the query string, not a body.")
        return query | body

    def _body(self) -> dict[str, Any]:
        bodies.check_size(self.request.body)
        try:
            body = json.loads(self.request.body.strip() or b"{}")
        except (ValueError, RecursionError) as error:
            raise PtyError("invalid", f"The body is not JSON: {error}.") from None
        if not isinstance(body, dict):
            raise PtyError("invalid", "The body must be a JSON object of arguments.")
        return body


class UnknownRouteHandler(GuardedHandler):
    def get(self) -> None:
        raise PtyError(
            "not_found", f"There is no such route. {self.base_url}pty/api/openapi.json lists them."
        )

    post = put = patch = delete = get


def _value(operation: Operation, name: str, values: list[str]) -> Any:
    """A query string gives a list by repeating the name, and a null timeout by an empty one."""
    parameter = operation.parameters.get(name)
    kinds = (parameter.annotation, *get_args(parameter.annotation)) if parameter else ()
    if any(get_origin(kind) is list for kind in kinds):
        return values
    if len(values) > 1:
        raise PtyError("invalid", f"{name[:80]!r} is given {len(values)} times. Give it once.")
    return None if name == "timeout" and not values[0] else values[0]
