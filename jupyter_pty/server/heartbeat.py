"""A reply that takes long, for a client that asked to hear from us meanwhile.

The status line has to go out with the first beat, before the outcome is known. So such a reply is
always 200, and its body is white space and then `{"status": ..., "body": ...}`.
"""

import asyncio
import contextlib
import math
from collections.abc import Coroutine
from typing import Any

from tornado.iostream import StreamClosedError
from tornado.web import RequestHandler

from jupyter_pty.errors import PtyError

_HEADER = "X-Pty-Heartbeat"
_SHORTEST, _FIRST = 0.05, 1.0


def interval_asked(handler: RequestHandler) -> float | None:
    if (text := handler.request.headers.get(_HEADER)) is None:
        return None
    with contextlib.suppress(ValueError):
        if 0 <= (seconds := float(text)) < math.inf:
            return max(seconds, _SHORTEST)
    raise PtyError("invalid", f"{_HEADER} must be a number of seconds.")


async def with_heartbeat(
    handler: RequestHandler, interval: float, call: Coroutine[Any, Any, object]
) -> object:
    """What is left to send."""
    task = asyncio.create_task(call)
    try:
        if (await asyncio.wait([task], timeout=min(interval, _FIRST)))[0]:
            return task.result()
        handler.set_header(_HEADER, str(interval))
        handler.set_header("Content-Type", "application/json")
        handler.set_header("Cache-Control", "no-store, no-transform")
        handler.set_header("X-Accel-Buffering", "no")  # Or nginx would hold the beats back.
        while not task.done():
            handler.write(b"\n")
            with contextlib.suppress(StreamClosedError):
                await handler.flush()
            await asyncio.wait([task], timeout=interval)
        try:
            return {"status": 200, "body": task.result()}
        except PtyError as error:
            return {"status": error.status, "body": error.to_json()}
    finally:
        task.cancel()
