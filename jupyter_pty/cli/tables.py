"""Records as rich tables: many as rows, or one as a list of its fields."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from rich.table import Table
from rich.text import Text

from jupyter_pty.cli import wording
from jupyter_pty.cli.records import as_text, fields_of
from jupyter_pty.cli.rows import row_of

_UNITS = {
    **dict.fromkeys(
        ["created", "started", "saved", "last_activity", "last_match", "last_used", "time"],
        wording.ago,
    ),
    **dict.fromkeys(["duration", "uptime"], wording.duration),
    **dict.fromkeys(["bytes", "history_bytes"], wording.size),
}
_FREE_TEXT = frozenset(
    {
        "command",
        "folder",
        "note",
        "text",
        "cwd",
        "pattern",
        "reach",
        "variables",
        "terminals",
        "source",
        "value",
    }
)
"""The columns that give way on a narrow screen. Names stay whole, so that they can be copied."""


def listing(records: Sequence[Any]) -> Table:
    rows = [{name: _cell(name, value) for name, value in row_of(each).items()} for each in records]
    names = [name for name in rows[0] if any(row.get(name) for row in rows)]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for name in names:
        heading = Text(name.replace("_", " ").upper())
        table.add_column(heading, no_wrap=name not in _FREE_TEXT, overflow="fold")
    for row in rows:
        table.add_row(*(row.get(name) for name in names))
    return table


def details(record: Any, *, without: Collection[str] = ()) -> Table:
    return pairs(each for each in fields_of(record) if each[0].partition(".")[0] not in without)


def pairs(named: Iterable[tuple[str, Any]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in named:
        if cell := _cell(name, value):
            table.add_row(_cell("", name), cell)
    return table


def _cell(name: str, value: Any) -> Text:
    if isinstance(value, Text):
        return value
    if name in _UNITS and isinstance(value, int | float):
        return Text(_UNITS[name](value))
    return Text(wording.one_line(as_text(value)))
