"""Answers to the queries that are about the terminal itself, not about its state."""

import re

from jupyter_pty.term.style import Rgb, palette_rgb
from jupyter_pty.version import __version__

# The attributes are those of xterm.js, so programs use only what the viewers can show.
FIXED_ANSWERS = {
    "c": "\x1b[?1;2c",
    ">c": "\x1b[>0;276;0c",
    "5n": "\x1b[0n",
    ">q": f"\x1bP>|jupyter-pty({__version__})\x1b\\",
}
ATTRIBUTES_WITH_SIXEL = "\x1b[?62;4;9;22c"
SIXEL_COLOURS = 256

# Text, background and cursor in JupyterLab's default theme.
_DEFAULT_COLOURS = {10: (0, 0, 0), 11: (255, 255, 255), 12: (0, 0, 0)}
_COLOUR_QUERY = re.compile(r"\](4|1[012]);(.*\?.*?)(\x07|\x1b\\)")


def answer_string(string: str) -> str:
    """The answer to an OSC or DCS string, given without its first ESC; mostly there is none."""
    if string.startswith(("P$q", "P+q")):
        # Settings and terminfo capabilities: a refusal spares the program its timeout.
        return f"\x1bP0{string[1]}r\x1b\\"
    query = _COLOUR_QUERY.fullmatch(string)
    if not query:
        return ""
    number, fields, end = int(query[1]), query[2].split(";"), query[3]
    if number == 4:
        asked = [
            (f"4;{index}", palette_rgb(int(index)))
            for index, field in zip(fields[::2], fields[1::2], strict=False)
            if field == "?" and re.fullmatch("[0-9]{1,3}", index) and int(index) < 256
        ]
    else:
        asked = [
            (str(slot), _DEFAULT_COLOURS[slot])
            for slot, field in enumerate(fields, start=number)
            if field == "?" and slot in _DEFAULT_COLOURS
        ]
    return "".join(f"\x1b]{name};{_x11_colour(rgb)}{end}" for name, rgb in asked)


def _x11_colour(rgb: Rgb) -> str:
    return "rgb:" + "/".join(f"{level:02x}" * 2 for level in rgb)
