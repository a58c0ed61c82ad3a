"""The operations as MCP tools.

Their schemas are flat. Some clients drop a tool, or the whole server, over `$ref`, `anyOf`, a null
or an array without `items`, and the host checks the bounds that are left out here.
"""

from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from jupyter_pty.mcp import limits
from jupyter_pty.mcp.listing import BRIEFS
from jupyter_pty.ops.operation import REQUIRED, Operation, Parameter
from jupyter_pty.ops.table import OPERATIONS

ToolSet = Literal["default", "all"]

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}


def manifest(tools: ToolSet = "default") -> dict[str, Any]:
    """The result of `tools/list`."""
    if tools == "all":
        return {"tools": [_tool(each) for each in OPERATIONS.values() if each.for_agents]}
    return {"tools": [_brief_tool(each) for each in OPERATIONS.values() if each.listed]}


def input_schema(operation: Operation) -> dict[str, Any]:
    parameters = operation.parameters.values()
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {each.name: _property(operation, each) for each in parameters},
    }
    if required := [each.name for each in parameters if each.default is REQUIRED]:
        schema["required"] = required
    return schema


def _tool(operation: Operation) -> dict[str, Any]:
    return {
        "name": operation.name,
        "description": " ".join(operation.description.split()),
        "inputSchema": input_schema(operation),
        "annotations": _annotations(operation),
    }


def _brief_tool(operation: Operation) -> dict[str, Any]:
    tool, brief = _tool(operation), BRIEFS[operation.name]
    tool["inputSchema"]["properties"] = {
        name: _type(operation.parameters[name].annotation) | ({"description": help} if help else {})
        for name, help in brief.arguments.items()
    }
    return tool | {"description": brief.description}


def _annotations(operation: Operation) -> dict[str, bool]:
    """Only what departs from the protocol's defaults, or warns."""
    if operation.effect == "read":
        return {"readOnlyHint": True}
    only_adds = operation.effect == "write" and operation.name.startswith(("add_", "create_"))
    return {"destructiveHint": not only_adds}


def _property(operation: Operation, parameter: Parameter) -> dict[str, Any]:
    schema = _type(parameter.annotation) | {"description": parameter.help}
    if parameter.name == "timeout" and operation.waits:
        schema["description"] += f" At most {limits.LONGEST_TIMEOUT:g}."
        schema["default"] = limits.DEFAULT_TIMEOUT
    elif parameter.default and parameter.default is not REQUIRED:
        schema["default"] = parameter.default
    return schema


def _type(annotation: Any) -> dict[str, Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return _type(next(each for each in arguments if each is not NoneType))
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin is list:
        return {"type": "array", "items": _type(arguments[0])}
    if origin is dict and arguments[1] in _SCALARS:
        return {"type": "object", "additionalProperties": _type(arguments[1])}
    return {"type": _SCALARS.get(annotation, "object")}
