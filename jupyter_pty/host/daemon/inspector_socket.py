"""The websocket that streams the answer to one question. See `docs/reference/streams.md`."""

import contextlib
import json
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.daemon.requests import check_operation
from jupyter_pty.host.daemon.websocket import WebSocket
from jupyter_pty.host.inspector.questions import Inspector
from jupyter_pty.ops.arguments import check_arguments
from jupyter_pty.ops.table import ASK


async def serve_answer(inspector: Inspector, socket: WebSocket) -> None:
    """A close cancels the answer, and hanging up on the endpoint makes it stop generating."""
    is_asked = False
    async for message in socket.messages():
        if not is_asked:
            socket.send_from(_answer(inspector, socket, message), then_close=True)
        is_asked = True


async def _answer(inspector: Inspector, socket: WebSocket, question: bytes | str) -> None:
    is_agent, terminal = socket.query.get("source") == "agent", socket.query.get("terminal", "")
    caller = Caller(source="agent" if is_agent else "script", terminal=terminal, cwd="/")
    try:
        check_operation(ASK, caller)
        arguments = check_arguments(ASK, _arguments(question))
        ending = await inspector.ask(
            caller, lambda text: socket.send({"type": "text", "text": text}), **arguments
        )
        socket.send({"type": "end", **ending._asdict()})
    except PtyError as error:
        socket.send({"type": "error", **error.to_json()})


def _arguments(message: bytes | str) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(arguments := json.loads(message), dict):
            return arguments
    raise PtyError("invalid", "Send the question's arguments as one JSON object.")
