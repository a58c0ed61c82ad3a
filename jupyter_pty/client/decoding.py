"""Turning a reply's JSON into the result that its operation declares."""

import dataclasses
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

from jupyter_pty.errors import PtyError

Model = TypeVar("Model")


def decode(model: type[Model], reply: dict[str, Any]) -> Model:
    fields = _fields(cast(type, model))
    values = {name: _value(kind, reply[name]) for name, kind in fields if name in reply}
    try:
        return model(**values)
    except TypeError as error:
        raise PtyError(
            "unavailable",
            f"The call was made, but its reply is of another version: {error}. Run `jupyter pty "
            "host restart` where the newer one is installed, and restart Jupyter.",
        ) from None


@cache
def _fields(model: type) -> list[tuple[str, Any]]:
    return [(field.name, field.type) for field in dataclasses.fields(model)]


def _value(kind: Any, value: Any) -> Any:
    if kind is Any or not isinstance(value, (list, dict)):
        return value
    if get_origin(kind) is UnionType:
        kind = get_args(kind)[0]
    if isinstance(value, list):
        return [_value(get_args(kind)[0], item) for item in value]
    if get_origin(kind) is dict:
        return {key: _value(get_args(kind)[1], item) for key, item in value.items()}
    return decode(kind, value)
