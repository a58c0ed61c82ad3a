import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.history import History, schema
from tests.history.samples import stored, terminal


def add_notes(db):
    db.execute("CREATE TABLE notes (terminal TEXT, note TEXT)")
    db.execute("INSERT INTO notes SELECT terminal, 'migrated' FROM terminals")


def fail_halfway(db):
    db.execute("DELETE FROM terminals")
    db.execute("CREATE TABLE halfway (x)")
    db.execute("SELECT * FROM nowhere")


def refusal(path):
    before = path.read_bytes()
    with pytest.raises(PtyError) as caught:
        History(path)
    assert caught.value.code == "unavailable"
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
    return caught.value.message


def create(path):
    history = History(path)
    history.save_terminal(terminal("a"))
    history.save_terminal(terminal("b"))
    history.close()


async def test_a_new_history_is_private_and_has_no_shared_memory_file(history, path):
    history.save_terminal(terminal())
    await history.flush()
    files = {file.name: file.stat() for file in path.parent.iterdir()}
    modes = {name: stat.st_mode & 0o777 for name, stat in files.items()}
    assert modes == {"history.db": 0o600, "history.db-wal": 0o600}
    assert history.size() == files["history.db"].st_size + files["history.db-wal"].st_size
    assert stored(path, "PRAGMA user_version") == len(schema.STEPS)


def test_a_path_may_hold_the_punctuation_of_a_uri(tmp_path):
    path = tmp_path / "a b?c#d%41é.db"
    create(path)
    assert list(tmp_path.iterdir()) == [path]


async def test_a_later_step_runs_once_and_its_table_is_erased_too(path, reopen, monkeypatch):
    create(path)
    monkeypatch.setattr(schema, "STEPS", [*schema.STEPS, add_notes])
    reopen()
    history = reopen()
    assert stored(path, "PRAGMA user_version") == len(schema.STEPS)
    assert stored(path, "SELECT group_concat(terminal) FROM notes") == "a,b"
    await history.delete_terminal("a")
    assert stored(path, "SELECT group_concat(terminal) FROM notes") == "b"


def test_a_failing_step_is_undone_and_the_one_before_it_stays(path, monkeypatch):
    create(path)
    monkeypatch.setattr(schema, "STEPS", [*schema.STEPS, add_notes, fail_halfway])
    with pytest.raises(PtyError, match="no such table: nowhere"):
        History(path)
    assert stored(path, "PRAGMA user_version") == len(schema.STEPS) - 1
    assert stored(path, "SELECT count(*) FROM terminals JOIN notes USING (terminal)") == 2
    assert stored(path, "SELECT count(*) FROM sqlite_master WHERE name = 'halfway'") == 0


def test_a_newer_schema_is_refused_untouched(path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(schema, "STEPS", [*schema.STEPS, add_notes])
        create(path)
    assert "Upgrade jupyter-pty" in refusal(path)


@pytest.mark.parametrize("content", [b"x", b"notes\n", b"not a database\n" * 1000], ids=len)
def test_a_file_that_is_no_database_is_set_aside(path, reopen, content):
    for _ in range(2):
        path.write_bytes(content)
        create(path)
    files = list(path.parent.glob("history-damaged-*"))
    assert [file.read_bytes() for file in files] == [content] * 2
    assert len(list(reopen().load_terminals())) == len(reopen().problems) == 2


@pytest.mark.parametrize("version", [0, 1])
def test_another_programs_database_is_refused_untouched(path, version):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(f"CREATE TABLE recipes (name); PRAGMA user_version = {version}")
    assert "not a jupyter-pty history" in refusal(path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(PtyError, match=r"absent.*No such file"):
        History(tmp_path / "absent" / "history.db")


def test_another_process_is_locked_out(history, path):
    code = "import pathlib, sys, jupyter_pty.history as h; h.History(pathlib.Path(sys.argv[1]))"
    other = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert "Stop the host that has it open" in other.stderr
