"""An agent's parallel commands reach the host in the order in which it sent them.

The host makes a command wait for the agent's earlier one, but each call has a connection of its
own, and those overtake each other.
"""

import asyncio
import contextlib
import time
import weakref
from collections.abc import AsyncIterator, Mapping
from typing import Any

from jupyter_pty.caller import Caller

_LEAST_PATIENCE = 3.0
"""A call that is not to wait for its own command still waits this long for its turn."""
_queues = weakref.WeakValueDictionary[object, asyncio.Lock]()


@contextlib.asynccontextmanager
async def in_turn(caller: Caller, arguments: Mapping[str, Any]) -> AsyncIterator[Mapping[str, Any]]:
    """Gives the arguments with what is left of their timeout."""
    key = caller.session, caller.client, caller.terminal, str(arguments.get("terminal"))
    queue, began = _queues.setdefault(key, asyncio.Lock()), time.monotonic()
    async with contextlib.AsyncExitStack() as turn:
        timeout = arguments.get("timeout")
        if not isinstance(timeout, int | float) or timeout < 0:
            yield arguments
            return
        with contextlib.suppress(TimeoutError):  # The host then says what is in the way.
            async with asyncio.timeout(max(timeout, _LEAST_PATIENCE)):
                await turn.enter_async_context(queue)
        yield {**arguments, "timeout": max(0, began + timeout - time.monotonic())}
