"""From JSON of unknown origin to a checked value, or to an error that names the fault."""

import json
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

Value = TypeVar("Value")


class Damaged(Exception):
    """The message goes on from the place of the fault, and repeats nothing of the file."""


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " * (error.lineno > 1) + f"column {error.colno}"
        raise Damaged(f"it is not JSON ({error.msg.removesuffix(' at')} at {place})") from None
    except (ValueError, RecursionError):
        raise Damaged("it holds a number too long, or a value nested too deeply") from None


def checked(kind: type[Value], value: object) -> Value:
    try:
        result: Value = _adapter(kind).validate_python(value)  # type: ignore[arg-type]
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, fault["loc"]))[:80]
        if fault["type"] == "missing":
            raise Damaged(f"{place!r} is missing") from None
        what = repr(place) if place else "the value"
        raise Damaged(f"{what} is wrong ({fault['msg'].removeprefix('Value error, ')})") from None
    return result


@cache
def _adapter(kind: type[Any]) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
