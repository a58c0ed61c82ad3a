"""A password prompt goes to the person as a link (URL elicitation), and the call then goes on.

From 2026-07-28, a call ends with the question, and the client repeats it with the answer and our
state. Before, we ask in the middle of the call. Either way the state is a `Paused`.
"""

import asyncio
import collections
import contextlib
import dataclasses
import functools
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from jupyter_pty.client import AsyncClient
from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import limits
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.models import Outcome
from jupyter_pty.state import servers
from jupyter_pty.state.paths import StateFolder

Json = Mapping[str, Any]
Pages = Callable[[int], str]
"""From a command's id to the address at which a person answers its prompt."""

_LOOK_AGAIN = 0.3
_LONGEST_CARRIED = 2000
_answered = collections.deque[tuple[str, int, int]](maxlen=200)
"""The prompts whose links were accepted or refused. A wait that finds one again asks no more."""


def page_on(server: str, command_id: int) -> str:
    return f"{server.rstrip('/')}/pty/password/{command_id}"


def local_pages(client: AsyncClient, project: str) -> Pages:
    """A running Jupyter comes first: a browser on another machine can reach only that."""

    @functools.cache
    def loopback() -> Pages:
        from jupyter_pty.mcp.loopback import serve_pages

        return serve_pages(client)

    def address(command_id: int) -> str:
        server = servers.best_url(StateFolder.current(), project)
        return page_on(server, command_id) if server else loopback()(command_id)

    return address


@dataclass(frozen=True)
class Paused:
    """What the host has told of a command at its prompt, and the model has yet to see."""

    terminal: str
    command_id: int
    cursor: int
    output: str | None
    """Its whole lines. None if they are too many, and must be read again."""
    notice: str | None
    alerts: str | None

    @classmethod
    def at(cls, result: object) -> "Paused | None":
        """None unless the result is a password prompt that a person can answer, and a new one."""
        if not isinstance(result, Outcome) or not result.password or result.condition:
            return None
        if result.command_id is None:
            return None
        if (result.terminal, result.command_id, result.cursor) in _answered:
            return None
        lines = result.output[: result.output.rfind("\n") + 1]
        fits = not result.omitted_lines and len(lines.encode(errors="replace")) <= _LONGEST_CARRIED
        output = lines if fits else None
        return cls(
            result.terminal, result.command_id, result.cursor, output, result.notice, result.alerts
        )

    @classmethod
    def from_state(cls, state: str) -> "Paused":
        """It needs no signature: the host checks the agent's access to the command, as ever."""
        try:
            return TypeAdapter(cls).validate_python(json.loads(state))
        except ValueError:
            raise PtyError("invalid", "That is no requestState of ours. Nothing was run.") from None

    def question(self, url: str) -> dict[str, Any]:
        message = f"A command in the terminal {self.terminal} asks for a password. "
        message += "Type it on this page, which passes it to the command and not to the model."
        return {"mode": "url", "message": message, "url": url}

    async def go_on(
        self, agent: Agent, tool: str, given: Json, answer: Json, deadline: float
    ) -> Outcome:
        """What the call would have given, had there been no prompt."""
        _answered.append((self.terminal, self.command_id, self.cursor))
        wait: dict[str, Any] = {
            "terminal": self.terminal,
            "command_id": self.command_id,
            "timeout": 0,
        }
        if answer.get("action") == "accept" and await self._is_typed(agent, wait, deadline):
            wait["timeout"] = max(0, min(limits.DEFAULT_TIMEOUT, deadline - time.monotonic()))
            if pattern := given.get("until" if tool == "run_command" else "pattern"):
                wait |= {"pattern": pattern, "regex": given.get("regex") or False}
                wait["until"] = "waiting_input"  # A second question would keep it from coming.
        if self.output is not None:
            wait |= {"since": self.cursor, "max_chars": 8000 - len(self.output)}
        outcome: Outcome = await agent.call("wait_for_output", wait)
        return dataclasses.replace(
            outcome,
            output=(self.output or "") + outcome.output,
            notice=self.notice or outcome.notice,
            alerts=" ".join(filter(None, (self.alerts, outcome.alerts))) or None,
        )

    async def _is_typed(self, agent: Agent, glance: Json, deadline: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(deadline - time.monotonic()):
                while True:
                    now = await agent.onlooker.call("wait_for_output", {**glance, "max_chars": 1})
                    if not now.password or now.cursor != self.cursor:
                        return True
                    await asyncio.sleep(_LOOK_AGAIN)
        return False
