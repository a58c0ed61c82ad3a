"""Just enough of RE2's syntax to tell which literals a match must contain.

RE2's Python binding does not give out its own prefilter's literals. Everything here takes a
pattern that RE2 has accepted, and errs towards requiring less.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias

Required: TypeAlias = "list[list[str | Required]]"
"""Alternatives, of which a match satisfies one by containing all of its parts."""

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x..|[0-7]{1,3}|.)"
_CLASS_END = rf"(?:-(?:{_ESCAPE}|[^\]]))?"
_CLASS_ITEM = rf"\[:\^?[a-z]+:\]|(?=\\[pPdDsSwW]){_ESCAPE}|(?:{_ESCAPE}|[^\]]){_CLASS_END}"
_TOKEN = re.compile(
    rf"""
      \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | \\(?P<escaped>[^0-9A-Za-z])
    | (?P<flags>\(\?[imsU-]*\))
    | (?P<open>\((?:\?P?<[^>]*>|\?[imsU-]*:)?)
    | (?P<close>\))
    | (?P<bar>\|)
    | (?P<repeat>[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})
    | (?P<other>{_ESCAPE}|[.^$]|\[\^?+(?:\]{_CLASS_END})?+(?:{_CLASS_ITEM})*+\])
    | (?P<plain>.)
    """,
    re.VERBOSE | re.DOTALL,
)
_SETS_IGNORE_CASE = re.compile(r"\(\?[msU-]*i")
# Deeper groups require nothing, which bounds the recursion over the result.
_MAX_DEPTH = 16


def tokens(regex: str) -> list[str]:
    return [token[0] for token in _TOKEN.finditer(regex)]


def sets_ignore_case(regex: str) -> bool:
    return _SETS_IGNORE_CASE.search(regex) is not None


def longest_part(required: Required) -> str:
    """A literal that every match contains. It is empty if none is known."""
    parts = required[0] if len(required) == 1 else []
    return max((part for part in parts if isinstance(part, str)), key=len, default="")


def required_by_literal(literal: str, ignore_case: bool) -> Required:
    return [list(_parts(literal, ignore_case))]


def required_by_regex(regex: str, ignore_case: bool) -> Required:
    ignore_case = ignore_case or sets_ignore_case(regex)
    # For each open group, its alternatives so far. An atom is a character, a group or unknown.
    groups: list[list[list[str | Required | None]]] = [[[]]]

    def close() -> Required:
        return [list(_parts(atoms, ignore_case)) for atoms in groups.pop()]

    for token in _TOKEN.finditer(regex):
        atoms = groups[-1][-1]
        match token.lastgroup:
            case "quoted" | "escaped" | "plain" as kind:
                atoms.extend(token[kind])
            case "open":
                groups.append([[]])
            case "close":
                group = close()
                groups[-1][-1].append(group if len(groups) < _MAX_DEPTH else None)
            case "bar":
                groups[-1].append([])
            case "repeat":
                atoms[-1:] = [None]
            case "other":
                atoms.append(None)
    return close()


def _parts(
    atoms: Iterable["str | Required | None"], ignore_case: bool
) -> Iterator["str | Required"]:
    def is_indexed(atom: "str | Required | None") -> bool:
        return isinstance(atom, str) and not (ignore_case and _has_unindexed_case(atom))

    for indexed, run in groupby(atoms, is_indexed):
        if indexed:
            yield "".join(map(str, run))
        else:
            yield from (atom for atom in run if isinstance(atom, list))


def _has_unindexed_case(character: str) -> bool:
    """The index folds only ASCII, so that it does not depend on a version of Unicode."""
    if character.isascii():
        return False
    # RE2's Unicode may be newer than Python's, and know of pairs that Python does not.
    may_have_case = unicodedata.category(character) in ("Ll", "Lu", "Lt", "Cn")
    return may_have_case or character.lower() != character.upper()
