"""Colours and attributes of text, and the SGR sequences that select them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

Rgb = tuple[int, int, int]
Colour = int | Rgb | None
"""An index in the palette, a true colour, or the terminal's default."""

RESET = "\x1b[0m"
SGR = re.compile(r"\x1b\[([0-9:;]*+)m")


class Style(NamedTuple):
    foreground: Colour = None
    background: Colour = None
    bold: bool = False
    faint: bool = False
    italic: bool = False
    underline: int = 0  # 1 to 5: single, double, curly, dotted, dashed
    blink: bool = False
    inverse: bool = False
    invisible: bool = False
    strike: bool = False
    overline: bool = False


PLAIN = Style()

_FLAGS = {
    1: "bold",
    2: "faint",
    3: "italic",
    5: "blink",
    7: "inverse",
    8: "invisible",
    9: "strike",
    53: "overline",
}
_CHANGES: dict[int, dict[str, Any]] = {
    0: PLAIN._asdict(),
    **{code: {flag: True} for code, flag in _FLAGS.items()},
    **{code + 20: {_FLAGS[code]: False} for code in (3, 5, 7, 8, 9)},
    4: {"underline": 1},
    6: {"blink": True},
    21: {"underline": 2},
    22: {"bold": False, "faint": False},
    24: {"underline": 0},
    39: {"foreground": None},
    49: {"background": None},
    55: {"overline": False},
    **{30 + index: {"foreground": index} for index in range(8)},
    **{40 + index: {"background": index} for index in range(8)},
    **{90 + index: {"foreground": index + 8} for index in range(8)},
    **{100 + index: {"background": index + 8} for index in range(8)},
}
_BASIC_COLOURS = bytes.fromhex(
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5"
    "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
)


@lru_cache(maxsize=4096)
def apply_sgr(style: Style, parameters: str) -> Style:
    """`style` as it is after `CSI parameters m`."""
    changes: dict[str, Any] = {}
    groups = ([int(part or 0) for part in group.split(":")] for group in parameters.split(";"))
    for code, *details in groups:
        if code in (38, 48, 58):
            if len(details) > 4:
                del details[1]  # a colour space, which nothing uses
            colour = _read_colour(iter(details) if details else (group[0] for group in groups))
            if colour is not None and code != 58:
                changes["foreground" if code == 38 else "background"] = colour
        elif code == 4 and details:
            changes["underline"] = details[0] if details[0] <= 5 else 1
        elif not details:
            changes.update(_CHANGES.get(code, {}))
    return style._replace(**changes)


def _read_colour(numbers: Iterator[int]) -> Colour:
    kind = next(numbers, None)
    if kind == 5:
        return next((index % 256 for index in numbers), None)
    if kind == 2 and len(rgb := list(islice(numbers, 3))) == 3:
        return rgb[0] % 256, rgb[1] % 256, rgb[2] % 256
    return None


@lru_cache(maxsize=4096)
def to_sgr(style: Style) -> str:
    """The sequence that turns plain text into `style`; empty for plain text."""
    codes = [str(code) for code, flag in _FLAGS.items() if getattr(style, flag)]
    if style.underline:
        codes.append("4" if style.underline == 1 else f"4:{style.underline}")
    for base, colour in ((30, style.foreground), (40, style.background)):
        if isinstance(colour, tuple):
            codes.append("{};2;{};{};{}".format(base + 8, *colour))
        elif colour is not None and colour >= 16:
            codes.append(f"{base + 8};5;{colour}")
        elif colour is not None:
            codes.append(str(base + colour if colour < 8 else base + 52 + colour))
    return f"\x1b[{';'.join(codes)}m" if codes else ""


def styled_runs(ansi: str) -> Iterator[tuple[Style, str]]:
    """The stretches of text between SGR sequences, each with its style."""
    style = PLAIN
    for index, part in enumerate(SGR.split(ansi)):
        if index % 2:
            style = apply_sgr(style, part)
        elif part:
            yield style, part


def palette_rgb(index: int) -> Rgb:
    """A colour of xterm's palette: 16 basic ones, a cube of 216, and 24 greys."""
    if index < 16:
        red, green, blue = _BASIC_COLOURS[3 * index : 3 * index + 3]
    elif index < 232:
        steps = ((index - 16) // size % 6 for size in (36, 6, 1))
        red, green, blue = (55 + 40 * step if step else 0 for step in steps)
    else:
        red = green = blue = 8 + 10 * (index - 232)
    return red, green, blue
