"""The calls into libghostty. pyghostty's own class has no compression or coloured dump."""

import weakref
from collections.abc import Iterator
from typing import Any, Literal

from pyghostty import ffi, lib
from pyghostty.core import check, init_sized, read_buf, union_fn

Area = Literal["ACTIVE", "SCREEN"]
"""Where rows are counted from: the top of the visible screen, or of the scrollback."""

_grid_ref = union_fn(
    "ghostty_terminal_grid_ref", "GhosttyResult(*)(GhosttyTerminal, GhosttyPointS, GhosttyGridRef*)"
)
_TYPES = (
    *("bool", "int", "size_t", "uint8_t", "uint16_t", "uint32_t"),
    *("GhosttyCell", "GhosttyColorRgb", "GhosttyFormatter", "GhosttyGridRef", "GhosttyPointS"),
    *("GhosttyRow", "GhosttyTerminal", "GhosttyTerminalCompressionResult"),
    "GhosttyTerminalModeConfig",
)
# cffi takes 5 ms to parse any one declaration, so all are named in one, as a function's arguments.
_POINTERS = dict(zip(_TYPES, ffi.typeof(f"void(*)({'*, '.join(_TYPES)}*)").args, strict=True))
_REF_SIZE = ffi.sizeof(_POINTERS["GhosttyGridRef"].item)
_BYTES_PER_CELL = 11
_CELLS_PER_PAGE = 50_000
# Rows are dropped in pages of about half of this, and the newest page may be nearly empty.
_SPARE_BYTES = 1_000_000


def new(ctype: str, value: object = None) -> Any:
    """A pointer to a new value of one of `_TYPES`."""
    return ffi.new(_POINTERS[ctype], value)


class NativeTerminal:
    def __init__(self, cols: int, rows: int) -> None:
        handle = new("GhosttyTerminal")
        check(lib.ghostty_terminal_new(ffi.NULL, handle, cols, rows), "new")
        self._open_handle = handle[0]
        self._free = weakref.finalize(self, lib.ghostty_terminal_free, handle[0])
        self._set("SCROLLBACK_MAX_LINES", ffi.NULL)

    @property
    def _handle(self) -> Any:
        if not self._free.alive:
            raise ValueError("The screen is closed.")
        return self._open_handle

    def mode(self, number: int) -> bool:
        mode = new("GhosttyTerminalModeConfig", {"mode": number})
        self.read("MODE", mode)
        return bool(mode.value)

    def write(self, data: bytes) -> None:
        lib.ghostty_terminal_vt_write(self._handle, data, len(data))

    def resize(self, cols: int, rows: int) -> None:
        check(lib.ghostty_terminal_resize(self._handle, cols, rows, 8, 16), "resize")

    def keep(self, cols: int, rows: int) -> None:
        """Make room for this many rows in all. A limit in lines would slow a flood fivefold."""
        size = (cols + 2) * rows * _BYTES_PER_CELL + _SPARE_BYTES
        self._set("SCROLLBACK_MAX_BYTES", new("size_t", size))

    def compress(self, rows: int) -> None:
        """Drop the pages of scrollback that these many rows do not need, and pack the rest."""
        limit = rows + _CELLS_PER_PAGE // self.get("COLS")
        self._set("SCROLLBACK_MAX_LINES", new("size_t", limit))
        self._set("SCROLLBACK_MAX_LINES", ffi.NULL)
        result = new("GhosttyTerminalCompressionResult")
        pending = lib.GHOSTTY_TERMINAL_COMPRESSION_RESULT_PENDING
        mode = lib.GHOSTTY_TERMINAL_COMPRESSION_MODE_INCREMENTAL
        while not lib.ghostty_terminal_compress(self._handle, mode, result):
            if result[0] != pending:
                break

    def get(self, name: str, ctype: str = "uint16_t") -> int:
        value = new(ctype)
        self.read(name, value)
        return int(value[0])

    def read(self, name: str, into: Any) -> None:
        key = getattr(lib, f"GHOSTTY_TERMINAL_DATA_{name}")
        check(lib.ghostty_terminal_get(self._handle, key, into), name)

    def ref(self, area: Area, row: int, col: int = 0) -> Any:
        """A reference to a cell, valid until the terminal changes."""
        tag = getattr(lib, f"GHOSTTY_POINT_TAG_{area}")
        point = new("GhosttyPointS", (tag, (col, row)))
        ref = new("GhosttyGridRef", (_REF_SIZE,))
        check(_grid_ref(self._handle, point[0], ref), "grid_ref")
        return ref

    def refs(self, area: Area, rows: range, col: int) -> Iterator[Any]:
        """As `ref` for each row, but one object is moved along, which is much faster."""
        handle, tag = self._handle, getattr(lib, f"GHOSTTY_POINT_TAG_{area}")
        point, ref = new("GhosttyPointS"), new("GhosttyGridRef", (_REF_SIZE,))
        for row in rows:
            point[0] = tag, (col, row)
            check(_grid_ref(handle, point[0], ref), "grid_ref")
            yield ref

    def dump(self, first: int, last: int) -> str:
        """Rows, counted from the top of the scrollback, with SGR and CR LF."""
        end = self.ref("SCREEN", last, self.get("COLS") - 1)
        return self._format(
            init_sized("GhosttyFormatterTerminalOptions"), self.ref("SCREEN", first), end
        )

    def describe(self, state: Literal["tabstops", "scrolling_region", "charsets"]) -> str:
        """Output that holds the sequences for some state, which no call reads directly."""
        options = init_sized("GhosttyFormatterTerminalOptions")
        setattr(options.extra.screen if state == "charsets" else options.extra, state, True)
        corner = self.ref("ACTIVE", 0)
        return self._format(options, corner, corner)

    def close(self) -> None:
        self._free()

    def _set(self, name: str, value: Any) -> None:
        option = getattr(lib, f"GHOSTTY_TERMINAL_OPT_{name}")
        check(lib.ghostty_terminal_set(self._handle, option, value), name)

    def _format(self, options: Any, start: Any, end: Any) -> str:
        selection = init_sized("GhosttySelection")
        selection.start, selection.end = start[0], end[0]
        options.emit, options.selection = lib.GHOSTTY_FORMATTER_FORMAT_VT, selection
        formatter = new("GhosttyFormatter")
        check(
            lib.ghostty_formatter_terminal_new(ffi.NULL, formatter, self._handle, options[0]),
            "formatter",
        )
        try:
            return str(read_buf(lambda *out: lib.ghostty_formatter_format_buf(formatter[0], *out)))
        finally:
            lib.ghostty_formatter_free(formatter[0])
