"""The history as the host sees it."""

import json
from collections import defaultdict
from collections.abc import Collection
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
    recording,
    terminals,
    transcript,
)
from jupyter_pty.history.blocks import Block
from jupyter_pty.history.database import Readers, open_for_writing
from jupyter_pty.history.patterns import Pattern
from jupyter_pty.history.records import CheckpointRecord, CommandRecord, EventRecord, TerminalRecord
from jupyter_pty.history.search import Hit, Place, Search
from jupyter_pty.history.writer import Writer
from jupyter_pty.models import Source


class History:
    """Call it from one event loop; the work is done on other threads.

    Writes return at once and are committed within 100 ms. Reads see all earlier writes, unless
    the disk refuses them: then they see what is stored, and `flush` and `problems` say why.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer = Writer(open_for_writing(path))
        self._readers = Readers(path, threads=2)
        # Searches have threads of their own, so that a long one holds up no read.
        self._searchers = Readers(path, threads=2)
        try:
            self._heads = defaultdict(heads.Head, self._readers.run_blocking(heads.load))
            self._last_command_id = self._readers.run_blocking(commands.last_id)
            self.last_event_id = self._readers.run_blocking(events.last_id)
        except PtyError:
            self.close()
            raise

    def close(self) -> None:
        """Commit what is queued and release the file."""
        self._searchers.close()
        self._readers.close()
        self._writer.close()

    def load_terminals(self) -> list[tuple[TerminalRecord, terminals.Extent]]:
        """What is stored, oldest first. It blocks, and is meant for start-up."""
        return self._readers.run_blocking(terminals.load)

    def prepare(self, record: TerminalRecord) -> None:
        """Called before anything is written about a new terminal."""

    def save_terminal(self, record: TerminalRecord) -> None:
        head, row = self._heads[record.id], (record.id, terminals.to_json(record))
        if record.inherited_env != head.inherited_env:
            variables = json.dumps(record.inherited_env)
            self._writer.put(terminals.SAVE_ENVIRONMENT, (record.id, variables), record.id)
            head.inherited_env = dict(record.inherited_env)
        self._writer.put(terminals.SAVE, row, record.id)
        if record.state != "running":
            head.forget_recent()
            head.inherited_env = None
            self._writer.finish(record.id)

    def new_command_id(self) -> int:
        self._last_command_id += 1
        self._writer.put(commands.SAVE_LAST_ID, (self._last_command_id,), None)
        return self._last_command_id

    def save_command(self, record: CommandRecord) -> None:
        self._writer.put(commands.SAVE, commands.to_row(record), record.terminal_id, record.id)

    def save_checkpoint(self, record: CheckpointRecord) -> None:
        self._writer.put(
            checkpoints.SAVE, checkpoints.to_row(record), record.terminal_id, record.id
        )

    def remove_checkpoint(self, record: CheckpointRecord) -> None:
        self._writer.put(checkpoints.REMOVE, (record.id,), record.terminal_id, record.id)

    def save_event(self, record: EventRecord) -> None:
        """Its id must be `last_event_id + 1`."""
        self.last_event_id = record.id
        self._writer.put(events.SAVE_LAST_ID, (record.id,), None)
        self._writer.put(events.SAVE, events.to_row(record), record.terminal_id, record.id)
        if record.id % 1000 == 0:
            self._writer.put(events.PRUNE, (record.id - events.KEPT,), None)

    def load_document(self, name: str) -> Any:
        """None if there is none. It blocks, and is meant for start-up."""
        return self._readers.run_blocking(lambda db: documents.load(db, name))

    def save_document(self, name: str, document: Any) -> None:
        self._writer.put(documents.SAVE, (name, json.dumps(document)), None, name)

    def append_lines(self, terminal_id: str, lines: bytes, time: float) -> None:
        """Add final lines, each ending in a newline, and clear the tail."""
        if lines and not lines.endswith(b"\n"):
            raise ValueError("A final line must end in a newline")
        self._append(terminal_id, self._heads[terminal_id].add_lines(bytes(lines), time))

    def set_tail(self, terminal_id: str, text: str, time: float) -> None:
        """Replace the lines after the final ones."""
        head, tail = self._heads[terminal_id], text.encode(errors="replace")
        changed = tail != head.tail
        head.set_tail(tail, time)
        if changed:
            self._writer.put(heads.SAVE, head.to_row(terminal_id), terminal_id)

    def append_output(self, terminal_id: str, data: bytes, time: float, line: int) -> None:
        """Record raw output whose first byte lands on transcript line `line`."""
        if data:
            self._append(terminal_id, self._heads[terminal_id].add_output(bytes(data), time, line))

    def append_resize(self, terminal_id: str, cols: int, rows: int, time: float) -> None:
        self._append(terminal_id, self._heads[terminal_id].add_resize(cols, rows, time))

    def _append(self, terminal_id: str, part: Block) -> None:
        # One commit takes both, or a crash could leave the extent at odds with the blocks.
        with self._writer.together:
            self._writer.put(heads.SAVE, self._heads[terminal_id].to_row(terminal_id), terminal_id)
            if part.size:
                self._writer.append(terminal_id, part)

    async def flush(self) -> None:
        """Return once all earlier writes are committed."""
        await self._writer.flush()

    @property
    def backlog(self) -> int:
        """Bytes of output that are queued and not committed."""
        return self._writer.backlog

    @property
    def problems(self) -> list[str]:
        return self._writer.problems

    def size(self) -> int:
        """Bytes on disk."""
        total = 0
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                total += Path(f"{self._path}{suffix}").stat().st_size
        return total

    async def _settled(self) -> Readers:
        """The readers, once they can see all earlier writes."""
        with suppress(PtyError):
            await self._writer.flush()
        return self._readers

    async def read_lines(
        self, terminal_id: str, first: int, last: int, max_bytes: int, *, backwards: bool = False
    ) -> bytes:
        """Whole final lines from one end of a range: as many as fit, but at least one."""
        head = self._heads.get(terminal_id)
        if head is None or (first := max(first, 1)) > (last := min(last, head.lines)):
            return b""
        if recent := head.read_recent(first, last, max_bytes, backwards):
            return recent
        readers = await self._settled()
        return await readers.run(
            transcript.read_lines, terminal_id, first, last, max_bytes, backwards
        )

    async def read_passages(
        self, terminal_id: str, first: int, last: int, max_bytes: int
    ) -> list[transcript.Passage]:
        """About `max_bytes` of the stored lines of a range, with their times. Gaps are left out."""
        readers = await self._settled()
        return await readers.run(transcript.read_passages, terminal_id, first, last, max_bytes)

    async def skip_to(self, terminal_id: str, *, line: int = 1, offset: int = 0) -> None:
        """Leave a gap in an import: its next line gets this number, its next byte this offset."""
        await self.flush()  # What one commit appends has no gap in it.
        head = self._heads[terminal_id]
        head.lines = max(head.lines, line - 1)
        head.recording_bytes = max(head.recording_bytes, offset)
        head.forget_recent()
        self._writer.put(heads.SAVE, head.to_row(terminal_id), terminal_id)

    async def extent(self, terminal_id: str) -> terminals.Extent:
        """How far a terminal's history goes, whether or not its record is saved yet."""
        head = self._heads[terminal_id]
        return terminals.Extent(
            lines=head.lines,
            text_bytes=head.text_bytes,
            recording_bytes=head.recording_bytes,
            tail=head.tail.decode(),
            last_command=await (await self._settled()).run(commands.latest, terminal_id),
        )

    async def read_recording(
        self, terminal_id: str, offset: int, max_bytes: int
    ) -> list[recording.Chunk]:
        """Output from an offset on, with the resizes in it. Chunks' offsets jump over a gap."""
        if offset >= self._recording_bytes(terminal_id):
            return []
        readers = await self._settled()
        return await readers.run(recording.read_recording, terminal_id, offset, max_bytes)

    async def offset_of_line(self, terminal_id: str, line: int) -> int:
        """Where a line starts in the recording, or the recording's end if it is beyond."""
        end, line = self._recording_bytes(terminal_id), min(max(line, 1), 1 << 62)
        return await (await self._settled()).run(recording.offset_of_line, terminal_id, line, end)

    def _recording_bytes(self, terminal_id: str) -> int:
        head = self._heads.get(terminal_id)
        return head.recording_bytes if head else 0

    async def get_command(self, command_id: int) -> CommandRecord | None:
        return await (await self._settled()).run(commands.by_id, command_id)

    async def find_request(self, terminal_id: str, request_id: str) -> CommandRecord | None:
        return await (await self._settled()).run(commands.by_request, terminal_id, request_id)

    async def command_at(self, terminal_id: str, line: int) -> CommandRecord | None:
        """The command whose echo or output holds a line."""
        return await (await self._settled()).run(commands.at_line, terminal_id, line)

    async def list_commands(
        self,
        *,
        terminal_id: str | None = None,
        query: str | None = None,
        failed: bool | None = None,
        source: Source | None = None,
        cwd: str | None = None,
        limit: int,
        hidden: Collection[str] = (),
    ) -> list[CommandRecord]:
        """Newest first. `query` is a substring in any case; `cwd` takes in the folders below."""
        readers = await self._settled()
        return await readers.run(
            commands.select, terminal_id, query, failed, source, cwd, limit, hidden
        )

    async def commands_between(
        self, terminal_id: str, after: int, last: int
    ) -> list[CommandRecord]:
        """A terminal's commands with ids above `after` and up to `last`, oldest first."""
        return await (await self._settled()).run(commands.between, terminal_id, after, last)

    async def list_checkpoints(self, terminal_id: str | None) -> list[CheckpointRecord]:
        """Oldest first."""
        return await (await self._settled()).run(checkpoints.select, terminal_id)

    async def checkpoint_owner(self, checkpoint_id: str) -> str | None:
        """The id of a checkpoint's terminal."""
        return await (await self._settled()).run(checkpoints.owner, checkpoint_id)

    async def list_events(self, query: events.EventQuery) -> list[EventRecord]:
        return await (await self._settled()).run(query.run)

    async def count_commands(self) -> int:
        return await (await self._settled()).run(commands.count)

    async def search(
        self,
        pattern: Pattern,
        *,
        terminal_id: str | None,
        after_time: float | None,
        context: int,
        limit: int,
        page: str | None,
        deadline: float = 5.0,
        hidden: Collection[str] = (),
    ) -> tuple[list[Hit], str | None]:
        """Matching lines, newest first, and the next page if the limit or deadline left any."""
        search = Search(
            pattern=pattern,
            terminal_id=terminal_id,
            after_time=after_time,
            context=context,
            limit=limit,
            below=None if page is None else Place.from_token(page),
            seconds=deadline,
            hidden=hidden,
        )
        await self._settled()
        return await self._searchers.run(search.run)

    async def delete_terminal(self, terminal_id: str) -> None:
        """Erase a terminal, which must get no more writes. Its record goes last."""
        await self._writer.discard(terminal_id)
        ids = await self._readers.run(erasure.block_ids, terminal_id)
        for first in range(0, len(ids), erasure.STEP_BLOCKS):
            step = ids[first : first + erasure.STEP_BLOCKS]
            await self._writer.run(partial(erasure.remove_blocks, ids=step))
        await self._writer.run(partial(erasure.remove_rows, terminal_id=terminal_id))
        self._heads.pop(terminal_id, None)
        for _ in range(0, await self._readers.run(erasure.free_pages), erasure.STEP_PAGES):
            await self._writer.run(erasure.shrink)
        async with self._searchers.paused(), self._readers.paused():
            await self._writer.run(erasure.empty_log)
