"""The index that lets a search skip transcript blocks.

A block's bitmap has a bit set for the hash of every four bytes in a row, case folded. Bitmaps
start out loose. GROUP_BLOCKS of them are then transposed into a group, in which one bit of all
its blocks lies together (a slice), so a query reads a few slices instead of every bitmap.
The hash, the folding and the sizes of a bitmap and a stripe are part of the file format.
"""

import sqlite3
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

BITS = 1 << 16
GROUP_BLOCKS = 256
# A stripe is a row of slices that just fills a page. Its id is its group's, then its number.
STRIPE_SLICES = 126
STRIPES_PER_GROUP = 1024
# More grams of one literal cost more reads and rule out hardly any more blocks.
MAX_GRAMS = 32
# Hashing takes three times the memory of its text, and one line can be megabytes long.
HASHED_AT_ONCE = 192 * 1024
# In a group's list of blocks, this stands for one that was removed.
GONE = 0


def _fold(text: bytes) -> bytes:
    if b"\x84" not in text and b"\xc5" not in text:  # One byte is far quicker to look for.
        return text
    # The only other letters that match ASCII ones when case is ignored.
    return text.replace("\N{KELVIN SIGN}".encode(), b"k").replace("ſ".encode(), b"s")


def _hashes(folded: bytes) -> Iterator[NDArray[np.intp]]:
    """Grams that start four bytes apart lie side by side, which lets numpy do many at once."""
    for start in range(min(4, len(folded) - 3)):
        grams = np.frombuffer(folded, "<u4", (len(folded) - start) // 4, start)
        # Ten times as fast as lower(). It merges some other bytes too, which loses no match.
        hashes = grams | np.uint32(0x20202020)
        hashes *= np.uint32(0x9E3779B1)
        hashes >>= 16
        yield hashes.astype(np.intp)


def add(db: sqlite3.Connection, block_id: int, text: bytes) -> None:
    flags, folded = np.zeros(BITS, np.bool_), _fold(text)
    for start in range(0, len(folded), HASHED_AT_ONCE):
        for hashes in _hashes(folded[start : start + HASHED_AT_ONCE + 3]):
            flags[hashes] = True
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
        if any(left := [GONE if block in gone else block for block in members]):
            packed = np.array(left, "<i8").tobytes()
            db.execute("UPDATE bitmap_groups SET blocks = ? WHERE id = ?", (packed, group))
        else:
            _drop_group(db, group)


def regroup(db: sqlite3.Connection, tolerated: float) -> bool:
    """Take apart one group that has lost more than this share of its blocks, if there is one."""
    for group, members in _groups(db):
        if members.count(GONE) > tolerated * len(members):
            stripes = db.execute("SELECT bits FROM stripes WHERE id BETWEEN ? AND ?", _span(group))
            bitmaps = _transpose(b"".join(bits for (bits,) in stripes), BITS)
            _drop_group(db, group)
            rows = zip(members, map(bytes, bitmaps), strict=True)
            db.executemany(
                "INSERT INTO bitmaps VALUES (?, ?)", (row for row in rows if row[0] != GONE)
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
    members, bitmaps = loose(db, GROUP_BLOCKS)
    db.execute("DELETE FROM bitmaps WHERE block <= ?", (members[-1],))
    packed = np.array(members, "<i8").tobytes()
    group = db.execute("INSERT INTO bitmap_groups VALUES (NULL, ?)", (packed,)).lastrowid
    assert group is not None
    db.executemany(
        "INSERT INTO stripes VALUES (?, ?)", enumerate(_stripes(bitmaps), group * STRIPES_PER_GROUP)
    )


def _stripes(bitmaps: list[bytes]) -> Iterator[bytes]:
    """A part of each bitmap at a time, since transposing takes four times its memory."""
    part = 8 * STRIPE_SLICES
    for at in range(0, BITS // 8, part):
        slices = _transpose(b"".join(each[at : at + part] for each in bitmaps), len(bitmaps))
        for bit in range(0, len(slices), STRIPE_SLICES):
            yield slices[bit : bit + STRIPE_SLICES].tobytes()


def _transpose(packed: bytes, rows: int) -> NDArray[np.uint8]:
    """Transpose a matrix of bits, whose sides are multiples of 8, without unpacking it."""
    matrix = np.frombuffer(packed, np.uint8).reshape(rows // 8, 8, -1)
    result = np.zeros((8, rows // 8, matrix.shape[2]), np.uint8)
    for column in range(8):
        for row in range(8):
            result[column] |= ((matrix[:, row] >> column) & 1) << row
    return result.transpose(2, 0, 1).reshape(-1, rows // 8)


def loose(db: sqlite3.Connection, limit: int = -1) -> tuple[list[int], list[bytes]]:
    rows = db.execute("SELECT block, bits FROM bitmaps ORDER BY block LIMIT ?", (limit,)).fetchall()
    return [block for block, _ in rows], [bits for _, bits in rows]


def _groups(db: sqlite3.Connection) -> list[tuple[int, list[int]]]:
    rows = db.execute("SELECT id, blocks FROM bitmap_groups")
    return [(group, np.frombuffer(members, "<i8").tolist()) for group, members in rows]


def bits_of(literal: str) -> list[int]:
    """Bits that are set for every block that holds it."""
    bits = (bit for hashes in _hashes(_fold(literal.encode())) for bit in hashes.tolist())
    return list(dict.fromkeys(bits))[:MAX_GRAMS]
