"""How blocks are kept: small appends are staged as they come, and sealed once they fill a block.

A stream is its sealed blocks, then its staged rows. It may have gaps, but no block has one inside.
"""

import sqlite3
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass

from jupyter_pty.history import blocks, erasure, index
from jupyter_pty.history.blocks import Block, Stream

# Merging this many staged rows keeps reads short, and costs each commit less than a page.
MAX_STAGED_ROWS = 64
# An ended terminal's last block is sealed if that saves more room than its bitmap takes.
MIN_SEALED_BYTES = 16 * 1024


@dataclass
class Stage:
    """The writer's view of a stream's staged rows. It holds none of their data."""

    terminal_id: str
    stream: Stream
    rows: int = 0
    size: int = 0
    stop: int = 0

    @classmethod
    def load(cls, db: sqlite3.Connection, terminal_id: str, stream: Stream) -> "Stage":
        rows, size, stop = db.execute(
            "SELECT count(*), sum(length(marks) + length(data)), max(stop) FROM staged"
            " WHERE terminal = ? AND stream = ?",
            (terminal_id, stream),
        ).fetchone()
        return cls(terminal_id, stream, rows, size or 0, stop or 0)

    def append(self, db: sqlite3.Connection, parts: list[Block], compressor: Executor) -> None:
        if self.rows and self.stop != parts[0].start:
            self._seal_staged(db)
        size = self.size + sum(part.size for part in parts)
        if size >= blocks.BLOCK_BYTES or self.rows >= MAX_STAGED_ROWS:
            parts = self._take(db) + parts
        rest = Block.join(parts)
        if size >= blocks.BLOCK_BYTES:
            *full, rest = rest.split()
            # The next block is compressed while this one is indexed and written.
            for block, frame in zip(full, compressor.map(Block.compress, full), strict=True):
                self._seal(db, block, frame)
        if rest.size:
            self._stage(db, rest)

    def finish(self, db: sqlite3.Connection) -> None:
        if self.size >= MIN_SEALED_BYTES:
            self._seal_staged(db)

    def _seal_staged(self, db: sqlite3.Connection) -> None:
        for block in self._take(db):
            self._seal(db, block, block.compress())

    def _stage(self, db: sqlite3.Connection, part: Block) -> None:
        db.execute(
            "INSERT INTO staged VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (self.terminal_id, self.stream, part.start, part.stop, part.packed_marks, part.data),
        )
        self.rows += 1
        self.size += part.size
        self.stop = part.stop

    def _take(self, db: sqlite3.Connection) -> list[Block]:
        staged = open_block(db, self.terminal_id, self.stream)
        db.execute(
            "DELETE FROM staged WHERE terminal = ? AND stream = ?", (self.terminal_id, self.stream)
        )
        self.rows = self.size = 0
        return [staged] if staged else []

    def _seal(self, db: sqlite3.Connection, block: Block, frame: bytes) -> None:
        latest = block.marks.max(axis=0).tolist()
        # The reach is the latest time in a transcript so far, or the furthest line in a recording.
        block_id = db.execute(
            "INSERT INTO blocks SELECT NULL, :terminal, :stream, :start, :stop,"
            " max(:reach, coalesce(max(reach), 0)), :time, :size"
            " FROM blocks WHERE terminal = :terminal AND stream = :stream",
            {
                "terminal": self.terminal_id,
                "stream": self.stream,
                "start": block.start,
                "stop": block.stop,
                "reach": latest[1],
                "time": latest[1 if self.stream is Stream.TRANSCRIPT else 2],
                "size": len(frame),
            },
        ).lastrowid
        assert block_id is not None
        padding = erasure.padding_for(frame)
        db.execute("INSERT INTO frames VALUES (?, ?, ?)", (block_id, padding, frame))
        if self.stream is Stream.TRANSCRIPT:
            index.add(db, block_id, block.data)


def open_block(db: sqlite3.Connection, terminal_id: str, stream: Stream) -> Block | None:
    """The staged rows as one block."""
    rows = db.execute(
        "SELECT start, stop, marks, data FROM staged WHERE terminal = ? AND stream = ? ORDER BY id",
        (terminal_id, stream),
    ).fetchall()
    return Block.join([Block(stream, *row) for row in rows]) if rows else None


def sealed_block(db: sqlite3.Connection, block_id: int) -> Block:
    stream, start, stop, frame = db.execute(
        "SELECT stream, start, stop, frame FROM blocks JOIN frames ON block = id WHERE id = ?",
        (block_id,),
    ).fetchone()
    return Block.decompress(Stream(stream), start, stop, frame)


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
