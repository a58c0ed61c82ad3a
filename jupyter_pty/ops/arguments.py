"""Checking an operation's arguments, and describing them as JSON Schema."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import REQUIRED, Operation

# Not strict: a query string holds only text, and a terminal named 1 often arrives as a number.
_CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


@cache
def arguments_model(operation: Operation) -> type[BaseModel]:
    fields: dict[str, Any] = {
        name: (
            parameter.annotation,
            Field(
                ... if parameter.default is REQUIRED else parameter.default,
                description=parameter.help,
            ),
        )
        for name, parameter in operation.parameters.items()
    }
    return create_model(operation.name, __config__=_CONFIG, **fields)


def check_arguments(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Every argument, of its declared type, with defaults filled in. Null means the default."""
    known = operation.parameters
    given = {k: v for k, v in arguments.items() if v is not None or k not in known}
    for name, value in given.items():
        _check_encodable(name, value)
    try:
        return vars(arguments_model(operation).model_validate(given))
    except ValidationError as error:
        faults = error.errors()[:5]
        message = " ".join(_describe(operation, fault) for fault in faults)
        raise PtyError("invalid", message, argument=str(faults[0]["loc"][0])[:80]) from None


def _check_encodable(name: str, value: object) -> None:
    """JSON can carry half of a surrogate pair. Only paths and variables may hold stray bytes."""
    try:
        errors = "surrogateescape" if name in ("cwd", "env", "set_env") else "strict"
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        text.encode(errors=errors)
    except UnicodeEncodeError:
        message = f"Bad {name!r}: it is not valid Unicode text."
        raise PtyError("invalid", message, argument=name) from None


def _describe(operation: Operation, fault: ErrorDetails) -> str:
    name = ".".join(map(str, fault["loc"]))[:80]
    if fault["type"] == "extra_forbidden":
        takes = ", ".join(operation.parameters) or "none"
        return f"There is no argument {name!r}. The call takes: {takes}."
    if fault["type"] == "missing":
        return f"The call needs the argument {name!r}."
    # The value is not repeated: it may be a password.
    return f"Bad {name!r}: {fault['msg']}."
