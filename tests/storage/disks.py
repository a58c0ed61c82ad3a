"""Looking at a state folder from outside, and a counter whose every line can be checked."""

import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from jupyter_pty.history import streams

# The digits after each number do not compress, so a few lines make a large history.
_COUNTER = (
    'awk \'BEGIN {{ srand({first}); for (n = {first}; n <= {last}; n++) {{ printf "#%d ", n;'
    ' for (i = 0; i < 12; i++) printf "%07x", rand() * 268435456; print "" }} }}\''
)
_COUNTED = re.compile(r"^#(\d+) [0-9a-f]{84}\r?$", re.MULTILINE)


def counter(first, last):
    return _COUNTER.format(first=first, last=last)


def numbers_in(text):
    return [int(number) for number in _COUNTED.findall(text)]


def read_all(client, terminal, **options):
    return client.read_output(terminal, since=0, max_chars=10**8, **options)


def everything_in(state):
    """Every byte of every file, and then every block as it is once decompressed."""
    found = b"".join(file.read_bytes() for file in state.rglob("*") if file.is_file())
    with tempfile.TemporaryDirectory() as folder:
        for name in ("history.db", "history.db-wal"):
            if (state / name).exists():
                shutil.copy(state / name, folder)
        with closing(sqlite3.connect(Path(folder, "history.db"))) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            ids = db.execute("SELECT id FROM blocks ORDER BY terminal, stream, stop").fetchall()
            return found + b"".join(streams.sealed_block(db, key).data for (key,) in ids)
