"""Changing one value of a JSON file in place, so that its comments and layout stay as they are.

Comments and trailing commas are blanked in a copy of the same length. The standard parser reads
that copy, and its positions hold for the text.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'("(?:\\.|[^"\\])*")'
_COMMENT = re.compile(rf"{_STRING}|//.*|/\*(?s:.*?)\*/")
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
_DECODER = json.JSONDecoder()


class _Place(NamedTuple):
    start: int
    """Of a member: where its name starts."""
    value: int
    end: int


def loads(text: str) -> Any:
    return json.loads(_plain(text))


def put(text: str, path: Sequence[str], value: Any) -> str:
    """Set a member of an object that exists. A new one goes last, and so do a list's new items."""
    plain = _plain(text)
    parent = _find(plain, path[:-1])
    place = _members(plain, parent).get(path[-1])
    if place is None:
        return _append(text, parent, f"{json.dumps(path[-1])}: ", value)
    old = json.loads(plain[place.value : place.end])
    if isinstance(old, list) and isinstance(value, list) and value[: len(old)] == old:
        for item in value[len(old) :]:
            text = _append(text, _find(_plain(text), path), "", item)
        return text
    written = _written(text, value, _indent(text, place.start))
    return text[: place.value] + written + text[place.end :]


def remove(text: str, path: Sequence[str]) -> str:
    """Take out a member and one of the commas beside it. The comments round it stay."""
    plain, bare = _plain(text), _blanked(_COMMENT, text)
    start, _, end = _find(plain, path)
    if comma := re.match(r"\s*,", bare[end:]):
        gone = {end + comma.end() - 1}
    else:
        before = bare[:start].rstrip()
        gone = {len(before) - 1} if before.endswith(",") else set()
    if re.match(r"[ \t,]*\n", text[end:]):  # It leaves no empty line.
        start = len(text[:start].rstrip(" \t").removesuffix("\n"))
    gone |= {*range(start, end)}
    return "".join(character for at, character in enumerate(text) if at not in gone)


def _append(text: str, parent: _Place, label: str, value: Any) -> str:
    closing = parent.end - 1
    end = len(_plain(text)[:closing].rstrip())
    has_comma = "," in _blanked(_COMMENT, text)[end:closing]
    needs_comma = not has_comma and end > parent.value + 1
    comments = text[end:closing].rstrip()
    outer = _indent(text, parent.start)
    inner = outer + _step(text)
    added = f"\n{inner}{label}{_written(text, value, inner)}" + "," * has_comma
    space = text[end + len(comments) : closing]
    space = space if "\n" in space else f"\n{outer}{space}"
    return text[:end] + "," * needs_comma + comments + added + space + text[closing:]


def _find(plain: str, path: Sequence[str]) -> _Place:
    start = _next_token(plain, 0)
    place = _Place(start, start, len(plain.rstrip()))
    for name in path:
        place = _members(plain, place)[name]
    return place


def _members(plain: str, parent: _Place) -> dict[str, _Place]:
    members, end = {}, parent.value + 1
    while plain[start := _next_token(plain, end)] != "}":
        name, end = _DECODER.raw_decode(plain, start)
        value = _next_token(plain, end)
        _, end = _DECODER.raw_decode(plain, value)
        members[name] = _Place(start, value, end)
    return members


def _next_token(plain: str, at: int) -> int:
    return len(plain) - len(plain[at:].lstrip(" \t\r\n:,"))


def _written(text: str, value: Any, indent: str) -> str:
    return json.dumps(value, indent=_step(text), ensure_ascii=False).replace("\n", f"\n{indent}")


def _step(text: str) -> str:
    steps: list[str] = re.findall(r'^[ \t]+(?=")', text, re.MULTILINE)
    return min(steps, key=len, default="  ")


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line.removesuffix(line.lstrip())


def _plain(text: str) -> str:
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
