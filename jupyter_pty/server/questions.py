"""Asking an MCP client something in the middle of its call, as was done before 2026-07-28.

The question goes out on the call's stream, and the answer comes in a POST of its own. The SDK
cannot match the two, since each request has its own server.
"""

import asyncio
import contextlib
import json
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

Json = dict[str, Any]

_open: dict[str, asyncio.Future[Json]] = {}


async def elicit(write: Callable[[bytes], Awaitable[None]], params: Json) -> Json:
    async def send(**message: Any) -> None:
        await write(
            f"event: message\ndata: {json.dumps({'jsonrpc': '2.0'} | message)}\n\n".encode()
        )

    id = secrets.token_hex(16)
    _open[id] = asyncio.get_running_loop().create_future()
    try:
        await send(id=id, method="elicitation/create", params=params)
        return await _open[id]
    except asyncio.CancelledError:
        await send(method="notifications/cancelled", params={"requestId": id})
        raise
    finally:
        del _open[id]


def take_answer(body: bytes) -> bool:
    """Whether the request is the answer to a question. An error is an empty one."""
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(body) if _open else None:
            case {"id": str(id), **rest} if id in _open and not _open[id].done():
                result = rest.get("result")
                _open[id].set_result(result if isinstance(result, dict) else {})
                return True
    return False
