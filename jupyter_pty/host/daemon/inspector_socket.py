"""The websocket that streams the answer to one question. See `docs/reference/streams.md`."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from typing import Any

from tornado.websocket import WebSocketHandler

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.daemon.outgoing import send_now
from jupyter_pty.host.daemon.requests import check_operation
from jupyter_pty.host.inspector.endpoint import Ending
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.ops.arguments import check_arguments
from jupyter_pty.ops.table import ASK


class AnswerHandler(WebSocketHandler):
    def initialize(self, ask: Callable[..., Awaitable[Ending]]) -> None:
        self._ask = ask
        self._answering: asyncio.Task[None] | None = None

    def on_message(self, message: str | bytes) -> None:
        self._answering = self._answering or in_background(self._answer(message))

    def on_close(self) -> None:
        """Hanging up on the endpoint is what makes it stop generating."""
        if self._answering is not None:
            self._answering.cancel()

    async def _answer(self, message: str | bytes) -> None:
        is_agent = self.get_argument("source", "") == "agent"
        terminal = self.get_argument("terminal", "", strip=False)
        caller = Caller(source="agent" if is_agent else "script", terminal=terminal, cwd="/")
        try:
            check_operation(ASK, caller)
            arguments = check_arguments(ASK, _arguments(message))
            ending = await self._ask(
                caller, lambda text: self._send(type="text", text=text), **arguments
            )
            self._send(type="end", **ending._asdict())
        except PtyError as error:
            self._send(type="error", **error.to_json())
        finally:
            self.close(1000)

    def _send(self, **frame: object) -> None:
        send_now(self, frame)


def _arguments(message: str | bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(arguments := json.loads(message), dict):
            return arguments
    raise PtyError("invalid", "Send the question's arguments as one JSON object.")
