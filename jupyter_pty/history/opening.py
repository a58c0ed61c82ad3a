"""Opening the file. One that is not ours to change is left as it is, or set aside."""

import itertools
import os
import re
import sqlite3
import struct
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.history import documents, erasure, faults, heads, schema, terminals

_MAGIC = b"SQLite format 3\0"
_VFS = "win32" if sys.platform == "win32" else "unix-excl"
"""unix-excl keeps the WAL's index in this process and locks all others out, so it suits NFS."""
_SMALL_CACHE = "PRAGMA cache_size = -512"
"""Blocks are seldom read twice, and would fill any."""


class _DamagedError(Exception):
    pass


def connect(path: Path) -> sqlite3.Connection:
    db = _connect(_uri(path))
    db.execute(_SMALL_CACHE)
    return db


def connect_for_search(path: Path) -> sqlite3.Connection:
    db = connect(path)
    # Room for the index pages of one query in a gigabyte, which its next page of hits reads again.
    db.execute("PRAGMA cache_size = -4096")
    return db


def _uri(path: Path) -> str:
    # SQLite takes the server of a Windows share only as a part of the path.
    uri = re.sub(r"^file://(?!/)", "file:////", path.absolute().as_uri())
    return f"{uri}?vfs={_VFS}&mode=rw"


def _connect(uri: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def open_in_memory(image: bytes | None = None) -> sqlite3.Connection:
    """An empty database, or a copy of one that was serialized, perhaps by another version."""
    db, name = _connect("file::memory:"), Path("of private terminals")
    try:
        if image is None:
            _shape(db)
        else:
            db.deserialize(image)
            _check_ours(name, schema.version_of(db), schema.APPLICATION_ID)
        schema.migrate(db)
        _read_what_a_start_needs(db, name)
    except BaseException:
        db.close()
        raise
    return db


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Create the file or bring it up to date. In place of a damaged one, start another."""
    try:
        try:
            return _open(path)
        except _DamagedError:
            return _open(path)
    except (sqlite3.Error, OSError, _DamagedError) as error:
        message = f"Cannot open the history {path}: {error}. {faults.remedy(error)}"
        raise PtyError("unavailable", message) from error


def _open(path: Path) -> sqlite3.Connection:
    db = None
    try:
        _check_header(path)
        db = _connect(_uri(path))
        db.execute(_SMALL_CACHE)  # The first statement that damage can fail.
        _check_ours(path, schema.version_of(db), db.execute("PRAGMA application_id").fetchone()[0])
        if schema.version_of(db) == 0:
            if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise _not_ours(path)
            _shape(db)
        db.execute("PRAGMA journal_mode = WAL")
        # A commit then survives a crash of the host without waiting for the disk.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA wal_autocheckpoint = 0")
        db.execute(f"PRAGMA journal_size_limit = {8 << 20}")
        schema.migrate(db)
        _read_what_a_start_needs(db, path)
        # A crash may have cut an erasure short. A full disk must not keep the history closed.
        with suppress(sqlite3.OperationalError):
            erasure.empty_log(db)
    except BaseException as error:
        is_damaged = isinstance(error, _DamagedError) or faults.is_damage(error)
        try:
            if is_damaged:
                set_aside(path, close=db.close if db else None)
                raise _DamagedError(error) from error
        finally:
            if db is not None:
                db.close()
        raise
    return db


def _shape(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA page_size = 4096")
    # Each commit fills the pages that it has freed with the last ones, and shortens the file.
    db.execute("PRAGMA auto_vacuum = FULL")


def _check_header(path: Path) -> None:
    """Without SQLite, which would fold a newer file's log into it on closing."""
    with open(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600), "rb") as file:
        header = file.read(72)
    if len(header) == 72 and header.startswith(_MAGIC):
        _check_ours(path, *struct.unpack_from(">i4xi", header, 60))
    elif header:
        raise _DamagedError("it is no database")


def _check_ours(path: Path, version: int, application: int) -> None:
    if version and application != schema.APPLICATION_ID:
        raise _not_ours(path)
    if version > (known := len(schema.STEPS)):
        raise PtyError(
            "unavailable",
            f"The history {path} has schema version {version}, and this jupyter-pty reads up to "
            f"{known}. Upgrade jupyter-pty, or set JUPYTER_PTY_DIR to another folder.",
        )


def _not_ours(path: Path) -> PtyError:
    return PtyError(
        "unavailable",
        f"{path} is not a jupyter-pty history. Move it aside, and a new one will be started.",
    )


def _read_what_a_start_needs(db: sqlite3.Connection, path: Path) -> None:
    """Checking the whole file would take seconds for each gigabyte."""
    try:
        for _, terminal_id in terminals.creation_times(db):
            terminals.load(db, terminal_id)
        heads.load(db)
        documents.load_all(db)
        erasure.strays(db)
        db.execute("SELECT * FROM counters").fetchall()
    except (ValueError, struct.error) as error:  # SQLite does not check the bytes of a value.
        raise _DamagedError(error) from error
    except TypeError as error:
        raise PtyError(
            "unavailable",
            f"The history {path} has a record that this jupyter-pty does not know ({error}). "
            "Upgrade jupyter-pty, or set JUPYTER_PTY_DIR to another folder.",
        ) from error


def copy(db: sqlite3.Connection, path: Path) -> None:
    """Write a whole database to a new file."""
    path.unlink(missing_ok=True)
    path.touch(0o600)
    with closing(connect(path)) as target:
        target.execute("PRAGMA journal_mode = OFF")
        db.backup(target)


def set_aside(path: Path, reason: str = "damaged", close: Callable[[], None] | None = None) -> None:
    """Before the file is closed: SQLite leaves one that has been moved as it is.

    Windows moves no open file, so there it is closed first.
    """
    if sys.platform == "win32" and close is not None:
        close()
    stem = f"{path.stem}-{reason}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (path.with_stem(f"{stem}-{number}") for number in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for suffix in ("-wal", ""):
        with suppress(FileNotFoundError):
            os.rename(f"{path}{suffix}", f"{aside}{suffix}")


def files_set_aside(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.stem}-damaged-*{path.suffix}"))
