"""Finding the values of secret variables in a text, also where only their digests are left."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from jupyter_pty.secrets.shapes import CUT, Span
from jupyter_pty.secrets.variables import PASSWORD_FIELD, is_secret
from jupyter_pty.secrets.views import View, as_bytes

_SHORTEST = 8
_STOCK_VALUES = {"password", "postgres", "changeme", "minioadmin", "placeholder", "development"}
_SHORTEST_PIECE = 4
_CUTS = (CUT, b"...")
_URL = re.compile(r"\w[\w+]*://(?:(?P<user>[^/\s:@]*)(?::(?P<password>[^/\s]+))?@)?[^/\s]*/?")
_SHORTEST_TOKEN = 12
_ANCHORS = 2**16


class Needle(NamedTuple):
    """One way in which a secret variable shows."""

    name: str
    text: bytes
    start: int
    stop: int
    """The part of the text to hide."""


class Digest(NamedTuple):
    """Enough to know a needle again, without its text."""

    name: str
    length: int
    start: int
    stop: int
    anchor: int
    """A short hash of its first bytes, which rules out nearly every place."""
    salt: str
    sha256: str

    @classmethod
    def of(cls, needle: Needle) -> "Digest":
        name, text, start, stop = needle
        salt = os.urandom(8).hex()
        return cls(name, len(text), start, stop, int(_anchors(text)[0]), salt, _hash(salt, text))

    def matches(self, text: bytes) -> bool:
        return len(text) == self.length and _hash(self.salt, text) == self.sha256


def needles_of(env: Mapping[str, str]) -> list[Needle]:
    return [needle for name, value in env.items() for needle in _needles(name, value)]


@lru_cache(maxsize=4096)
def _needles(name: str, value: str) -> tuple[Needle, ...]:
    if not is_secret(name, value):
        return ()
    needles = [
        Needle(name, text, len(lead), len(text) - len(end))
        for lead, secret, end in _forms(name, value.strip())
        if len(text := lead + View(as_bytes(secret)).visible().unwrapped().text + end) >= _SHORTEST
    ]
    return tuple(dict.fromkeys(needles))


def _forms(name: str, value: str) -> Iterator[tuple[bytes, str, bytes]]:
    """Each is what comes before, what to hide, and what comes after."""
    for password in PASSWORD_FIELD.findall(value):
        if password.lower() not in _STOCK_VALUES:
            yield b"", password, b""
    if (url := _URL.match(value)) and url["user"] is not None:
        # The address itself is needed, and harmless.
        user, password = url["user"], url["password"]
        yield (as_bytes(f"://{user}:"), password, b"@") if password else (b"://", user, b"@")
        value = password or (user if len(user) >= _SHORTEST_TOKEN else "")
    elif url and len(value) - url.end() >= _SHORTEST:
        yield as_bytes(url[0]), value[url.end() :], b""
        return
    if len(value) >= _SHORTEST and value.lower() not in _STOCK_VALUES:
        # As it is, and as a traceback, `set -x`, `export -p` and a URL have it.
        escaped = json.dumps(value)[1:-1], repr(value)[1:-1], value.replace("'", r"'\''")
        exported = re.sub(r'(["$\\`])', r"\\\1", value)
        for each in (value, *escaped, exported, quote(as_bytes(value), safe="")):
            yield b"", each, b""
    elif value:  # By itself it would be found in any text.
        for lead, end in (("=", b""), ('="', b'"'), ("='", b"'"), ("': '", b"'")):
            yield as_bytes(name + lead), value, end


def find_needles(needles: Iterable[Needle], text: bytes) -> Iterator[Span]:
    """Whole, or from either end as far as a cut."""
    may_be_cut = any(cut in text for cut in _CUTS)
    for name, needle, start, stop in needles:
        head = needle[: start + _SHORTEST_PIECE] if may_be_cut else needle
        at = -1
        while (at := text.find(head, at + 1)) >= 0:
            same = _same_start(needle, text[at : at + len(needle)])
            if same == len(needle) or text.startswith(_CUTS, at + same):
                yield Span(at + start, at + min(same, stop), name)
        tail = needle[stop - _SHORTEST_PIECE :]
        while may_be_cut and (at := text.find(tail, at + 1)) >= 0:
            end = at + _SHORTEST_PIECE
            behind = text[max(0, end - stop) : end]
            same = _same_start(needle[:stop][::-1], behind[::-1])
            if text.endswith(_CUTS, 0, end - same):
                yield Span(end - min(same, stop - start), end, name)


def _same_start(one: bytes, other: bytes) -> int:
    length = min(len(one), len(other))
    return next((at for at in range(length) if one[at] != other[at]), length)


class Digests:
    def __init__(self, digests: Iterable[Digest] = ()) -> None:
        self._by_anchor: dict[int, list[Digest]] = defaultdict(list)
        for digest in digests:
            self._by_anchor[digest.anchor].append(digest)
        self._is_anchor = np.zeros(_ANCHORS, bool)
        self._is_anchor[list(self._by_anchor)] = True

    def find(self, text: bytes) -> Iterator[Span]:
        if not self._by_anchor or len(text) < _SHORTEST:
            return
        anchors = _anchors(text)
        for at in np.flatnonzero(self._is_anchor[anchors]).tolist():
            for digest in self._by_anchor[int(anchors[at])]:
                if digest.matches(text[at : at + digest.length]):
                    yield Span(at + digest.start, at + digest.stop, digest.name)
                    break


def _anchors(text: bytes) -> Any:
    """For each offset, 16 bits of a hash of the eight bytes there."""
    words = np.ndarray((len(text) - 7,), "<u8", text, strides=(1,))
    return (words * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).view(np.int64)


def _hash(salt: str, text: bytes) -> str:
    return hashlib.sha256(salt.encode() + text).hexdigest()
