"""What one transaction writes."""

import sqlite3
from collections.abc import Hashable
from dataclasses import dataclass, field

from jupyter_pty.history import blocks, commands, events, faults
from jupyter_pty.history.blocks import Block, Stream
from jupyter_pty.history.staging import Stage

Stages = dict[tuple[str, Stream], Stage]

_FEW_ROWS = 32
_FEW_BYTES = 16 * 1024


@dataclass
class Batch:
    rows: dict[tuple[str, str | None, Hashable], tuple[object, ...]] = field(default_factory=dict)
    """The values for each statement, terminal and key."""
    output: dict[tuple[str, Stream], list[Block]] = field(default_factory=dict)
    ended: set[str] = field(default_factory=set)
    size: int = 0

    def __bool__(self) -> bool:
        return bool(self.rows or self.output or self.ended)

    def extend(self, later: "Batch") -> None:
        for key, values in later.rows.items():
            self.rows.pop(key, None)
            self.rows[key] = values
        for stream, parts in later.output.items():
            self.output.setdefault(stream, []).extend(parts)
        self.ended |= later.ended
        self.size += later.size

    def discard(self, terminal_id: str) -> None:
        self.rows = {key: values for key, values in self.rows.items() if key[1] != terminal_id}
        self.ended.discard(terminal_id)
        for stream in Stream:
            self.size -= sum(part.size for part in self.output.pop((terminal_id, stream), []))

    def keep_latest_rows(self, most: int) -> None:
        """Only commands and events have no bound on their number. Routine ones go first."""
        keys = [key for key in self.rows if key[0] in (commands.SAVE, events.SAVE)]
        keys.sort(key=lambda key: key[0] == events.SAVE and self.rows[key][2] in events.NOTABLE)
        for key in keys[:-most]:
            del self.rows[key]

    def is_light(self, stages: Stages) -> bool:
        """Whether it is small, and is known to seal no block."""
        return (
            self.size <= _FEW_BYTES
            and len(self.rows) <= _FEW_ROWS
            and not self.ended
            and all(
                key in stages and stages[key].size + self.size < blocks.BLOCK_BYTES
                for key in self.output
            )
        )

    def commit(self, db: sqlite3.Connection, stages: Stages) -> list[Exception]:
        """Leaves out the parts that the database refuses, and gives the reason for each."""
        refusals = []
        db.execute("BEGIN IMMEDIATE")
        try:
            self._write(db, stages)
        except Exception as error:
            if not faults.is_refusal(error):
                raise
            db.rollback()
            stages.clear()
            db.execute("BEGIN IMMEDIATE")
            refusals = [refusal for part in self._parts() if (refusal := part._try(db))]
        db.execute("COMMIT")
        return refusals

    def _parts(self) -> list["Batch"]:
        return [
            *(Batch(rows={key: values}) for key, values in self.rows.items()),
            *(Batch(output={key: self.output[key]}) for key in sorted(self.output)),
            *(Batch(ended={terminal_id}) for terminal_id in self.ended),
        ]

    def _try(self, db: sqlite3.Connection) -> Exception | None:
        db.execute("SAVEPOINT part")
        refusal = None
        try:
            self._write(db, {})
        except Exception as error:
            if not faults.is_refusal(error):
                raise
            db.execute("ROLLBACK TO part")
            refusal = error
        db.execute("RELEASE part")
        return refusal

    def _write(self, db: sqlite3.Connection, stages: Stages) -> None:
        for (statement, _, _), values in self.rows.items():
            if statement == commands.SAVE:
                commands.save(db, values)
            else:
                db.execute(statement, values)
        lines: list[Block] = []
        # A terminal's lines come just before its recording, which is compressed against them.
        for key in sorted(self.output):
            if key not in stages:
                stages[key] = Stage.load(db, *key)
            at_hand = lines if (key[0], Stream.TRANSCRIPT) in self.output else []
            lines = stages[key].append(db, self.output[key], at_hand)
        for terminal_id in self.ended:
            for stream in Stream:
                stages.pop((terminal_id, stream), None)
                Stage.load(db, terminal_id, stream).finish(db)
