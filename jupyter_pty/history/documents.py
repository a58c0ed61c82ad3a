"""The documents table: a few small JSON values by name, such as the grid and its layouts."""

import json
import sqlite3
from typing import Any

SAVE = "INSERT OR REPLACE INTO documents VALUES (?, ?)"


def load(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT document FROM documents WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None
