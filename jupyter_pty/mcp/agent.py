"""An agent's calls: authorized, bounded in time, and answered in text of a bounded size.

A read that is too large is asked for again, smaller. The host then does the cutting, so the cursors
and pages that the reply gives stay true. An outcome comes from the host already fitted.
"""

import asyncio
import contextlib
import dataclasses
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import limits
from jupyter_pty.mcp.arguments import mend_arguments
from jupyter_pty.mcp.order import in_turn
from jupyter_pty.mcp.replies import reply_for
from jupyter_pty.mcp.steps import tool_advice
from jupyter_pty.mcp.text import excess, size
from jupyter_pty.models import Matches, Metrics, Output
from jupyter_pty.ops.operation import Effect, Operation
from jupyter_pty.ops.table import OPERATIONS

Call = Callable[[str, Mapping[str, Any]], Awaitable[Any]]

_UTF8_WIDEST = 4
_MOST_RETRIES = 5
_LEAST_CHARS = 300


@dataclass(frozen=True)
class Agent:
    client: AsyncClient
    caller: Caller
    authorize: Callable[[Effect], Awaitable[None]] | None = None
    """Raises `forbidden`. On stdio there is none: the socket or the remote server decides."""

    @property
    def onlooker(self) -> "Agent":
        """Sees what the agent may, for its person, and leaves the agent's news untold."""
        return dataclasses.replace(self, caller=dataclasses.replace(self.caller, is_onlooker=True))

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        if self.authorize is None:
            return await self._ask(name, arguments)
        operation = OPERATIONS[name]
        await self.authorize(operation.effect)
        result = await self._ask(name, arguments)
        if "timeout" in operation.parameters:  # A token may have been revoked during the wait.
            await self.authorize(operation.effect)
        return result

    async def reply(self, name: str, given: Mapping[str, Any], call: Call | None = None) -> str:
        """`call` gets the result in place of the method of that name."""
        operation = OPERATIONS.get(name)
        if operation is None or not operation.for_agents:
            tools = ", ".join(each.name for each in OPERATIONS.values() if each.listed)
            raise PtyError("invalid", f"There is no tool {name[:80]!r}. Use one of: {tools}.")
        arguments = mend_arguments(operation, given)
        longest = limits.LONGEST_TIMEOUT + limits.GRACE
        try:
            async with asyncio.timeout(longest):
                result = await (call or self.call)(name, arguments)
                return await self._fitted(operation, arguments, result)
        except TimeoutError:
            raise PtyError(
                "unavailable",
                f"{name} got no answer in {longest:g} s, and may yet take effect. "
                "Look with list_commands and read_screen before you repeat it.",
            ) from None

    async def _fitted(self, operation: Operation, arguments: dict[str, Any], result: Any) -> str:
        most = _most_bytes(operation, arguments)
        reply = reply_for(result, arguments, most, operation.name)
        for _ in range(_MOST_RETRIES):
            over, smaller = excess(str(reply), most), None
            if over > 0:
                # If the terminal has gone meanwhile, the first answer is cut below, not lost.
                with contextlib.suppress(PtyError):
                    smaller = await self._smaller(operation, arguments, result, over, most)
            if smaller is None:
                break
            if alerts := getattr(result, "alerts", None):
                smaller.alerts = smaller.alerts or alerts  # The host tells of a match only once.
            result, reply = smaller, reply_for(smaller, arguments, most, operation.name)
        reply.notes += (*tool_advice(getattr(result, "steps", ())),)
        return str(reply.cut_to(most, _remedy(operation, result)))

    async def _smaller(
        self, operation: Operation, arguments: dict[str, Any], result: Any, over: int, most: int
    ) -> Any:
        match result:
            case Output():
                chars = _fewer_chars(result.text_with_times(), over, len(result.text))
                return await self._ask(operation.name, arguments | {"max_chars": chars})
            case Matches() if len(result) > 1:
                limit = max(1, len(result) * most // (most + over))
                return await self._ask(operation.name, arguments | {"limit": limit})
            case Metrics() if len(result) > 1:
                rows = max(1, int(0.9 * len(result) * most / (most + over)))
                return await self._ask(operation.name, arguments | {"max_rows": rows})
        return None

    async def _ask(self, name: str, arguments: Mapping[str, Any]) -> Any:
        if name != "run_command":
            return await self.client.call(name, arguments, caller=self.caller)
        async with in_turn(self.caller, arguments) as arguments:
            return await self.client.call(name, arguments, caller=self.caller)


def _most_bytes(operation: Operation, arguments: Mapping[str, Any]) -> int:
    """The limit on a reply's size. A `max_chars` above the default lifts it."""
    if "max_chars" in arguments:
        with contextlib.suppress(ValueError):
            asked = int(float(arguments["max_chars"]))
            if asked > operation.parameters["max_chars"].default:
                return min(limits.REPLY_BYTES + asked * _UTF8_WIDEST, limits.LARGEST_REPLY)
    return limits.REPLY_BYTES


def _fewer_chars(text: str, over: int, chars: int) -> int:
    share = 1 - over / max(size(text), 1)
    return max(_LEAST_CHARS, int(chars * share * 0.9))


def _remedy(operation: Operation, result: Any) -> str:
    if isinstance(result, Matches):
        return "Ask for less context, and read round the hit with read_output."
    if operation.effect != "read":
        return ""
    filters = [name for name in operation.parameters if name != "limit"]
    narrow = f"Narrow it with {', '.join(filters)}. " if filters else ""
    return f"{narrow}The shell command `jupyter pty {operation.subcommand}` has no such limit."
