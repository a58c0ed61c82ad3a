"""A request's JSON, and the one limit on its size that holds at every door."""

import json
from collections.abc import Mapping
from typing import Any

from jupyter_pty.errors import PtyError

LARGEST_REQUEST = 64 * 2**20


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
