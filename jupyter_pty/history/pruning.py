"""Choosing what goes when history is too large or too old. Pinned terminals are spared."""

import sqlite3
import struct
from contextlib import closing
from itertools import chain

from jupyter_pty.history import commands, erasure, events, staging
from jupyter_pty.history.blocks import Stream, milliseconds

# A terminal's newest output is worth more than the room that it takes.
KEPT_BYTES = 256 * 1024
_COMMAND_BYTES = "text_bytes + 140"

# A terminal with no record is being imported or deleted, and is not among these.
# A pin does not lift the bound on a private one's memory.
_UNPINNED = (
    "SELECT terminal FROM terminals"
    " WHERE NOT json_extract(record, '$.pinned') OR json_extract(record, '$.private')"
)
_ENDED = "SELECT terminal FROM terminals WHERE json_extract(record, '$.state') != 'running'"


def unlisted_bytes(db: sqlite3.Connection) -> int:
    """Of imports under way, which may yet fail and so must evict nothing."""
    query = "SELECT total(stored_bytes) FROM blocks WHERE terminal NOT IN "
    return int(db.execute(f"{query} (SELECT terminal FROM terminals)").fetchone()[0])


def prune_largest(db: sqlite3.Connection, wanted: int, *, empties_ended: bool) -> bool:
    """Remove up to about `wanted` of the largest terminals' oldest bytes. False if none can go."""
    largest = db.execute(
        f"SELECT terminal, sum(stored_bytes) - :kept * NOT (:empties AND terminal IN ({_ENDED}))"
        f" AS spare FROM blocks WHERE terminal IN ({_UNPINNED})"
        " GROUP BY terminal HAVING spare > 0 ORDER BY sum(stored_bytes) DESC LIMIT :most",
        {"kept": KEPT_BYTES, "empties": empties_ended, "most": erasure.STEP_BLOCKS},
    ).fetchall()
    if not largest:
        return False
    # All that are as large lose their share in one step, since finding them reads every block.
    most, second = largest[0][1], largest[1][1] if len(largest) > 1 else 0
    level = min(second, most - max(most // 8, 1))
    shares = (
        _oldest(db, name, min(spare - level, wanted)) for name, spare in largest if spare > level
    )
    erasure.remove_blocks(db, erasure.first_that_hold(chain.from_iterable(shares), wanted))
    return True


def _oldest(db: sqlite3.Connection, terminal_id: str, wanted: int) -> list[tuple[int, int]]:
    """Ids and sizes. By line, so that a recording block goes with the lines that are its base."""
    oldest = db.execute(
        "SELECT id, stored_bytes FROM blocks WHERE terminal = ? ORDER BY reach, id LIMIT ?",
        (terminal_id, erasure.STEP_BLOCKS),
    ).fetchall()
    return oldest[: len(erasure.first_that_hold(oldest, wanted))]


def prune_commands(db: sqlite3.Connection, most_bytes: int) -> bool:
    """Halve all commands if they take more than this, or a terminal's that outweigh any output."""
    rows = f"{commands.OWNED} WHERE duration IS NOT NULL AND terminal IN ({_UNPINNED})"
    total, heaviest = _total_and_most(db, _COMMAND_BYTES, rows)
    output = f"blocks WHERE terminal IN ({_UNPINNED})"
    if total <= most_bytes and (
        heaviest <= 2 * KEPT_BYTES or heaviest <= _total_and_most(db, "stored_bytes", output)[1]
    ):
        return False
    wanted = (total if total > most_bytes else heaviest) // 2
    ids = _fairly(db, rows, _COMMAND_BYTES, by="terminal", spared=KEPT_BYTES, wanted=wanted)
    with erasure.transaction(db):
        commands.remove(db, ids)
    return True


def prune_events(db: sqlite3.Connection, most_bytes: int) -> None:
    """Routine events get this much room, and notable ones as much again of their own."""
    owner = "terminal, kind, json_extract(record, '$.watch')"
    for kinds in (f"NOT IN {events.NOTABLE}", f"IN {events.NOTABLE}"):
        rows, size = f"events WHERE kind {kinds}", "length(record)"
        (total,) = db.execute(f"SELECT coalesce(sum({size}), 0) FROM {rows}").fetchone()
        if (wanted := total - most_bytes) > 0:
            ids = _fairly(db, rows, size, by=owner, spared=most_bytes // 32, wanted=wanted)
            with erasure.transaction(db):
                db.executemany("DELETE FROM events WHERE id = ?", zip(ids))


def _total_and_most(db: sqlite3.Connection, size: str, rows: str) -> tuple[int, int]:
    """Of all terminals, and of the one that has most."""
    sums = [each for (each,) in db.execute(f"SELECT sum({size}) FROM {rows} GROUP BY terminal")]
    return sum(sums), max(sums, default=0)


def _fairly(
    db: sqlite3.Connection, rows: str, size: str, *, by: str, spared: int, wanted: int
) -> list[int]:
    """The rows that should go to free `wanted` bytes.

    Those that have most lose their oldest, down to `spared` each. Past that the oldest of all go,
    or a crowd of old terminals would leave a new one no room.
    """
    found = db.execute(
        f"SELECT id, size FROM (SELECT id, {size} AS size,"
        f" sum({size}) OVER (PARTITION BY {by} ORDER BY id DESC) AS depth FROM {rows})"
        " ORDER BY max(depth, ?) DESC, id",
        (spared,),
    )
    with closing(found):
        return erasure.first_that_hold(found, wanted)


def prune_older(db: sqlite3.Connection, cutoff: float, seal_before: float) -> set[str]:
    """One step, and the terminals that lost output in it. With nothing to do it writes nothing."""
    with erasure.transaction(db):
        _seal_older(db, milliseconds(seal_before))
        old = db.execute(
            f"SELECT id FROM {commands.OWNED}"
            f" WHERE started + duration < ? AND terminal IN ({_UNPINNED})",
            (cutoff,),
        )
        commands.remove(db, [command_id for (command_id,) in old])
        db.execute(
            "DELETE FROM events WHERE json_extract(record, '$.time') < ?"
            f" AND (terminal IS NULL OR terminal IN ({_UNPINNED}))",
            (cutoff,),
        )
    rows = db.execute(
        f"SELECT id, terminal FROM blocks WHERE last_time < ? AND terminal IN ({_UNPINNED})"
        " ORDER BY terminal, reach, id LIMIT ?",
        (milliseconds(cutoff), erasure.STEP_BLOCKS),
    ).fetchall()
    if rows:
        erasure.remove_blocks(db, [block_id for block_id, _ in rows])
        erasure.regroup(db, tolerated=0.75)
    return {terminal_id for _, terminal_id in rows}


def _seal_older(db: sqlite3.Connection, time: int) -> None:
    """A block goes when its newest line is old, so that of a slow terminal is sealed early."""
    for terminal_id, stream, mark, _ in db.execute(
        "SELECT terminal, stream, substr(marks, 1, 24), min(id) FROM staged"
        f" WHERE terminal IN ({_UNPINNED}) GROUP BY terminal, stream ORDER BY stream"
    ).fetchall():
        if struct.unpack_from("<q", mark, 8 if stream == Stream.TRANSCRIPT else 16)[0] < time:
            staging.Stage.load(db, terminal_id, Stream(stream)).seal(db)
