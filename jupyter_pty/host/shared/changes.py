"""Small tools for waiting on the event loop."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_tasks: set[asyncio.Task[Any]] = set()


class Changes:
    """Wakes all who wait for something about one terminal to change."""

    def __init__(self) -> None:
        self._waiters: list[asyncio.Future[None]] = []
        self.count = 0
        """Lets a waiter tell that something changed while it was busy looking."""

    def notify(self) -> None:
        self.count += 1
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            _wake(waiter)

    async def next(self, timeout: float | None = None) -> None:
        """Return at the next change, or after `timeout`."""
        loop = asyncio.get_running_loop()
        waiter = loop.create_future()
        self._waiters.append(waiter)
        timer = None if timeout is None else loop.call_later(timeout, _wake, waiter)
        try:
            await waiter
        finally:
            if timer is not None:
                timer.cancel()
            if waiter in self._waiters:
                self._waiters.remove(waiter)

    async def until(self, condition: Callable[[], object], timeout: float) -> bool:
        """Whether the condition came true in time."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + timeout
        while not condition():
            if loop.time() >= deadline:
                return False
            await self.next(deadline - loop.time())
        return True


def _wake(waiter: "asyncio.Future[None]") -> None:
    if not waiter.done():
        waiter.set_result(None)


def in_background(work: Coroutine[Any, Any, Result]) -> "asyncio.Task[Result]":
    """Start a task and hold on to it, since the loop alone does not."""
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


def uninterrupted(
    function: Callable[Arguments, Coroutine[Any, Any, Result]],
) -> Callable[Arguments, Coroutine[Any, Any, Result]]:
    """The function runs to its end even if its caller hangs up, so that nothing is half done."""

    @functools.wraps(function)
    async def shielded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await asyncio.shield(in_background(function(*args, **kwargs)))

    return shielded
