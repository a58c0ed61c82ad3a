"""Reads rows out of libghostty.

Its formatter is fast but careless with blanks: it leaves out rows that have only a background, and
gives a gap the style of the text before it. So the visible rows are read cell by cell, and the
formatter serves for those rows of the scrollback on which that cannot show.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from pyghostty import ffi, lib
from pyghostty.core import init_sized

from jupyter_pty.term.screen.ghostty_terminal import Area, NativeTerminal, new
from jupyter_pty.term.screen.grid import Cell, Row, Wrap, make_row
from jupyter_pty.term.style import Colour, Style, styled_runs, to_sgr

_SHOWS_ON_BLANKS = re.compile(r"\x1b\[(?:48|[479]|53)\b")


class _Packed(NamedTuple):
    """What the 64 bits of a cell say. A style id has meaning only within a page of rows."""

    text: str
    has_marks: bool
    style_id: int
    background: Colour
    width: int


def read_row(terminal: NativeTerminal, area: Area, row: int) -> Row:
    wrap = _wrap(terminal.ref(area, row, terminal.get("COLS") - 1), *_scratch())
    cells = read_cells(terminal, area, row)
    return make_row(cells[:-1] if wrap is Wrap.EARLY else cells, wrap)


def read_cells(terminal: NativeTerminal, area: Area, row: int) -> list[Cell]:
    ref, bits = terminal.ref(area, row), new("GhosttyCell")
    styles = {0: ""}
    cells: list[Cell] = []
    for ref.x in range(terminal.get("COLS")):
        lib.ghostty_grid_ref_cell(ref, bits)
        text, has_marks, style_id, background, _ = _unpack(bits[0])
        if style_id not in styles:
            style = init_sized("GhosttyStyle")
            lib.ghostty_grid_ref_style(ref, style)
            styles[style_id] = _sgr(style)
        sgr = styles[style_id] if background is None else to_sgr(Style(background=background))
        cells.append((_grapheme(ref) if has_marks else text, sgr))
    if _unpack(bits[0]).width == lib.GHOSTTY_CELL_WIDE_WIDE:
        cells[-1] = " ", ""  # a resize has cut this character in two
    return cells


def read_scrollback(terminal: NativeTerminal, limit: int) -> list[Row]:
    end = terminal.get("SCROLLBACK_ROWS", "size_t")
    start = max(end - limit, 0)
    if start == end:
        return []
    last_col = terminal.get("COLS") - 1
    dumped = iter(terminal.dump(start, end - 1).split("\r\n"))
    rows, scratch = [], _scratch()
    for row, last in enumerate(terminal.refs("SCREEN", range(start, end), last_col), start):
        ansi, wrap = next(dumped, ""), _wrap(last, *scratch)
        ends_in_gap = wrap is Wrap.EARLY or (wrap is Wrap.FULL and not _bits(last))
        if wrap is Wrap.NONE and "\x1b" not in ansi:
            rows.append(Row(ansi.rstrip(" ")))
        elif ends_in_gap or _SHOWS_ON_BLANKS.search(ansi):
            rows.append(read_row(terminal, "SCREEN", row))
        else:
            rows.append(
                make_row(((text, to_sgr(style)) for style, text in styled_runs(ansi)), wrap)
            )
    return rows


def cursor_pen(terminal: NativeTerminal) -> str:
    style = init_sized("GhosttyStyle")
    terminal.read("CURSOR_STYLE", style)
    return _sgr(style)


def _scratch() -> tuple[Any, Any]:
    return new("GhosttyRow"), new("bool")


def _wrap(last_cell: Any, row: Any, wraps: Any) -> Wrap:
    lib.ghostty_grid_ref_row(last_cell, row)
    lib.ghostty_row_get(row[0], lib.GHOSTTY_ROW_DATA_WRAP, wraps)
    if not wraps[0]:
        return Wrap.NONE
    early = _unpack(_bits(last_cell)).width == lib.GHOSTTY_CELL_WIDE_SPACER_HEAD
    return Wrap.EARLY if early else Wrap.FULL


def _bits(ref: Any) -> int:
    bits = new("GhosttyCell")
    lib.ghostty_grid_ref_cell(ref, bits)
    return int(bits[0])


@lru_cache(maxsize=8192)
def _unpack(bits: int) -> _Packed:
    def field(name: str, ctype: str) -> Any:
        value = new(ctype)
        lib.ghostty_cell_get(bits, getattr(lib, f"GHOSTTY_CELL_DATA_{name}"), value)
        return value[0]

    content, width = field("CONTENT_TAG", "int"), field("WIDE", "int")
    background: Colour = None
    if content == lib.GHOSTTY_CELL_CONTENT_BG_COLOR_PALETTE:
        background = field("COLOR_PALETTE", "uint8_t")
    elif content == lib.GHOSTTY_CELL_CONTENT_BG_COLOR_RGB:
        rgb = field("COLOR_RGB", "GhosttyColorRgb")
        background = rgb.r, rgb.g, rgb.b
    second_half = width == lib.GHOSTTY_CELL_WIDE_SPACER_TAIL
    return _Packed(
        text="" if second_half else chr(field("CODEPOINT", "uint32_t") or ord(" ")),
        has_marks=content == lib.GHOSTTY_CELL_CONTENT_CODEPOINT_GRAPHEME,
        style_id=field("STYLE_ID", "uint16_t"),
        background=background,
        width=width,
    )


def _grapheme(ref: Any) -> str:
    length = new("size_t")
    lib.ghostty_grid_ref_graphemes(ref, ffi.NULL, 0, length)
    codepoints = ffi.new("uint32_t[]", length[0])
    lib.ghostty_grid_ref_graphemes(ref, codepoints, length[0], length)
    return "".join(map(chr, codepoints))


def _sgr(style: Any) -> str:
    return to_sgr(
        Style(
            foreground=_colour(style.fg_color),
            background=_colour(style.bg_color),
            bold=style.bold,
            faint=style.faint,
            italic=style.italic,
            underline=style.underline,
            blink=style.blink,
            inverse=style.inverse,
            invisible=style.invisible,
            strike=style.strikethrough,
            overline=style.overline,
        )
    )


def _colour(colour: Any) -> Colour:
    if colour.tag == lib.GHOSTTY_STYLE_COLOR_PALETTE:
        return int(colour.value.palette)
    if colour.tag == lib.GHOSTTY_STYLE_COLOR_RGB:
        return colour.value.rgb.r, colour.value.rgb.g, colour.value.rgb.b
    return None
