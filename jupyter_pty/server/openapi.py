"""The OpenAPI description of the REST routes, made from the table of operations."""

import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from jupyter_pty.errors import Code
from jupyter_pty.ops.arguments import arguments_model
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import EXPORT, IMPORT, OPERATIONS
from jupyter_pty.server.rest import DEFAULT_TIMEOUT
from jupyter_pty.steps import Step
from jupyter_pty.version import __version__

_SCHEMAS = "#/components/schemas/{model}"
_FILE = {"description": "The file itself.", "content": {"application/octet-stream": {}}}
_PROJECT = {
    "name": "project",
    "in": "query",
    "description": "The folder that names the default terminal, and in which new ones start.",
    "schema": {"type": "string"},
}


@dataclass
class Error:
    """A refused or failed request. The message names the cause."""

    code: Code
    message: str
    steps: list[Step] = field(default_factory=list)
    argument: str | None = None


def document(api_path: str) -> dict[str, Any]:
    models = dict.fromkeys([Error, *(operation.result for operation in OPERATIONS.values())])
    _, schemas = TypeAdapter.json_schemas(
        [(model, "serialization", TypeAdapter(model)) for model in models], ref_template=_SCHEMAS
    )
    paths: dict[str, dict[str, Any]] = {}
    for operation in OPERATIONS.values():
        paths.setdefault(operation.route, {})[operation.method.lower()] = _describe(operation)
    token = {"type": "http", "scheme": "bearer", "description": "The Jupyter server's token."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "jupyter-pty", "version": __version__},
        "servers": [{"url": api_path}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas["$defs"], "securitySchemes": {"token": token}},
    }


def _describe(operation: Operation) -> dict[str, Any]:
    schema = arguments_model(operation).model_json_schema()
    arguments, required = schema["properties"], schema.get("required", [])
    if operation.waits:
        arguments["timeout"]["default"] = DEFAULT_TIMEOUT
    parameters: list[dict[str, Any]] = [_PROJECT]
    for name in re.findall(r"\{(\w+)\}", operation.route):
        del arguments[name]
        parameters.append(
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        )
    described = {
        "operationId": operation.name,
        "summary": operation.summary,
        "description": f"{operation.description}\n\nNeeds `{operation.effect}` on `terminals`.",
        "parameters": parameters,
        "responses": {"200": _response(operation.result), "default": _response(Error)},
    }
    if operation is EXPORT:
        described["responses"] = {"200": _FILE, "default": _response(Error)}
    if operation is IMPORT:
        described["requestBody"] = {"required": True, **_FILE}
    if operation.method in ("GET", "DELETE") or operation is IMPORT:
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": argument}
            for name, argument in arguments.items()
        ]
    else:
        schema["required"] = [name for name in required if name in arguments]
        described["requestBody"] = {"required": bool(schema["required"]), **_json(schema)}
    return described


def _response(model: type) -> dict[str, Any]:
    summary = (model.__doc__ or "").partition("\n")[0]
    return {"description": summary, **_json({"$ref": _SCHEMAS.format(model=model.__name__)})}


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
