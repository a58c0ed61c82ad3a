"""The history as the host sees it."""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.history import (
    checkpoints,
    commands,
    documents,
    erasure,
    events,
    heads,
    opening,
    pruning,
    terminals,
)
from jupyter_pty.history.blocks import Block
from jupyter_pty.history.databases import Databases
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.mirror import Depository, Deposits
from jupyter_pty.history.queries import Queries
from jupyter_pty.history.records import CheckpointRecord, CommandRecord, EventRecord, TerminalRecord
from jupyter_pty.history.redaction import Redaction

_NO_LIMIT = 1 << 62


class History(Queries):
    """Call it from one event loop; the work is done on other threads.

    Writes return at once, and are committed in order. Reads see all earlier writes, unless
    the disk refuses them: then they see what is stored, and `flush` and `problems` say why.
    """

    def __init__(self, path: Path, max_bytes: int = _NO_LIMIT) -> None:
        databases = Databases(path, max_bytes)
        read = databases.disk.readers.run_blocking
        self.notes: dict[str, Any] = {}
        """On commands that the disk refused, by name. They are kept in the mirror."""
        try:
            super().__init__(databases, defaultdict(heads.Head, read(heads.load)))
            self._documents = {
                name: json.dumps(document) for name, document in read(documents.load_all).items()
            }
            self._last_command_id = read(commands.last_id)
            self.last_event_id = read(events.last_id)
            self.strays = read(erasure.strays)
            """Terminals that a crash left half imported or half deleted."""
        except PtyError:
            databases.close()
            raise

    def close(self) -> None:
        """Commit what is queued and release the file."""
        self._databases.close()

    def hand_over(self) -> None:
        """Close, and leave all for the next host. A file that has been removed is put back."""
        self._databases.hand_over()

    def before_each_commit(self, store_state: Callable[[], None]) -> None:
        """What it saves is committed together with all that was written before."""
        self._databases.before_commit = store_state

    def commit_soon(self, terminal_id: str) -> None:
        self._databases.of(terminal_id).writer.commit_soon()

    async def renew_mirror(self) -> None:
        await self._databases.renew_mirror(self._databases.memory)

    def mirror_in(self, depository: Depository, deposits: Deposits) -> None:
        """Keep a copy of the private terminals there, and go on from the one that is there.

        It blocks, and is meant for start-up.
        """
        self._databases.mirror_in(depository, deposits)
        if self._databases.memory is None:
            return
        read = self._databases.memory.readers.run_blocking
        self._heads.update(read(heads.load))
        self.strays += read(erasure.strays)
        self.notes = read(documents.load_all)
        noted = [note["command"]["id"] for note in self.notes.values() if note["command"]]
        self._last_command_id = max([self._last_command_id, *noted])
        self._put(commands.SAVE_LAST_ID, (self._last_command_id,), None)
        # The counters are in the file, which may have been full or set aside.
        self._last_command_id = max(self._last_command_id, read(_highest_id, "commands"))
        self.last_event_id = max(self.last_event_id, read(_highest_id, "events"))

    def _put(
        self, statement: str, values: tuple[object, ...], terminal_id: str | None, key: Hashable = 0
    ) -> None:
        self._databases.of(terminal_id).writer.put(statement, values, terminal_id, key)

    def load_terminals(self) -> Iterator[tuple[TerminalRecord, terminals.Extent]]:
        """Oldest first, and one at a time to spare memory. It blocks, and is meant for start-up."""
        found = [
            (created, terminal_id, database.readers)
            for database in self._databases.holding()
            for created, terminal_id in database.readers.run_blocking(terminals.creation_times)
        ]
        for _, terminal_id, readers in sorted(found, key=lambda each: each[0]):
            yield readers.run_blocking(terminals.load, terminal_id)

    def prepare(self, record: TerminalRecord) -> None:
        """Called before anything is written about a new terminal."""
        if record.private:
            self._databases.keep_private(record.id)

    def save_terminal(self, record: TerminalRecord) -> None:
        self.prepare(record)
        head, fields = self._heads[record.id], terminals.to_json(record)
        writer = self._databases.of(record.id).writer
        if record.inherited_env != head.inherited_env:
            variables = json.dumps(record.inherited_env)
            writer.put(terminals.SAVE_ENVIRONMENT, (record.id, variables), record.id)
            head.inherited_env = dict(record.inherited_env)
        writer.put(terminals.SAVE, (record.id, fields), record.id)
        if record.state != "running":
            head.forget_recent()
            head.inherited_env = None
            writer.finish(record.id)

    def new_command_id(self) -> int:
        self._last_command_id += 1
        self._put(commands.SAVE_LAST_ID, (self._last_command_id,), None)
        return self._last_command_id

    def save_command(self, record: CommandRecord) -> None:
        self._put(commands.SAVE, commands.to_row(record), record.terminal_id, record.id)

    def save_checkpoint(self, record: CheckpointRecord) -> None:
        self._put(checkpoints.SAVE, checkpoints.to_row(record), record.terminal_id, record.id)

    def remove_checkpoint(self, record: CheckpointRecord) -> None:
        self._put(checkpoints.REMOVE, (record.id,), record.terminal_id, record.id)

    def save_event(self, record: EventRecord) -> None:
        """Its id must be `last_event_id + 1`."""
        self.last_event_id = record.id
        self._put(events.SAVE_LAST_ID, (record.id,), None)
        self._put(events.SAVE, events.to_row(record), record.terminal_id, record.id)

    def load_document(self, name: str) -> Any:
        """None if there is none."""
        return json.loads(self._documents.get(name, "null"))

    def save_document(self, name: str, document: Any) -> None:
        self._documents[name] = json.dumps(document)
        self._put(documents.SAVE, (name, self._documents[name]), None, name)

    def save_note(self, name: str, note: Any) -> None:
        self.notes[name] = note
        writer = self._databases.require_memory().writer
        writer.put(documents.SAVE, (name, json.dumps(note)), None, name)
        writer.close_batch()

    def forget_note(self, name: str) -> None:
        del self.notes[name]
        self._databases.require_memory().writer.put(documents.REMOVE, (name,), None, name)

    def append_lines(self, terminal_id: str, lines: bytes, time: float) -> None:
        """Add final lines, each ending in a newline, in place of as many of the tail's."""
        if lines and not lines.endswith(b"\n"):
            raise ValueError("A final line must end in a newline")
        self._append(terminal_id, self._heads[terminal_id].add_lines(bytes(lines), time))

    def set_tail(self, terminal_id: str, text: str, time: float) -> None:
        """Replace the lines after the final ones."""
        head, tail = self._heads[terminal_id], text.encode(errors="replace")
        changed = tail != head.tail
        head.set_tail(tail, time)
        if changed:
            self._put(heads.SAVE, head.to_row(terminal_id), terminal_id)

    def append_output(self, terminal_id: str, data: bytes, time: float, line: int) -> None:
        """Record raw output whose first byte lands on transcript line `line`."""
        if data:
            self._append(terminal_id, self._heads[terminal_id].add_output(bytes(data), time, line))

    def append_resize(self, terminal_id: str, cols: int, rows: int, time: float) -> None:
        self._append(terminal_id, self._heads[terminal_id].add_resize(cols, rows, time))

    def _append(self, terminal_id: str, part: Block) -> None:
        writer = self._databases.of(terminal_id).writer
        writer.put(heads.SAVE, self._heads[terminal_id].to_row(terminal_id), terminal_id)
        if part.size:
            writer.append(terminal_id, part)

    async def skip_to(self, terminal_id: str, *, line: int = 1, offset: int = 0) -> None:
        """Leave a gap in an import: its next line gets this number, its next byte this offset."""
        await self._databases.of(terminal_id).writer.flush()  # What one commit appends has no gap.
        head = self._heads[terminal_id]
        head.lines = max(head.lines, line - 1)
        head.recording_bytes = max(head.recording_bytes, offset)
        head.forget_recent()
        self._put(heads.SAVE, head.to_row(terminal_id), terminal_id)

    async def flush(self) -> None:
        """Return once all earlier writes are committed."""
        await self._databases.flush()

    @property
    def backlog(self) -> int:
        """Bytes of output that are queued and not committed."""
        return max(database.writer.backlog for database in self._databases.holding())

    @property
    def problems(self) -> list[str]:
        return [
            problem for database in self._databases.holding() for problem in database.problems
        ] + [
            f"A damaged history was set aside as {path}, and a new one started. `sqlite3 FILE "
            ".recover` may save some of it. Move or delete the file to end this notice."
            for path in opening.files_set_aside(self._databases.path)
        ]

    def size(self) -> int:
        """Bytes on disk."""
        path, total = self._databases.path, 0
        for file in (path, Path(f"{path}-wal"), path.with_suffix(".reserve")):
            with suppress(FileNotFoundError):
                total += file.stat().st_size
        return total

    async def delete_terminal(self, terminal_id: str) -> None:
        """Erase a terminal, which must get no more writes."""
        await self._databases.of(terminal_id).delete_terminal(terminal_id)
        self._heads.pop(terminal_id, None)
        await self._databases.renew_mirror(self._databases.of(terminal_id))

    async def redact(self, terminal_id: str, mask: Mask) -> int:
        """Cover a text in a terminal's output, commands, events and checkpoints, and count it.

        The caller has first saved the terminal's record and its tail without the text, and
        calls `scrub` after the last terminal.
        """
        database, redaction = self._databases.of(terminal_id), Redaction(terminal_id, mask)
        self._heads[terminal_id].forget_recent()
        await database.writer.flush()
        await database.writer.run(redaction.begin)
        while await database.writer.run(redaction.step):
            pass
        return redaction.count

    async def scrub(self, terminal_ids: Iterable[str]) -> None:
        """Rid the files of the last copies of what was redacted in these terminals."""
        for database in set(map(self._databases.of, terminal_ids)):
            await database.scrub()
            await self._databases.renew_mirror(database)

    async def prune(self, max_age: float | None) -> None:
        """Remove what is older than this, and check the size, which commits do as it grows."""
        for database in self._databases.holding():
            if max_age is not None:
                now = time.time()
                step = partial(
                    pruning.prune_older, cutoff=now - max_age, seal_before=now - max_age / 10
                )
                while pruned := await database.writer.run(step):
                    for terminal_id in pruned & self._heads.keys():
                        self._heads[terminal_id].forget_recent()
            await database.writer.run(database.budget.look_again)

    def take_gaps(self) -> Iterator[tuple[str, range]]:
        """Each terminal's lines that were lost to a full disk, once it takes writes again."""
        closed = self._databases.disk.writer.gaps.closed
        while closed:
            yield closed.popleft()

    @property
    def is_damaged(self) -> bool:
        return self._databases.disk.writer.damage is not None

    @property
    def is_removed(self) -> bool:
        return self._databases.is_removed

    async def start_afresh(self, records: list[TerminalRecord]) -> None:
        """Set a damaged file aside. These terminals go on in a new one, after a gap."""
        closed = self._databases.replace_damaged()
        for record in records:
            head = self._heads[record.id]
            head.inherited_env = None
            self._put(heads.SAVE, head.to_row(record.id), record.id)
            self.save_terminal(record)
        for name, document in self._documents.items():
            self._put(documents.SAVE, (name, document), None, name)
        self._put(commands.SAVE_LAST_ID, (self._last_command_id,), None)
        self._put(events.SAVE_LAST_ID, (self.last_event_id,), None)
        await closed


def _highest_id(db: sqlite3.Connection, table: str) -> int:
    return int(db.execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0)
