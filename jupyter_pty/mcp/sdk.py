"""All that differs between versions 1 and 2 of the MCP SDK. Jupyter AI needs version 1.

The two name their fields differently but agree on the protocol's JSON, so the rest of the package
deals in that.
"""

import importlib.metadata
import logging
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import mcp.types as types
from mcp.server.lowlevel import Server
from mcp.shared import exceptions
from pydantic import BaseModel

from jupyter_pty.mcp.abilities import Abilities

log = logging.getLogger(__name__)

Json = dict[str, Any]

_IS_VERSION_1 = importlib.metadata.version("mcp").startswith("1.")
_Error: Any = getattr(exceptions, "McpError" if _IS_VERSION_1 else "MCPError")

# Each method's request, parameters and result.
_METHODS: dict[str, tuple[Any, Any, Any]] = {
    "tools/list": (types.ListToolsRequest, types.PaginatedRequestParams, types.ListToolsResult),
    "tools/call": (types.CallToolRequest, types.CallToolRequestParams, types.CallToolResult),
    "resources/list": (
        types.ListResourcesRequest,
        types.PaginatedRequestParams,
        types.ListResourcesResult,
    ),
    "resources/templates/list": (
        types.ListResourceTemplatesRequest,
        types.PaginatedRequestParams,
        types.ListResourceTemplatesResult,
    ),
    "resources/read": (
        types.ReadResourceRequest,
        types.ReadResourceRequestParams,
        types.ReadResourceResult,
    ),
    "prompts/list": (
        types.ListPromptsRequest,
        types.PaginatedRequestParams,
        types.ListPromptsResult,
    ),
    "prompts/get": (types.GetPromptRequest, types.GetPromptRequestParams, types.GetPromptResult),
    "completion/complete": (
        types.CompleteRequest,
        types.CompleteRequestParams,
        types.CompleteResult,
    ),
}


@dataclass(frozen=True)
class Request:
    method: str
    params: Json
    client: str | None
    """The name that the client gave itself."""
    report_progress: Callable[..., Awaitable[None]]
    """Takes a number and `message=`. It sends nothing unless the client asked for progress."""
    abilities: Abilities
    elicit: Callable[[Json], Awaitable[Json]] | None
    """Asks the client's person. None from 2026-07-28, where a question is a kind of result."""


Answer = Callable[[Request], Awaitable[Json]]


def new_server(name: str, version: str, instructions: str, answer: Answer) -> Server[Any]:
    """A server of tools, resources, prompts and completions, whose results come from `answer`."""
    server: Server[Any] = Server(name, version=version, instructions=instructions)
    for method in _METHODS:
        (_register_1 if _IS_VERSION_1 else _register_2)(server, method, answer)
    if not _IS_VERSION_1:
        server.middleware.append(_number_questions)
    return server


def protocol_error(code: int, message: str) -> Exception:
    """What `answer` raises to send a JSON-RPC error."""
    arguments = [types.ErrorData(code=code, message=message)] if _IS_VERSION_1 else [code, message]
    error: Exception = _Error(*arguments)
    return error


def _register_1(server: Any, method: str, answer: Answer) -> None:
    request_type, _, result_type = _METHODS[method]

    async def report(context: Any, progress: float, *, message: str) -> None:
        if context.meta and context.meta.progressToken is not None:
            await context.session.send_progress_notification(
                context.meta.progressToken, progress, None, message, context.request_id
            )

    async def handle(message: Any) -> Any:
        context = server.request_context
        hello, progress = context.session.client_params, partial(report, context)
        abilities = Abilities.declared(_json(hello).get("capabilities"))
        elicit = partial(_elicit, context)
        request = Request(
            method, _json(message.params), _client(hello), progress, abilities, elicit
        )
        try:
            return result_type.model_validate(await answer(request))
        except _Error:
            raise
        except Exception:  # Version 1 would send the exception's text, and log nothing.
            log.exception("%s failed", method)
            raise protocol_error(types.INTERNAL_ERROR, "Internal server error") from None

    server.request_handlers[request_type] = handle


def _register_2(server: Server[Any], method: str, answer: Answer) -> None:
    _, params_type, result_type = _METHODS[method]

    async def handle(context: Any, params: BaseModel) -> Any:
        session = context.session
        client, progress = _client(session.client_params), session.report_progress
        abilities = Abilities.declared(_json(session.client_capabilities))
        elicit = partial(_elicit, context) if session.protocol_version < "2026-07-28" else None
        result = await answer(Request(method, _json(params), client, progress, abilities, elicit))
        kind = types.InputRequiredResult if "inputRequests" in result else result_type
        return kind.model_validate(result)

    server.add_request_handler(method, params_type, handle)


async def _number_questions(ctx: Any, call_next: Any) -> Any:
    """2026-07-28 has dropped this id, and so does the SDK. Without it, Codex fails the call."""
    result = await call_next(ctx)
    for question in (result or {}).get("inputRequests", {}).values():
        question["params"]["elicitationId"] = str(uuid.uuid4())
    return result


async def _elicit(context: Any, params: Json) -> Json:
    """A client's error is an empty answer."""
    asked = params["message"], params["url"], params["elicitationId"], context.request_id
    try:
        return _json(await context.session.elicit_url(*asked))
    except _Error:
        return {}


def _client(introduction: BaseModel | None) -> str | None:
    return _json(introduction)["clientInfo"]["name"] if introduction else None


def _json(params: BaseModel | None) -> Json:
    if params is None:
        return {}
    return params.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"meta"})
