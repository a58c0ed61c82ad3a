"""One call of a tool, with what it shows to the person where their client can."""

import asyncio
import contextlib
import dataclasses
import json
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import limits, live_view
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.passwords import Pages, Paused
from jupyter_pty.mcp.sdk import Json, Request
from jupyter_pty.mcp.steps import explain
from jupyter_pty.mcp.tools import ToolSet

_QUESTION = "password"


class _InputRequired(Exception):
    def __init__(self, result: Json) -> None:
        self.result = result


@dataclass
class ToolCall:
    agent: Agent
    request: Request
    pages: Pages
    _command_id: int | None = None

    async def result(self, tools: ToolSet) -> Json:
        """In text alone: given `structuredContent`, some clients show the model nothing else."""
        name, given = self.request.params["name"], self.request.params.get("arguments", {})
        shows_apps = self.request.abilities.shows_apps
        try:
            if shows_apps and name == live_view.TOOL:
                return {"content": [], "structuredContent": await live_view.view(self.agent, given)}
            text = await self.agent.reply(name, given, self._call)
        except _InputRequired as asking:
            return asking.result
        except PtyError as error:
            return {"content": [text_content(explain(error, tools))], "isError": True}
        result: Json = {"content": [text_content(text)], "isError": False}
        if shows_apps and name == "run_command":
            result["_meta"] = {"jupyter-pty/command_id": self._command_id}
        return result

    async def _call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        deadline, params = time.monotonic() + limits.LONGEST_TIMEOUT, self.request.params
        if "requestState" in params:
            answer = params.get("inputResponses", {}).get(_QUESTION, {})
            resumed = Paused.from_state(params["requestState"])
            result = await resumed.go_on(self.agent, name, arguments, answer, deadline)
        else:
            result = await self.agent.call(name, arguments)
        while self.request.abilities.opens_links and (paused := Paused.at(result)):
            if (answer := await self._ask(paused, deadline)) is None:
                break
            result = await paused.go_on(self.agent, name, arguments, answer, deadline)
        self._command_id = getattr(result, "command_id", None)
        return result

    async def _ask(self, paused: Paused, deadline: float) -> Json | None:
        """The person's answer to the link, or None if it does not come in time."""
        question = paused.question(self.pages(paused.command_id))
        if self.request.elicit is None:
            asked = {_QUESTION: {"method": "elicitation/create", "params": question}}
            state = json.dumps(dataclasses.asdict(paused))
            raise _InputRequired(
                {"resultType": "input_required", "inputRequests": asked, "requestState": state}
            )
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(deadline - time.monotonic()):
                return await self.request.elicit(question | {"elicitationId": str(uuid.uuid4())})
        return None


def text_content(text: str) -> Json:
    return {"type": "text", "text": encodable(text)}


def encodable(text: str) -> str:
    """A folder's name may hold bytes that are not UTF-8, which JSON cannot carry."""
    return text.encode(errors="replace").decode()
