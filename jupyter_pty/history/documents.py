"""The documents table: a few small JSON values by name, such as the grid and its layouts."""

import json
import sqlite3
from typing import Any

SAVE = "INSERT OR REPLACE INTO documents VALUES (?, ?)"
REMOVE = "DELETE FROM documents WHERE name = ?"


def load_all(db: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(document) for name, document in db.execute("SELECT * FROM documents")}
