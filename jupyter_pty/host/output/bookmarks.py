"""Where each agent stands in a terminal: the command that it means, and what it has been shown.

A bookmark is part of the terminal's record, so it is committed with the output that it refers to.
It holds numbers and names, and no text that a redaction would have to find. People and programs
have none: they see the terminal, or keep cursors of their own.
"""

import os
import zlib

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import Bookmark, CommandRecord, TerminalRecord
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.models import Outcome, Output

_MOST_KEPT = 20
_MOST_STRAYS = 5


def of(record: TerminalRecord, caller: Caller) -> Bookmark | None:
    return record.bookmarks.get(caller.client or "") if caller.source == "agent" else None


def place(record: TerminalRecord, client: str | None) -> Bookmark:
    """An agent's bookmark, which is made if need be."""
    mark = record.bookmarks.pop(client or "", None) or Bookmark()
    if len(record.bookmarks) >= _MOST_KEPT:
        del record.bookmarks[next(iter(record.bookmarks))]
    record.bookmarks[client or ""] = mark
    return mark


def is_by(command: CommandRecord, caller: Caller) -> bool:
    return (command.source, command.client) == caller.sender


def name_of(sender: Sender) -> str:
    source, client = sender
    if source == "person":
        return "the user"
    return f"the {source} {client}" if client else f"a{'n' * (source == 'agent')} {source}"


def note_command(record: TerminalRecord, command: CommandRecord, folder: str) -> None:
    own = place(record, command.client) if command.source == "agent" else None
    for mark in record.bookmarks.values():
        if mark is own:
            _follow(mark, command.id)
            note_folder(mark, folder)
            mark.was_sent = command.request_id is not None
        else:
            mark.others, mark.last_other = mark.others + 1, command.id


def note_end(record: TerminalRecord, command: CommandRecord, folder: str) -> None:
    """An agent knows where its own command has led."""
    if command.source == "agent" and (mark := record.bookmarks.get(command.client or "")):
        mark.folder = _checksum(folder)


def note_folder(mark: Bookmark, folder: str) -> None:
    before, mark.folder = mark.folder, _checksum(folder)
    mark.has_moved |= before not in (None, mark.folder)


def note_input(record: TerminalRecord, sender: Sender, running: CommandRecord | None) -> None:
    """Whoever types into a command means that one from then on."""
    own = place(record, sender[1]) if sender[0] == "agent" else None
    if running is None:
        return
    for mark in record.bookmarks.values():
        if mark is own:
            _follow(mark, running.id)
        elif mark.command == running.id:
            mark.typist = name_of(sender)


def note_stray(record: TerminalRecord, first: int, last: int, prompt_length: int) -> None:
    """These lines were printed at an untouched prompt, so by a job in the background."""
    for mark in record.bookmarks.values():
        if last > (known := max(mark.line, mark.last_stray)):
            lines = [max(first, known + 1), last, prompt_length * (first > known)]
            mark.strays, mark.last_stray = [*mark.strays, lines][-_MOST_STRAYS:], last


def note_shown(mark: Bookmark, shown: Outcome | Output) -> None:
    if isinstance(shown, Outcome):
        if shown.is_under_way and shown.command_id is not None:
            _follow(mark, shown.command_id)
        if mark.missed and mark.missed[0] == shown.command_id:
            mark.missed = []
        if shown.command_id is not None and shown.command_id == mark.command:
            _note_state(mark, shown)
        elif mark.believes_it_runs:
            return  # The rest of its own command's output comes before this.
    elif shown.more or (mark.believes_it_runs and _start_of(shown) > mark.line):
        return  # A wait would skip the lines between.
    if shown.omitted_since is not None and shown.cursor > mark.line:
        first = mark.unsearched[0] if mark.unsearched else max(shown.omitted_since, mark.line) + 1
        mark.unsearched = [first, shown.omitted_since + shown.omitted_lines]
    mark.line = max(mark.line, shown.cursor)


def _start_of(read: Output) -> int:
    """The cursor after which it gives every line, or says that it leaves it out."""
    before = read.first_line - 1
    return before if read.omitted_since is None else min(before, read.omitted_since)


def _note_state(mark: Bookmark, shown: Outcome) -> None:
    if not shown.is_under_way:
        mark.told = "ended"
    elif shown.state == "waiting_input" or shown.screen is not None:
        mark.told, mark.has_asked = "asking", True
    elif mark.told != "ready":
        mark.told = "ready" if shown.reason == "matched" else "running"
    if shown.match_line is not None and mark.unsearched:
        mark.unsearched[0] = max(mark.unsearched[0], shown.match_line + 1)


def _checksum(folder: str) -> int:
    return zlib.crc32(os.fsencode(folder))


def _follow(mark: Bookmark, command_id: int) -> None:
    if command_id > (mark.command or 0):
        if mark.command is not None and mark.believes_it_runs:
            mark.missed = [mark.command, mark.line]
        mark.command, mark.told, mark.unsearched = command_id, None, []
        mark.was_sent = mark.has_asked = False
