"""Plain tool calls on stdio, answered without the SDK's queues: a quarter of a short command.

The SDK still makes the handshake and takes the first call, which shows that it is content with the
client. It also gets whatever is not plainly a call, and all of a connection with no handshake.
"""

import asyncio
import contextlib
import json
import logging
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, Literal

from mcp import types
from pydantic import BaseModel, Field, ValidationError

from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.pipes import Output
from jupyter_pty.mcp.server import reporting_progress, tool_result

log = logging.getLogger(__name__)

_RESERVED = "io.modelcontextprotocol/"


class _Params(BaseModel, strict=True, extra="forbid"):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    meta: dict[str, Any] = Field(default_factory=dict, alias="_meta")

    @property
    def is_plain(self) -> bool:
        has_good_token = type(self.meta.get("progressToken", 0)) in (int, str)
        return has_good_token and not any(key.startswith(_RESERVED) for key in self.meta)


class _Call(BaseModel, strict=True, extra="forbid"):
    jsonrpc: Literal["2.0"]
    id: int | str
    method: Literal["tools/call"]
    params: _Params


class Shortcut:
    def __init__(self) -> None:
        self._agent: Agent | None = None
        self._running: dict[asyncio.Task[None], int | str] = {}
        """The calls that are still owed a reply, with their ids."""

    def open(self, agent: Agent) -> None:
        self._agent = agent

    async def sift(
        self, lines: AsyncIterator[str], output: Output, tasks: asyncio.TaskGroup
    ) -> AsyncIterator[str]:
        """The lines that are left to the SDK."""
        async for line in lines:
            if self._agent is not None and (call := _plain_call(line)):
                self._running[tasks.create_task(self._answer(self._agent, call, output))] = call.id
            else:
                self._overhear(line)
                yield line
        error = {"code": types.CONNECTION_CLOSED, "message": "Connection closed"}
        for call_id in [self._stop(task) for task in list(self._running)]:
            await _send(output, id=call_id, error=error)

    def _overhear(self, line: str) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return
        match message:
            case {"method": "initialize"}:
                self._agent = None
            case {
                "method": "notifications/cancelled",
                "params": {"requestId": int() | str() as cancelled},
            }:
                for task, call_id in list(self._running.items()):
                    if str(call_id) == str(cancelled):
                        self._stop(task)

    def _stop(self, task: asyncio.Task[None]) -> int | str:
        task.cancel()
        return self._running.pop(task)

    async def _answer(self, agent: Agent, call: _Call, output: Output) -> None:
        params, token = call.params, call.params.meta.get("progressToken")
        report = partial(_report, output, token)
        reply: dict[str, Any]
        try:
            async with contextlib.nullcontext() if token is None else reporting_progress(report):
                reply = {"result": await tool_result(agent, params.name, params.arguments)}
        except Exception:
            log.exception("%s failed", params.name)
            reply = {"error": {"code": types.INTERNAL_ERROR, "message": "Internal server error"}}
        task = asyncio.current_task()
        if task in self._running:
            del self._running[task]
            await _send(output, id=call.id, **reply)


def _plain_call(line: str) -> _Call | None:
    try:
        call = _Call.model_validate_json(line)
    except ValidationError:
        return None
    return call if call.params.is_plain else None


async def _report(output: Output, token: object, progress: float, *, message: str) -> None:
    params = {"progressToken": token, "progress": progress, "message": message}
    await _send(output, method="notifications/progress", params=params)


async def _send(output: Output, **message: object) -> None:
    text = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, separators=(",", ":"))
    await output.write(text + "\n")
