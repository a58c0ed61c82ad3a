"""JSON bodies: a request's, with the limit that every interface shares, and a reply's."""

import dataclasses
import json
from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

from jupyter_pty.errors import PtyError
from jupyter_pty.models import Number, as_number

LARGEST_REQUEST = 64 * 2**20

Model = TypeVar("Model")


def encode_body(payload: Mapping[str, Any]) -> bytes:
    try:
        body = json.dumps(payload, default=_plain).encode()
    except TypeError as error:
        raise PtyError("invalid", f"An argument cannot be sent: {error}.") from None
    check_size(body)
    return body


def check_size(body: bytes) -> None:
    if len(body) > LARGEST_REQUEST:
        raise PtyError("limit", "The request is larger than 64 MiB. Put the data in a file.")


def _plain(value: object) -> object:
    if hasattr(value, "__fspath__"):
        return value.__fspath__()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} is not a JSON value")


def to_json(result: object) -> str:
    """A reply as JSON again, with words for NaN and infinity."""
    try:
        return json.dumps(result, default=vars, allow_nan=False)
    except ValueError:
        lax = json.dumps(result, default=vars)
        return json.dumps(json.loads(lax, parse_constant=lambda word: as_number(float(word))))


def decode(model: type[Model], reply: dict[str, Any]) -> Model:
    """The reply as the result that its operation declares."""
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
    if isinstance(value, str) and kind == Number:
        return float(value)
    if kind is Any or not isinstance(value, (list, dict)):
        return value
    if get_origin(kind) is UnionType:
        kind = get_args(kind)[0]
    if isinstance(value, list):
        return [_value(get_args(kind)[0], item) for item in value]
    if get_origin(kind) is dict:
        return {key: _value(get_args(kind)[1], item) for key, item in value.items()}
    return decode(kind, value)
