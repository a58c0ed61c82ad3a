"""Covering a text in all that is stored about one terminal, a step at a time."""

import json
import re
import sqlite3
from array import array
from bisect import bisect_left
from dataclasses import replace
from typing import Any

from jupyter_pty.history import checkpoints, commands, erasure, events, staging, streams
from jupyter_pty.history.blocks import Block, DamagedBlockError, Stream
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.records import CommandRecord

STEP_BLOCKS = 16
# A small chunk that moves up is a line editor at work, and its line feeds start no new line.
_EDIT_BYTES = 4096
_MOVES_UP = re.compile(rb"\x1b(?:\[[0-9]*A|M)")


def cover_command(mask: Mask, command: CommandRecord) -> None:
    command.command, command.cwd = mask.text(command.command), mask.text(command.cwd)
    command.end_cwd = command.end_cwd and mask.text(command.end_cwd)
    command.login = command.login and mask.text(command.login)


class Redaction:
    """Call `begin`, then `step` for as long as it returns True."""

    def __init__(self, terminal_id: str, mask: Mask) -> None:
        self._terminal_id, self._mask = terminal_id, mask
        self._left: list[tuple[int, int]] = []
        """Each block's id and stream, with the next one last."""
        self._lines = array("q")
        """Those that held the text, in order."""
        self._previous: tuple[int, Block] | None = None
        self._in_transcript = self._in_recording = 0

    @property
    def count(self) -> int:
        """Most text is in both streams, and a command in its echo too."""
        return self._in_transcript or self._in_recording or self._mask.found_in_records

    def begin(self, db: sqlite3.Connection) -> None:
        with erasure.transaction(db):
            staging.seal_all(db, self._terminal_id)
            self._cover_commands(db)
            self._cover_events(db)
            self._cover_checkpoints(db)
        self._left = db.execute(
            "SELECT id, stream FROM blocks WHERE terminal = ?"
            " ORDER BY stream DESC, stop DESC, id DESC",
            (self._terminal_id,),
        ).fetchall()

    def step(self, db: sqlite3.Connection) -> bool:
        """A step that fails changes nothing, and can be taken again."""
        changed: dict[int, Block] = {}
        damaged: list[int] = []
        found: list[int] = []
        previous, in_recording = self._previous, 0
        # The recording is covered with the help of the lines, so no step has both.
        step = [
            key for key, kind in self._left[: -STEP_BLOCKS - 1 : -1] if kind == self._left[-1][1]
        ]
        if previous and not self._is_stored(db, previous[0]):
            previous = None
        for block_id in filter(lambda key: self._is_stored(db, key), step):
            try:
                block = streams.sealed_block(db, block_id)
            except DamagedBlockError:  # No one can tell what it holds.
                damaged.append(block_id)
                continue
            if block.stream is Stream.TRANSCRIPT:
                data, offsets = self._mask.lines(block.data)
                found += map(block.line_at, offsets)
                changed |= {block_id: replace(block, data=data)} if offsets else {}
            else:
                # The text may begin in the block before.
                joins = previous is not None and previous[1].stop == block.start
                pair = dict([previous] if previous and joins else []) | {block_id: block}
                in_recording += self._cover_recording(pair, changed)
                previous = block_id, changed.get(block_id, block)
        if damaged:
            erasure.remove_blocks(db, damaged)
        if changed := {key: block for key, block in changed.items() if self._is_stored(db, key)}:
            erasure.replace_blocks(db, changed)
        del self._left[len(self._left) - len(step) :]
        self._lines.extend(sorted(set(found)))
        self._previous = previous
        self._in_transcript += len(found)
        self._in_recording += in_recording
        return bool(self._left)

    def _is_stored(self, db: sqlite3.Connection, block_id: int) -> bool:
        """Pruning goes on between the steps."""
        query = "SELECT 1 FROM blocks WHERE id = ? AND terminal = ?"
        return db.execute(query, (block_id, self._terminal_id)).fetchone() is not None

    def _cover_recording(self, blocks: dict[int, Block], changed: dict[int, Block]) -> int:
        window = Block.join(list(blocks.values()))
        covered, count = self._mask.output(window.data)
        data = bytearray(covered)
        for spans in self._spans_of_lines(window).values():
            self._mask.edited_line(data, spans)
        for block_id, block in blocks.items():
            own = bytes(data[block.start - window.start : block.stop - window.start])
            if own != block.data:
                changed[block_id] = replace(block, data=own)
        return count

    def _spans_of_lines(self, block: Block) -> dict[int, list[range]]:
        """Where in a recording block's data each line that held the text was drawn."""
        spans: dict[int, list[range]] = {}
        marks = block.marks[:, :2].tolist()
        stops = [mark[0] for mark in marks[1:]] + [block.stop]
        for (start, line), stop in zip(marks, stops, strict=True):
            start, stop = start - block.start, stop - block.start
            last = line + block.data.count(b"\n", start, stop)
            is_edit = stop - start <= _EDIT_BYTES and _MOVES_UP.search(block.data, start, stop)
            first = bisect_left(self._lines, line - bool(is_edit))
            wanted = set(self._lines[first : bisect_left(self._lines, last + 1)])
            if wanted and is_edit:
                spans.setdefault(min(wanted), []).append(range(start, stop))
            elif wanted:
                for number, piece in enumerate(block.data[start:stop].split(b"\n"), line):
                    if piece and number in wanted:
                        spans.setdefault(number, []).append(range(start, start + len(piece)))
                    start += len(piece) + 1
        return spans

    def _cover_commands(self, db: sqlite3.Connection) -> None:
        for command in commands.between(db, self._terminal_id, 0, 1 << 62):
            before = commands.to_row(command)
            cover_command(self._mask, command)
            if commands.to_row(command) != before:
                commands.save(db, commands.to_row(command))

    def _cover_events(self, db: sqlite3.Connection) -> None:
        query = "SELECT id, record FROM events WHERE terminal = ? OR terminal IS NULL"
        for event_id, row in db.execute(query, (self._terminal_id,)).fetchall():
            event = events.from_json(row)
            stored = json.dumps(vars(event))
            event.text = self._mask.text(event.text)
            if isinstance(event, events.WatchEventRecord):
                event.label = self._mask.text(event.label)
            _update(db, "events", event_id, stored, event)

    def _cover_checkpoints(self, db: sqlite3.Connection) -> None:
        mask = self._mask
        for record in checkpoints.select(db, self._terminal_id):
            stored = json.dumps(vars(record))
            record.label, record.note, record.cwd = map(
                mask.text, (record.label, record.note, record.cwd)
            )
            record.screen = mask.drawing(record.screen)
            # It is then restored like any other secret: from whoever restores it.
            secrets = [name for name, value in record.env.items() if mask.text(value) != value]
            record.env = {name: value for name, value in record.env.items() if name not in secrets}
            record.secrets = sorted(record.secrets + secrets)
            _update(db, "checkpoints", record.id, stored, record)


def _update(db: sqlite3.Connection, table: str, key: object, stored: str, record: Any) -> None:
    if (covered := json.dumps(vars(record))) != stored:
        db.execute(f"UPDATE {table} SET record = ? WHERE id = ?", (covered, key))
