"""Reading a stream: its sealed blocks, then its staged rows.

A stream may have gaps, but no block has one inside.
"""

import sqlite3
from collections.abc import Iterator, Sequence

from jupyter_pty.history.blocks import NO_BASE, Base, Block, Stream

# zstd takes no shorter prefix, and a longer one is not worth reading for one block.
_BASE_BYTES = range(8, 1 << 19)


def open_block(db: sqlite3.Connection, terminal_id: str, stream: Stream) -> Block | None:
    """The staged rows as one block."""
    rows = db.execute(
        "SELECT start, stop, marks, data FROM staged WHERE terminal = ? AND stream = ? ORDER BY id",
        (terminal_id, stream),
    ).fetchall()
    return Block.join([Block(stream, *row) for row in rows]) if rows else None


def sealed_block(db: sqlite3.Connection, block_id: int) -> Block:
    terminal_id, stream, start, stop, base_start, base_stop, frame = db.execute(
        "SELECT terminal, stream, start, stop, base_start, base_stop, frame"
        " FROM blocks JOIN frames ON block = id WHERE id = ?",
        (block_id,),
    ).fetchone()
    base = read_base(db, terminal_id, range(base_start, base_stop))
    return Block.decompress(Stream(stream), start, stop, frame, base)


def read_base(
    db: sqlite3.Connection, terminal_id: str, lines: range, at_hand: Sequence[Block] = ()
) -> Base:
    """As many of the lines as are stored in a row, from the first."""
    line, text = lines.start, b""
    while line < lines.stop and len(text) < _BASE_BYTES.stop:
        block = next((each for each in at_hand if each.start <= line < each.stop), None)
        block = block or next(blocks_from(db, terminal_id, Stream.TRANSCRIPT, line), None)
        if block is None or block.start > line:
            break
        text += block.lines(line, lines.stop - 1)
        line = min(block.stop, lines.stop)
    return Base(lines.start, line, text) if len(text) in _BASE_BYTES else NO_BASE


def first_kept(
    db: sqlite3.Connection, terminal_id: str, stream: Stream, position: int
) -> int | None:
    """The first position from this one on that is not in a gap."""
    for table, order in (("blocks", "stop"), ("staged", "id")):
        if row := db.execute(
            f"SELECT start FROM {table} WHERE terminal = ? AND stream = ? AND stop > ?"
            f" ORDER BY {order} LIMIT 1",
            (terminal_id, stream, position),
        ).fetchone():
            return max(int(row[0]), position)
    return None


def blocks_from(
    db: sqlite3.Connection, terminal_id: str, stream: Stream, position: int
) -> Iterator[Block]:
    """Oldest first, the blocks that end after a position."""
    for (block_id,) in db.execute(
        "SELECT id FROM blocks WHERE terminal = ? AND stream = ? AND stop > ? ORDER BY stop, id",
        (terminal_id, stream, position),
    ):
        yield sealed_block(db, block_id)
    staged = open_block(db, terminal_id, stream)
    if staged and staged.stop > position:
        yield staged


def blocks_back_from(
    db: sqlite3.Connection, terminal_id: str, stream: Stream, position: int
) -> Iterator[Block]:
    """Newest first, the blocks that start at or before a position."""
    holder = next(blocks_from(db, terminal_id, stream, position), None)
    if holder and holder.start <= position:
        yield holder
    staged = None if holder else open_block(db, terminal_id, stream)
    if staged:
        yield staged
    for (block_id,) in db.execute(
        "SELECT id FROM blocks WHERE terminal = ? AND stream = ? AND stop <= ?"
        " ORDER BY stop DESC, id DESC",
        (terminal_id, stream, position),
    ):
        yield sealed_block(db, block_id)
