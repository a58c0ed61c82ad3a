"""Which terminal and which job is which notebook's. Kernels and servers share it, with no host.

A path does not tell: notebooks are renamed, and every new one is Untitled.ipynb. So a terminal is
named once, and a new kernel finds it by the first of these that holds:

1. The kernel is a restart of the one that had it last.
2. The file is the same, wherever it is now.
3. The path is the same, and the old file is not known to have left it. Git and editors put a new
   file in a notebook's place. Jupyter servers report what they rename and delete.

A terminal whose kernel still runs is given to no other.
"""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import psutil

from jupyter_pty.errors import PtyError
from jupyter_pty.models.names import free_name, name_for_path
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system.files import file_identity, open_private
from jupyter_pty.system.folders import is_within

UNUSABLE = (sqlite3.Error, OSError, PtyError)
"""What opening or writing it can raise, as on a full disk."""

_TABLES = """
CREATE TABLE IF NOT EXISTS notebooks (
    terminal TEXT PRIMARY KEY, path BLOB, file TEXT, kernel TEXT, pid INTEGER, started REAL
);
CREATE TABLE IF NOT EXISTS moved (kernel TEXT PRIMARY KEY, path BLOB);
CREATE TABLE IF NOT EXISTS jobs (
    terminal TEXT PRIMARY KEY, command INTEGER, notebook TEXT, folder BLOB, details TEXT,
    cell_id TEXT, cell_source TEXT
);
"""
_MOST_JOBS = 2000
_CLOCK_ERROR = 60
"""A process's start time is worked out from the clock, which may have been set since."""


class _Notebook(NamedTuple):
    terminal: str
    path: bytes | None
    """None once the notebook has been deleted."""
    file: str | None
    kernel: str | None
    """The id that a Jupyter server gave its last kernel, which a restart keeps."""
    pid: int | None
    started: float | None


class JobOrigin(NamedTuple):
    """What a host does not record of how a cell started a command."""

    notebook: str
    """By the name of its own terminal."""
    folder: str
    details: str
    cell_id: str = ""
    cell_source: str = ""
    """A digest of it."""


class NotebookIndex:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def claim(self, told: str, kernel: str | None) -> str:
        """The terminal of this process's notebook, which was at `told` when the process began."""
        path: bytes | None = os.fsencode(os.path.realpath(told))
        for (moved,) in self._db.execute("SELECT path FROM moved WHERE kernel = ?", [kernel]):
            path = moved
        file = file_identity(os.fsdecode(path)) if path else None
        notebooks = self._latest_first()
        found = _find(notebooks, path, file, kernel)
        file = file or (found.file if found else None)
        taken = {each.terminal for each in notebooks}
        name = (
            found.terminal if found else free_name(name_for_path(os.fsdecode(path or told)), taken)
        )
        self._db.execute("DELETE FROM moved WHERE kernel = ?", [kernel])
        self._db.execute(
            "INSERT OR REPLACE INTO notebooks VALUES (?, ?, ?, ?, ?, ?)",
            _Notebook(name, path, file, kernel, os.getpid(), psutil.Process().create_time()),
        )
        return name

    def path_of(self, terminal: str) -> str | None:
        row = self._db.execute("SELECT path FROM notebooks WHERE terminal = ?", [terminal])
        return next((os.fsdecode(path) for (path,) in row if path), None)

    def terminals_at(self, path: str) -> set[str]:
        """Those of the notebook at this path: one for each kernel that it has had at a time."""
        at = os.fsencode(os.path.realpath(path))
        return {each.terminal for each in self._latest_first() if each.path == at}

    def add(self, terminal: str, path: str) -> None:
        """Give a terminal that no notebook has claimed yet to the one at `path`."""
        self._db.execute(
            "INSERT OR IGNORE INTO notebooks (terminal, path) VALUES (?, ?)",
            [terminal, os.fsencode(path)],
        )

    def move(self, old: str, new: str | None) -> None:
        """A notebook or a folder has been renamed, or with None deleted."""
        if new is not None:
            self.move(new, None)  # What was there once is gone.
        for each in self._latest_first():
            if each.path and is_within(path := os.fsdecode(each.path), old):
                self._db.execute(
                    "UPDATE notebooks SET path = ? WHERE terminal = ?",
                    [new and os.fsencode(new + path[len(old) :]), each.terminal],
                )

    def tell_kernels(self, paths: Mapping[str, str | None]) -> None:
        """Where each one's notebook is now. A kernel knows only where it was at its start."""
        self._db.executemany(
            "INSERT OR REPLACE INTO moved VALUES (?, ?)",
            [(kernel, path and os.fsencode(path)) for kernel, path in paths.items()],
        )

    def add_job(self, terminal_id: str, command_id: int, origin: JobOrigin) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?)",
            [terminal_id, command_id, origin.notebook, os.fsencode(origin.folder), *origin[2:]],
        )
        self._db.execute(
            "DELETE FROM jobs WHERE rowid IN "
            "(SELECT rowid FROM jobs ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            [_MOST_JOBS],
        )

    def jobs(self) -> dict[tuple[str, int | None], JobOrigin]:
        """The latest of each terminal, by the ids of the terminal and the command."""
        rows = self._db.execute("SELECT * FROM jobs")
        return {
            (terminal, command): JobOrigin(notebook, os.fsdecode(folder), *rest)
            for terminal, command, notebook, folder, *rest in rows
        }

    def _latest_first(self) -> list[_Notebook]:
        rows = self._db.execute("SELECT * FROM notebooks ORDER BY rowid DESC")
        return [_Notebook(*row) for row in rows]


@contextlib.contextmanager
def open_index() -> Iterator[NotebookIndex]:
    """All that is done with it is one transaction."""
    folder = StateFolder.current()
    folder.make_private()
    path = folder.root / "notebooks.db"
    if not path.exists():
        os.close(open_private(path, os.O_RDWR))
    with contextlib.closing(sqlite3.connect(path, timeout=30)) as db, db:
        db.executescript(f"BEGIN IMMEDIATE; {_TABLES}")
        yield NotebookIndex(db)


def digest_of(source: str) -> str:
    return hashlib.sha256(ascii(source).encode()).hexdigest()


def _find(
    notebooks: list[_Notebook], path: bytes | None, file: str | None, kernel: str | None
) -> _Notebook | None:
    for each in notebooks:
        if (kernel and each.kernel == kernel) or (each.pid == os.getpid() and _is_held(each)):
            return each
    same_file = [each for each in notebooks if file and each.file == file]
    same_path = [each for each in notebooks if path and each.path == path and not _has_left(each)]
    return next((each for each in same_file + same_path if not _is_held(each)), None)


def _is_held(notebook: _Notebook) -> bool:
    if notebook.pid is None or notebook.started is None:
        return False
    try:
        process = psutil.Process(notebook.pid)
        is_same = abs(process.create_time() - notebook.started) < _CLOCK_ERROR
        return is_same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _has_left(notebook: _Notebook) -> bool:
    """Its file is another notebook of the same folder by now, as after `mv`."""
    if notebook.path is None or notebook.file is None:
        return False
    folder, name = os.path.split(os.fsdecode(notebook.path))
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        # An editor's backup, such as a.ipynb~, is the old file too, but is no notebook.
        others = (
            each.path
            for each in entries
            if each.name != name and each.name.endswith(os.path.splitext(name)[1])
            if not each.is_symlink()
        )
        return notebook.file in map(file_identity, others)
    return False
