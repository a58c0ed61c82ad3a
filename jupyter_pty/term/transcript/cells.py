"""Text as a string with one character for each cell of the screen."""

import re

from wcwidth import wcwidth

# Neither control is left in text once it is spelt as cells.
FILLER = "\x00"  # stands in the further cells of a wide character or a tab
_NO_WIDTH = "\x01"

# Latin, punctuation, arrows, boxes, blocks and braille: what messages, bars and spinners use.
NARROW = "[ -~\xae-\u02ff\u2010-\u2027\u2190-\u21ff\u2500-\u25fc\u2800-\u28ff]"
_NOT_CELLS = re.compile(f"(\t|{_NO_WIDTH}.)")
_MOST_REMEMBERED = 50_000


class _Spelling(dict[int, str]):
    """A table for `str.translate` that looks a character's width up when it first meets it."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        spelt = {0: _NO_WIDTH + char, 2: char + FILLER}.get(wcwidth(char), char)
        if len(self) < _MOST_REMEMBERED:
            self[code] = spelt
        return spelt


# A screen gives NUL no cell and no sign, but it parts the names that `find -print0` prints.
_SPELLING = _Spelling({0: f"{_NO_WIDTH}␀"})
is_narrow = re.compile(f"{NARROW}*+").fullmatch


def split_cells(text: str) -> list[str]:
    """Runs of cells at even indexes. Between them, strings that end in a tab or combining mark."""
    return _NOT_CELLS.split(text.translate(_SPELLING))
