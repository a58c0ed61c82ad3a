"""Records and shorthands for the history's tests."""

from contextlib import closing

from jupyter_pty.history import CommandRecord, Pattern, TerminalRecord
from jupyter_pty.history.opening import connect

EVERYTHING = 1 << 40


def terminal(terminal_id="a", **fields):
    usual = {"name": "build", "state": "running", "created": 1.0, "last_activity": 2.0}
    usual |= {"cwd": "/src", "cols": 80, "rows": 24, "shell": "bash"}
    return TerminalRecord(id=terminal_id, **usual | fields)


def save_command(history, terminal_id="a", **fields):
    usual = {"command": "make", "source": "agent", "cwd": "/src", "started": 1.0}
    usual |= {"echo_line": 1, "first_line": 2, "first_byte": 0}
    record = CommandRecord(id=history.new_command_id(), terminal_id=terminal_id, **usual | fields)
    history.save_command(record)
    return record


def numbered(first, last):
    return b"".join(b"line %d\n" % number for number in range(first, last + 1))


async def search(history, pattern, **options):
    usual = {"terminal_id": None, "after_time": None, "context": 0, "limit": 1000, "page": None}
    pattern = Pattern(pattern) if isinstance(pattern, str) else pattern
    return await history.search(pattern, **usual | options)


async def found(history, pattern, **options):
    hits, _ = await search(history, pattern, **options)
    return [(hit.terminal_id, hit.line) for hit in hits]


def stored(path, query):
    """The first value of a query on what is committed."""
    with closing(connect(path)) as db:
        return db.execute(query).fetchone()[0]
