"""Writing to a websocket whose other end may go at any moment."""

import asyncio
from typing import Any

from tornado.websocket import WebSocketClosedError, WebSocketHandler


def send_now(handler: WebSocketHandler, message: bytes | dict[str, Any]) -> "asyncio.Future[None]":
    """The result is ready when there is room for more, or fails. It need not be awaited."""
    try:
        sent = handler.write_message(message, binary=isinstance(message, bytes))
    except WebSocketClosedError as error:
        sent = asyncio.Future()
        sent.set_exception(error)
    # asyncio logs a failure that nobody has looked at.
    sent.add_done_callback(lambda done: done.cancelled() or done.exception())
    return sent
