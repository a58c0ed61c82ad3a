"""What a parameter's type means for the words that give its value."""

import json
import math
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from jupyter_pty.errors import PtyError

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def bare_type(annotation: Any) -> Any:
    """The type without its bounds, which the host checks, and without `| None`."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return bare_type(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return bare_type(next(each for each in get_args(annotation) if each is not NoneType))
    return annotation


def repeats(annotation: Any) -> bool:
    """A list or a dict is given item by item, unless it is of any shape: then it is JSON."""
    kind = bare_type(annotation)
    return get_origin(kind) in (list, dict) and Any not in get_args(kind)


def add_value(label: str, annotation: Any, earlier: Any, text: str) -> Any:
    """A parameter's value once `text` is given for it. Lists and dicts grow from `earlier`."""
    kind = bare_type(annotation)
    if not repeats(kind):
        return _convert(label, kind, text)
    if get_origin(kind) is list:
        return [*(earlier or []), _convert(label, get_args(kind)[0], text)]
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise PtyError("invalid", f"{label} takes NAME=VALUE.")
    return {**(earlier or {}), name: _convert(label, get_args(kind)[1], value)}


def _convert(label: str, annotation: Any, text: str) -> Any:
    kind = bare_type(annotation)
    if kind is str:
        return text
    if get_origin(kind) is Literal:
        if text in get_args(kind):
            return text
        raise _refusal(label, f"one of {', '.join(get_args(kind))}", text)
    try:
        if kind is bool:
            return _TRUTH[text.lower()]
        if kind is int:
            return int(text)
        if kind is not float:
            return json.loads(text)
        if math.isfinite(number := float(text)):
            return number
    except (KeyError, ValueError):
        pass
    wanted = {bool: "true or false", int: "a whole number", float: "a number"}
    raise _refusal(label, wanted.get(kind, "JSON"), text)


def _refusal(label: str, wanted: str, text: str) -> PtyError:
    return PtyError("invalid", f"{label} takes {wanted}, not {text[:80]!r}.")
