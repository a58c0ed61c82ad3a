"""The index that lets a search skip transcript blocks.

A block's bitmap has a bit set for the hash of every four bytes in a row, case folded. Bitmaps
start out loose. GROUP_BLOCKS of them are then transposed into a group, in which one bit of all
its blocks lies together (a slice), so a query reads a few slices instead of every bitmap.
The hash, the folding and the sizes of a bitmap and a stripe are part of the file format.
"""

import sqlite3
from collections.abc import Callable, Collection
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from jupyter_pty.history.syntax import Required

BITS = 1 << 16
GROUP_BLOCKS = 256
# A stripe is a row of slices that just fills a page. Its id is its group's, then its number.
STRIPE_SLICES = 126
STRIPES_PER_GROUP = 1024
# More grams of one literal cost more reads and rule out hardly any more blocks.
MAX_GRAMS = 32
# Hashing takes twelve times the memory of its text, and one line can be megabytes long.
HASHED_AT_ONCE = 48 * 1024
# In a group's list of blocks, this stands for one that was removed.
_GONE = 0


def _fold(text: bytes) -> NDArray[np.uint8]:
    if not text.isascii():
        # The only other letters that match ASCII ones when case is ignored.
        text = text.replace("\N{KELVIN SIGN}".encode(), b"k").replace("ſ".encode(), b"s")
    # Ten times as fast as lower(). It merges some other bytes too, which loses no match.
    return np.frombuffer(text, np.uint8) | np.uint8(0x20)


def _hashes(folded: NDArray[np.uint8]) -> NDArray[np.intp]:
    grams = np.ndarray((max(len(folded) - 3, 0),), "<u4", folded, strides=(1,))
    hashes = np.empty(len(grams), np.intp)
    np.right_shift(grams * np.uint32(0x9E3779B1), 16, out=hashes)
    return hashes


def add(db: sqlite3.Connection, block_id: int, text: bytes) -> None:
    flags, folded = np.zeros(BITS, np.bool_), _fold(text)
    for start in range(0, len(folded), HASHED_AT_ONCE):
        flags[_hashes(folded[start : start + HASHED_AT_ONCE + 3])] = True
    bitmap = np.packbits(flags, bitorder="little").tobytes()
    db.execute("INSERT INTO bitmaps VALUES (?, ?)", (block_id, bitmap))
    _group_loose(db)


def remove(db: sqlite3.Connection, block_ids: Collection[int]) -> None:
    """It writes little, as a full disk needs. Their bits stay in a group until `regroup`."""
    gone = set(block_ids)
    db.executemany("DELETE FROM bitmaps WHERE block = ?", [(block,) for block in gone])
    for group, members in _groups(db):
        if gone.isdisjoint(members):
            continue
        if any(left := [_GONE if block in gone else block for block in members]):
            packed = np.array(left, "<i8").tobytes()
            db.execute("UPDATE bitmap_groups SET blocks = ? WHERE id = ?", (packed, group))
        else:
            _drop_group(db, group)


def regroup(db: sqlite3.Connection, tolerated: float) -> bool:
    """Take apart one group that has lost more than this share of its blocks, if there is one."""
    for group, members in _groups(db):
        if members.count(_GONE) > tolerated * len(members):
            stripes = db.execute("SELECT bits FROM stripes WHERE id BETWEEN ? AND ?", _span(group))
            bitmaps = _transpose(b"".join(bits for (bits,) in stripes), BITS)
            _drop_group(db, group)
            rows = zip(members, map(bytes, bitmaps), strict=True)
            db.executemany(
                "INSERT INTO bitmaps VALUES (?, ?)", (row for row in rows if row[0] != _GONE)
            )
            _group_loose(db)
            return True
    return False


def _span(group: int) -> tuple[int, int]:
    return group * STRIPES_PER_GROUP, (group + 1) * STRIPES_PER_GROUP - 1


