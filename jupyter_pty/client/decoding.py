"""Turning a reply's JSON into the result that its operation declares."""

import dataclasses
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

Model = TypeVar("Model")


def decode(model: type[Model], reply: dict[str, Any]) -> Model:
    """Fields that a newer host added are dropped, and those that an older one lacks are None."""
    fields = _fields(cast(type, model))
    return model(**{name: _value(kind, reply.get(name)) for name, kind in fields})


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
