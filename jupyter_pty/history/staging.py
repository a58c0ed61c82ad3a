"""Writing a stream: small appends are staged as they come, and sealed once they fill a block."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from jupyter_pty.history import blocks, frames, index, streams
from jupyter_pty.history.blocks import NO_BASE, Base, Block, Stream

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

    def append(
        self, db: sqlite3.Connection, parts: list[Block], lines: Sequence[Block]
    ) -> list[Block]:
        """Returns the blocks that it sealed. `lines` are transcript blocks that are at hand."""
        if self.rows and self.stop != parts[0].start:
            self.seal(db)
        size = self.size + sum(part.size for part in parts)
        if size >= blocks.BLOCK_BYTES or self.rows >= MAX_STAGED_ROWS:
            parts = self._take(db) + parts
        full: list[Block] = []
        rest = Block.join(parts)
        if size >= blocks.BLOCK_BYTES:
            *full, rest = rest.split()
            self._seal(db, full, lines)
        if rest.size:
            self._stage(db, rest)
        return full

    def finish(self, db: sqlite3.Connection) -> None:
        if self.size >= MIN_SEALED_BYTES:
            self.seal(db)

    def seal(self, db: sqlite3.Connection) -> None:
        """Make a block of what is staged, however little."""
        self._seal(db, self._take(db), ())

    def _stage(self, db: sqlite3.Connection, part: Block) -> None:
        db.execute(
            "INSERT INTO staged VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (self.terminal_id, self.stream, part.start, part.stop, part.packed_marks, part.data),
        )
        self.rows += 1
        self.size += part.size
        self.stop = part.stop

    def _take(self, db: sqlite3.Connection) -> list[Block]:
        staged = streams.open_block(db, self.terminal_id, self.stream)
        db.execute(
            "DELETE FROM staged WHERE terminal = ? AND stream = ?", (self.terminal_id, self.stream)
        )
        self.rows = self.size = 0
        return [staged] if staged else []

    def _seal(self, db: sqlite3.Connection, full: list[Block], lines: Sequence[Block]) -> None:
        for block in full:
            base = self._base_for(db, block, lines)
            self._insert(db, block, base, block.compress(base))

    def _base_for(self, db: sqlite3.Connection, block: Block, lines: Sequence[Block]) -> Base:
        if self.stream is Stream.TRANSCRIPT:
            return NO_BASE
        try:
            return streams.read_base(db, self.terminal_id, block.lines_drawn(), lines)
        except blocks.DamagedBlockError:
            return NO_BASE

    def _insert(self, db: sqlite3.Connection, block: Block, base: Base, frame: bytes) -> None:
        is_text = self.stream is Stream.TRANSCRIPT
        latest = block.marks.max(axis=0).tolist()
        # The reach is the last line of a transcript block, or the furthest of a recording so far.
        reach = block.stop - 1 if is_text else max(latest[1], self._reach(db))
        block_id = db.execute(
            "INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(self.terminal_id, self.stream, block.start, block.stop, reach),
                latest[1 if is_text else 2],
                frames.stored_bytes(frame) + index.BITS // 8 * is_text,
                *(base.start, base.stop),
            ),
        ).lastrowid
        assert block_id is not None
        frames.save(db, block_id, frame)
        if is_text:
            index.add(db, block_id, block.data)

    def _reach(self, db: sqlite3.Connection) -> int:
        query = "SELECT max(reach) FROM blocks WHERE terminal = ? AND stream = ?"
        return int(db.execute(query, (self.terminal_id, self.stream)).fetchone()[0] or 0)


def seal_all(db: sqlite3.Connection, terminal_id: str) -> None:
    for stream in Stream:
        Stage.load(db, terminal_id, stream).seal(db)