def _drop_group(db: sqlite3.Connection, group: int) -> None:
    db.execute("DELETE FROM stripes WHERE id BETWEEN ? AND ?", _span(group))
    db.execute("DELETE FROM bitmap_groups WHERE id = ?", (group,))


def _group_loose(db: sqlite3.Connection) -> None:
    if db.execute("SELECT count(*) FROM bitmaps").fetchone()[0] < GROUP_BLOCKS:
        return
    members, bitmaps = _loose(db, GROUP_BLOCKS)
    slices = _transpose(bitmaps, len(members))
    db.execute("DELETE FROM bitmaps WHERE block <= ?", (members[-1],))
    packed = np.array(members, "<i8").tobytes()
    group = db.execute("INSERT INTO bitmap_groups VALUES (NULL, ?)", (packed,)).lastrowid
    assert group is not None
    stripes = (slices[bit : bit + STRIPE_SLICES].tobytes() for bit in range(0, BITS, STRIPE_SLICES))
    db.executemany(
        "INSERT INTO stripes VALUES (?, ?)", enumerate(stripes, group * STRIPES_PER_GROUP)
    )


def _transpose(packed: bytes, rows: int) -> NDArray[np.uint8]:
    """Transpose a matrix of bits, whose sides are multiples of 8, without unpacking it."""
    matrix = np.frombuffer(packed, np.uint8).reshape(rows // 8, 8, -1)
    result = np.zeros((8, rows // 8, matrix.shape[2]), np.uint8)
    for column in range(8):
        for row in range(8):
            result[column] |= ((matrix[:, row] >> column) & 1) << row
    return result.transpose(2, 0, 1).reshape(-1, rows // 8)


def _loose(db: sqlite3.Connection, limit: int = -1) -> tuple[list[int], bytes]:
    rows = db.execute("SELECT block, bits FROM bitmaps ORDER BY block LIMIT ?", (limit,)).fetchall()
    return [block for block, _ in rows], b"".join(bits for _, bits in rows)


def _groups(db: sqlite3.Connection) -> list[tuple[int, list[int]]]:
    rows = db.execute("SELECT id, blocks FROM bitmap_groups")
    return [(group, np.frombuffer(members, "<i8").tolist()) for group, members in rows]


def candidates(db: sqlite3.Connection, required: Required) -> list[int]:
    """The ids of the sealed transcript blocks that may hold a match."""

    @cache
    def bits_of(literal: str) -> list[int]:
        bits = list(dict.fromkeys(_hashes(_fold(literal.encode())).tolist()))
        return bits[:: len(bits) // MAX_GRAMS + 1]

    def narrow(required: Required, among: int, read_slice: Callable[[int], int]) -> int:
        found = 0
        for alternative in required:
            left = among & ~found
            for part in alternative:
                if not isinstance(part, str):
                    left = narrow(part, left, read_slice)
                    continue
                for bit in bits_of(part):
                    left = left and left & read_slice(bit)
            found |= left
        return found

    def select(members: list[int], read_slice: Callable[[int], int]) -> list[int]:
        found = narrow(required, (1 << len(members)) - 1, read_slice)
        return [block for slot, block in enumerate(members) if found >> slot & 1] if found else []

    members, bitmaps = _loose(db)
    selected = select(members, partial(_loose_slice, bitmaps))
    for group, members in _groups(db):
        selected += select(members, partial(_group_slice, db, group, len(members) // 8))
    return selected


def _loose_slice(bitmaps: bytes, bit: int) -> int:
    column = np.frombuffer(bitmaps, np.uint8)[bit // 8 :: BITS // 8] & (1 << bit % 8)
    return int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little")


def _group_slice(db: sqlite3.Connection, group: int, width: int, bit: int) -> int:
    stripe, place = divmod(bit, STRIPE_SLICES)
    (bits,) = db.execute(
        "SELECT substr(bits, ?, ?) FROM stripes WHERE id = ?",
        (place * width + 1, width, group * STRIPES_PER_GROUP + stripe),
    ).fetchone()
    return int.from_bytes(bits, "little")
