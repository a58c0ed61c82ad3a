"""An operation and its arguments as a REST request."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from jupyter_pty.client import bodies
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation


@dataclass(frozen=True)
class RestRequest:
    route: str
    query: dict[str, Any]
    body: bytes | None


def as_rest(operation: Operation, arguments: Mapping[str, Any]) -> RestRequest:
    rest = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in arguments.items()}
    route = operation.route
    for name in re.findall(r"\{(\w+)\}", route):
        value = rest.pop(name, None)
        if value == "" or (value is None and name != "terminal"):
            raise PtyError("invalid", f"{operation.name} needs a value for {name!r}.")
        route = route.replace(f"{{{name}}}", "-" if value is None else segment(str(value)))
    if operation.waits:
        rest.setdefault("timeout", None)  # Left out, REST would give up after 30 seconds.
    body = bodies.encode_body(rest)
    if operation.method != "GET":
        return RestRequest(route, {}, body)
    return RestRequest(route, json.loads(body), None)


def segment(text: str) -> str:
    """Unquoted, `..` would be taken for a step up the path, and `-` for the default terminal."""
    return "%2D" if text == "-" else quote(text, safe="", errors="replace").replace(".", "%2E")
