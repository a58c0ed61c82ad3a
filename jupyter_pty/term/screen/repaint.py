"""Turns a picture of a screen into output that draws it on a terminal that was just reset."""

from itertools import pairwise

from wcwidth import wcwidth

from jupyter_pty.term.screen.grid import Cursor, Picture, Row, Wrap
from jupyter_pty.term.style import RESET, SGR

_PLAIN_PEN = RESET + "\x1b(B\x1b)B\x0f"


def repaint(picture: Picture, cols: int, rows: int) -> str:
    parts = []
    if picture.tab_stops != list(range(8, cols, 8)):
        parts += ["\x1b[3g", *(f"\x1b[{col + 1}G\x1bH" for col in picture.tab_stops), "\r"]
    page = picture.primary
    parts.append(_draw(page.rows))
    if picture.alternate:
        # Entering the alternate screen saves the cursor that leaving it will bring back.
        parts += [_save(page.saved, "\x1b[?1049h"), "\x1b[H"]
        page = picture.alternate
        parts.append(_draw(page.rows))
    if page.saved != Cursor():
        parts.append(_save(page.saved, "\x1b7"))
    top, bottom = picture.region
    if (top, bottom) != (0, rows - 1):
        parts.append(f"\x1b[{top + 1};{bottom + 1}r")
    parts.append(restore_cursor(page.cursor, top))
    return "".join(parts)


def restore_cursor(cursor: Cursor, region_top: int) -> str:
    if cursor.origin:
        cursor = cursor._replace(row=max(cursor.row - region_top, 0))
    return f"\x1b[?6{'h' if cursor.origin else 'l'}{_PLAIN_PEN}{_place(cursor)}"


def _draw(rows: list[Row]) -> str:
    return rows[0].ansi + "".join(_step(row, after) + after.ansi for row, after in pairwise(rows))


def _step(row: Row, after: Row) -> str:
    """What leads from one row to the next. A line left to wrap can be reflowed and copied whole."""
    if row.wrap is Wrap.FULL:
        # A blank forces the wrap where no text would, or where the text's background would
        # fill the row that scrolls in.
        return " \r" if after.ansi[:1] in ("", "\x1b") else ""
    if row.wrap is Wrap.EARLY and wcwidth(SGR.sub("", after.ansi)[:1] or " ") == 2:
        return "\u3000\r" if after.ansi.startswith("\x1b") else ""
    return "\r\n"


def _save(cursor: Cursor, saving_sequence: str) -> str:
    saving = _place(cursor) + saving_sequence + _PLAIN_PEN
    return f"\x1b[?6h{saving}\x1b[?6l" if cursor.origin else saving


def _place(cursor: Cursor) -> str:
    # No sequence moves the cursor past the last column; only writing up to there does.
    col = 0 if cursor.filled_row else cursor.col
    return f"\x1b[{cursor.row + 1};{col + 1}H{cursor.filled_row}{cursor.pen}{cursor.charsets}"
