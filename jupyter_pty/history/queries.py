"""The half of `History` that reads."""

from collections import defaultdict
from collections.abc import Callable, Collection
from sqlite3 import Connection
from typing import Any, TypeVar

from jupyter_pty.history import (
    checkpoints,
    commands,
    events,
    recording,
    streams,
    terminals,
    transcript,
)
from jupyter_pty.history.blocks import Stream
from jupyter_pty.history.databases import Databases
from jupyter_pty.history.heads import Head
from jupyter_pty.history.patterns import Pattern
from jupyter_pty.history.records import CheckpointRecord, CommandRecord, EventRecord
from jupyter_pty.history.search import ALL_LINES, Hit, Place, Search, merge_pages
from jupyter_pty.models import Source

Result = TypeVar("Result")


class Queries:
    def __init__(self, databases: Databases, heads: defaultdict[str, Head]) -> None:
        self._databases, self._heads = databases, heads

    async def _about(self, terminal_id: str, query: Callable[..., Result], *args: Any) -> Result:
        """Run a query whose first argument is a terminal."""
        readers = await self._databases.of(terminal_id).settled()
        return await readers.run(query, terminal_id, *args)

    async def _across(
        self, query: Callable[[Connection], Result], terminal_id: str | None = None
    ) -> list[Result]:
        databases = self._databases.holding(terminal_id)
        return [await (await database.settled()).run(query) for database in databases]

    async def read_lines(
        self, terminal_id: str, first: int, last: int, max_bytes: int, *, backwards: bool = False
    ) -> bytes:
        """Whole final lines from one end of a range: as many as fit, but at least one."""
        head = self._heads.get(terminal_id)
        if head is None or (first := max(first, 1)) > (last := min(last, head.lines)):
            return b""
        return head.read_recent(first, last, max_bytes, backwards) or await self._about(
            terminal_id, transcript.read_lines, first, last, max_bytes, backwards
        )

    async def read_passages(
        self, terminal_id: str, first: int, last: int, max_bytes: int
    ) -> list[transcript.Passage]:
        """About `max_bytes` of the stored lines of a range, with their times. Gaps are left out."""
        return await self._about(terminal_id, transcript.read_passages, first, last, max_bytes)

    async def read_times(self, terminal_id: str, first: int, last: int) -> list[float | None]:
        return await self._about(terminal_id, transcript.read_times, first, last)

    async def line_at(self, terminal_id: str, time: float) -> int | None:
        return await self._about(terminal_id, transcript.line_at, time)

    async def first_kept_line(self, terminal_id: str, line: int) -> int:
        """This line, or if it was pruned or lost, the next one that was not."""
        head = self._heads.get(terminal_id)
        end = head.lines + 1 if head else line
        kept = await self._about(terminal_id, streams.first_kept, Stream.TRANSCRIPT, line)
        return max(end, line) if kept is None else kept

    async def first_kept_byte(self, terminal_id: str, offset: int) -> int:
        """The same for an offset in the recording."""
        end = self._recording_bytes(terminal_id)
        kept = await self._about(terminal_id, streams.first_kept, Stream.RECORDING, offset)
        return max(end, offset) if kept is None else kept

    async def extent(self, terminal_id: str) -> terminals.Extent:
        """How far a terminal's history goes, whether or not its record is saved yet."""
        return self.extent_with(terminal_id, await self._about(terminal_id, commands.latest))

    def extent_with(self, terminal_id: str, last_command: CommandRecord | None) -> terminals.Extent:
        head = self._heads[terminal_id]
        return terminals.Extent(
            lines=head.lines,
            text_bytes=head.text_bytes,
            recording_bytes=head.recording_bytes,
            tail=head.tail.decode(),
            last_command=last_command,
        )

    async def read_recording(
        self, terminal_id: str, offset: int, max_bytes: int
    ) -> list[recording.Chunk]:
        """Output from an offset on, with the resizes in it. Chunks' offsets jump over a gap."""
        if offset >= self._recording_bytes(terminal_id):
            return []
        return await self._about(terminal_id, recording.read_recording, offset, max_bytes)

    async def read_bytes(self, terminal_id: str, start: int, end: int) -> bytes:
        """What is kept of the recording between two offsets."""
        if start >= min(end, self._recording_bytes(terminal_id)):
            return b""
        return await self._about(terminal_id, recording.read_bytes, start, end)

    async def offset_of_line(self, terminal_id: str, line: int) -> int:
        """Where a line starts in the recording, or the recording's end if it is beyond."""
        end, line = self._recording_bytes(terminal_id), min(max(line, 1), 1 << 62)
        return await self._about(terminal_id, recording.offset_of_line, line, end)

    def _recording_bytes(self, terminal_id: str) -> int:
        head = self._heads.get(terminal_id)
        return head.recording_bytes if head else 0

    async def get_command(self, command_id: int) -> CommandRecord | None:
        found = await self._across(lambda db: commands.by_id(db, command_id))
        return next(filter(None, found), None)

    async def find_requests(self, terminal_id: str, request_id: str) -> list[CommandRecord]:
        return await self._about(terminal_id, commands.by_request, request_id)

    async def command_at(self, terminal_id: str, line: int) -> CommandRecord | None:
        """The command whose echo or output holds a line."""
        return await self._about(terminal_id, commands.at_line, line)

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
        filters = (terminal_id, query, failed, source, cwd, limit, hidden)
        found = await self._across(lambda db: commands.select(db, *filters), terminal_id)
        return sorted(_joined(found), key=lambda command: -command.id)[:limit]

    async def commands_between(
        self, terminal_id: str, after: int, last: int
    ) -> list[CommandRecord]:
        """A terminal's commands with ids above `after` and up to `last`, oldest first."""
        return await self._about(terminal_id, commands.between, after, last)

    async def count_commands(self) -> int:
        return sum(await self._across(commands.count))

    async def list_checkpoints(self, terminal_id: str | None) -> list[CheckpointRecord]:
        """Oldest first."""
        found = await self._across(lambda db: checkpoints.select(db, terminal_id), terminal_id)
        return found[0] if len(found) == 1 else sorted(_joined(found), key=lambda c: c.created)

    async def checkpoint_owner(self, checkpoint_id: str) -> str | None:
        """The id of a checkpoint's terminal."""
        found = await self._across(lambda db: checkpoints.owner(db, checkpoint_id))
        return next(filter(None, found), None)

    async def list_events(self, query: events.EventQuery) -> list[EventRecord]:
        found = _joined(await self._across(query.run, query.terminal_id))
        found.sort(key=lambda event: event.id)
        return found[-query.limit :] if query.after_id is None else found[: query.limit]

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
        lines: range = ALL_LINES,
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
            lines=lines,
        )
        pages = []
        for database in self._databases.holding(terminal_id):
            await database.settled()
            pages.append(await database.searchers.run(search.run))
        return merge_pages(pages, limit)


def _joined(lists: list[list[Result]]) -> list[Result]:
    return [item for items in lists for item in items]
