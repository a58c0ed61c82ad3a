"""Arguments as real clients send them, made into what the model meant.

Whatever cannot be mended passes on as it is, for the host to refuse by name.
"""

import ast
import contextlib
import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from jupyter_pty.mcp import limits
from jupyter_pty.mcp.tools import input_schema
from jupyter_pty.ops.operation import Operation

_NOTHING = ("", "null", "none", "undefined")
_EMPTY_MEANS_SOMETHING = {
    ("send_input", "text"),
    ("configure_terminal", "workspace"),
    ("configure_sandbox", "host"),
    *(("configure_workspace", name) for name in ("cwd", "shell", "sandbox")),
}

_schema_of = cache(input_schema)


def mend_arguments(operation: Operation, given: Mapping[str, Any]) -> dict[str, Any]:
    schema = _schema_of(operation)
    arguments = {}
    for name, value in given.items():
        known = schema["properties"].get(name)
        if known is None:
            arguments[name] = value
        elif name in schema.get("required", ()) or not _is_absent(operation, name, known, value):
            arguments[name] = _unwrapped(known["type"], value)
    if operation.waits:
        arguments.setdefault("timeout", limits.DEFAULT_TIMEOUT)
    for name, most in (("timeout", limits.LONGEST_TIMEOUT), ("max_chars", limits.MOST_CHARS)):
        with contextlib.suppress(KeyError, TypeError, ValueError):
            value = arguments[name]
            if (float(value) if isinstance(value, str) else value) > most:
                arguments[name] = most
    return arguments


def _is_absent(operation: Operation, name: str, schema: Mapping[str, Any], value: Any) -> bool:
    if not isinstance(value, str):
        return value is None
    if schema["type"] == "string" and "enum" not in schema:
        return value == "" and (operation.name, name) not in _EMPTY_MEANS_SOMETHING
    return value.strip().lower() in _NOTHING


def _unwrapped(kind: str, value: Any) -> Any:
    """A list or an object that came as text, or a list's only item that came alone."""
    if kind not in ("array", "object") or not isinstance(value, str):
        return value
    for parse in (json.loads, ast.literal_eval):
        with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(parsed := parse(value), list if kind == "array" else dict):
                return parsed
    return [value] if kind == "array" else value
