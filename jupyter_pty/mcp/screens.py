"""A screen's rows for a model: the cursor marked, filler counted, and no more than fits."""

import shlex
from itertools import groupby
from typing import NamedTuple

from jupyter_pty.mcp.text import fitting, size
from jupyter_pty.models import Caret

_CURSOR = "<cursor>"
_FILLER = " ~│┃║|"
_LEAST_FILLER_ROWS = 4


class _Part(NamedTuple):
    first_row: int
    text: str


def screen_rows(
    text: str, caret: Caret | None, terminal: str, most: int
) -> tuple[str, tuple[str, ...]]:
    """One that is too large loses its middle, with a note: programs keep state at the edges."""
    rows = text.removesuffix("\n").split("\n")
    if caret is not None and caret.visible:
        rows += [""] * (caret.row + 1 - len(rows))
        rows[caret.row] = _marked(rows[caret.row], caret.col)
    parts = _without_filler(rows)
    texts = [part.text for part in parts]
    if size("".join(texts)) <= most:
        return "".join(texts).removesuffix("\n"), ()
    top = fitting(texts, most * 2 // 3)
    bottom = fitting(reversed(texts[len(top) :]), most - size("".join(top)))[::-1]
    last = parts[-len(bottom)].first_row - 1 if bottom else len(rows)
    gap = f"[… rows {parts[len(top)].first_row}-{last} left out …]\n"
    command = f"jupyter pty screen {shlex.quote(terminal)}"
    note = f"The screen is too large for a reply. In another terminal, `{command}` prints it all"
    return "".join([*top, gap, *bottom]), (note,)


def _marked(row: str, column: int) -> str:
    from wcwidth import wcwidth  # Its tables would slow the server's start.

    for at, character in enumerate(row):
        width = max(wcwidth(character), 0)
        if column < width:
            return row[:at] + _CURSOR + row[at:]
        column -= width
    return row + " " * column + _CURSOR


def _without_filler(rows: list[str]) -> list[_Part]:
    parts, number = [], 1
    for row, alike in groupby(rows):
        count = len(list(alike))
        if count >= _LEAST_FILLER_ROWS and not row.strip(_FILLER):
            kind = "rows of ~" if row.strip() == "~" else "empty rows"
            parts.append(_Part(number, f"[… {count} {kind} …]\n"))
        else:
            parts += [_Part(number + at, f"{row}\n") for at in range(count)]
        number += count
    return parts
