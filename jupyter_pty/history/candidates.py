"""Asking the index which blocks a search has to read.

A set of blocks is an integer with a bit for each, which each slice of a literal narrows. A slice
costs a page for each group, so the rarest bits come first and a group is left once it is ruled out.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from functools import cache, partial
from operator import itemgetter

import numpy as np

from jupyter_pty.history import index
from jupyter_pty.history.syntax import Required


def candidates(db: sqlite3.Connection, required: Required) -> list[int]:
    """The ids of the sealed transcript blocks that may hold a match."""
    groups = db.execute("SELECT id, blocks FROM bitmap_groups").fetchall()

    @cache
    def rarest_first(literal: str) -> str:
        """Its bits as JSON. The last group is a sample of all."""
        bits = index.bits_of(literal)
        if groups:
            group, members = groups[-1]
            counts = map(int.bit_count, _grouped_slices(db, group, members, json.dumps(bits)))
            bits = [bit for _, bit in sorted(zip(counts, bits, strict=True))]
        return json.dumps(bits)

    def grouped_slices(group: int, members: bytes, literal: str) -> Iterator[int]:
        return _grouped_slices(db, group, members, rarest_first(literal))

    def loose_slices(literal: str) -> Iterator[int]:
        return (_loose_slice(bitmaps, bit) for bit in json.loads(rarest_first(literal)))

    ids: list[int] = []
    for group, members in groups:
        ids += _select(required, members, partial(grouped_slices, group, members))
    loose, bitmaps = index.loose(db)
    return ids + _select(required, np.array(loose, "<i8").tobytes(), loose_slices)


def _select(
    required: Required, members: bytes, slices: Callable[[str], Iterator[int]]
) -> list[int]:
    """`members` are packed ids, and a literal's `slices` have a bit for each."""
    count = len(members) // 8
    found = _narrow(required, (1 << count) - 1, slices)
    if not found:
        return []
    packed = np.frombuffer(found.to_bytes(count // 8 + 1, "little"), np.uint8)
    flags = np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)
    chosen = np.frombuffer(members, "<i8")[flags]
    return list(chosen[chosen != index.GONE].tolist())


def _narrow(required: Required, among: int, slices: Callable[[str], Iterator[int]]) -> int:
    found = 0
    for alternative in required:
        left = among & ~found
        for part in alternative:
            if not isinstance(part, str):
                left = _narrow(part, left, slices)
            elif left:
                for having in slices(part):
                    if not (left := left & having):
                        break
        found |= left
    return found


def _loose_slice(bitmaps: list[bytes], bit: int) -> int:
    column = np.frombuffer(bytes(map(itemgetter(bit // 8), bitmaps)), np.uint8) & (1 << bit % 8)
    return int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little")


def _grouped_slices(db: sqlite3.Connection, group: int, members: bytes, bits: str) -> Iterator[int]:
    """One for each bit of a JSON list, in its order. They are read as they are asked for."""
    rows = db.execute(
        "SELECT substr(bits, value % ?1 * ?2 + 1, ?2)"
        " FROM json_each(?3) CROSS JOIN stripes ON stripes.id = ?4 + value / ?1",
        (index.STRIPE_SLICES, len(members) // 64, bits, group * index.STRIPES_PER_GROUP),
    )
    return (int.from_bytes(packed, "little") for (packed,) in rows)
