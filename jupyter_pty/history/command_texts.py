"""The free text of commands, in pages that each belong to one terminal.

A page is padded as a frame is, so SQLite never leaves a copy of it behind: to erase a text, it is
enough to change or delete its page. It holds a line of JSON for each command, with the id first.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from jupyter_pty.history import frames

FIELDS = ("command", "client", "request_id", "cwd", "end_cwd", "login")
# The rest of one page of the file is left for the folder in which the last command ends.
_FULL_BYTES = 3800


def to_line(command_id: int, texts: Sequence[str | None]) -> bytes:
    return b"\n" + json.dumps([command_id, *texts], separators=(",", ":")).encode()


def find(page: bytes, command_id: int) -> list[Any]:
    """A command's texts, in the order of FIELDS."""
    texts: list[Any] = json.loads(_line(page, command_id).decode())[1:]
    return texts


def read(db: sqlite3.Connection, number: int) -> list[list[Any]]:
    """The id and the texts of each command in a page."""
    (page,) = db.execute("SELECT texts FROM command_texts WHERE page = ?", (number,)).fetchone()
    lines: list[list[Any]] = json.loads(b"[%b]" % page[1:].replace(b"\n", b","))
    return lines


def _line(page: bytes, command_id: int) -> bytes:
    start = page.index(b"\n[%d," % command_id)
    end = page.find(b"\n", start + 1)
    return page[start:] if end < 0 else page[start:end]


def save(db: sqlite3.Connection, owner: int, command_id: int, line: bytes) -> int:
    """Add or replace a command's line, and give the number of its page."""
    if found := _page_of(db, command_id):
        number, page = found
        return _store(db, number, page.replace(_line(page, command_id), line))
    last = db.execute(
        "SELECT page, texts FROM command_texts WHERE owner = ? ORDER BY page DESC LIMIT 1", (owner,)
    ).fetchone()
    if last and len(last[1]) + len(line) <= _FULL_BYTES:
        return _store(db, last[0], last[1] + line)
    added = db.execute(
        "INSERT INTO command_texts VALUES (NULL, ?, ?, ?)", (owner, frames.padding(line), line)
    )
    assert added.lastrowid is not None
    return added.lastrowid


def remove(db: sqlite3.Connection, command_ids: Iterable[int]) -> None:
    for command_id in command_ids:
        if found := _page_of(db, command_id):
            number, page = found
            _store(db, number, page.replace(_line(page, command_id), b""))


def _page_of(db: sqlite3.Connection, command_id: int) -> tuple[int, bytes] | None:
    query = "SELECT page, texts FROM commands JOIN command_texts USING (page) WHERE id = ?"
    found: tuple[int, bytes] | None = db.execute(query, (command_id,)).fetchone()
    return found


def _store(db: sqlite3.Connection, number: int, page: bytes) -> int:
    if page:
        update = "UPDATE command_texts SET padding = ?, texts = ? WHERE page = ?"
        db.execute(update, (frames.padding(page), page, number))
    else:
        db.execute("DELETE FROM command_texts WHERE page = ?", (number,))
    return number
