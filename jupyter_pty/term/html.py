"""Coloured terminal text as HTML that reads well on a light page and on a dark one.

A notebook's HTML passes sanitizers. JupyterLab's keeps only plain CSS values, and nbconvert's only
classes. So each style is given twice: inline, and by the classes of Jupyter's own stylesheet.
"""

import math
import re
from collections import defaultdict, deque
from colorsys import rgb_to_hsv
from functools import lru_cache
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from jupyter_pty.term.framing import SEQUENCE, Framer
from jupyter_pty.term.screen import render_ansi
from jupyter_pty.term.style import SGR, Colour, Rgb, Style, palette_rgb, styled_runs

__all__ = ["ansi_to_html", "recoloured", "render_ansi"]


class _Paint(NamedTuple):
    """A colour as CSS, and as the nearest of Jupyter's classes."""

    css: str = ""
    name: str = ""


# Mid-tones for the 16 basic colours, each with a contrast of 3 or more on white and on near-black.
_BASIC_COLOURS = bytes.fromhex(
    "6e6e6e d9434a 1f9440 a87c00 3b78e7 b452c4 0f8f9e 8c8c8c"
    "7d7d7d ee5a5f 2aa44e b88a00 558ff0 cb66d6 17a0b0 949494"
)
# As a background, or on one, black and white have to be what they say.
_EXTREMES = (0, 7, 15)
# The luminances between which a colour has that contrast.
_DARKEST, _LIGHTEST = 0.12, 0.3
# Of Jupyter's two classes for each hue, the one that has it.
_HUES = ("red", "yellow-intense", "green", "cyan-intense", "blue", "magenta")
_PAGE_TEXT = _Paint("var(--jp-content-font-color1,CanvasText)", "default-inverse")
_PAGE_BACKGROUND = _Paint("var(--jp-layout-color0,Canvas)", "default-inverse")
_UNDERLINES = {2: "double", 3: "wavy", 4: "dotted", 5: "dashed"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def ansi_to_html(ansi: str) -> str:
    """Escaped text and styled spans, to be put in a `<pre>`."""
    text = Framer().feed(ansi.encode(errors="replace"))
    text = SEQUENCE.sub(lambda match: match[0] if SGR.fullmatch(match[0]) else "", text)
    parts = []
    runs = ((_attributes(style), run) for style, run in styled_runs(text))
    for attributes, group in groupby(runs, key=itemgetter(0)):
        content = escape(_CONTROL.sub("", "".join(run for _, run in group)))
        parts.append(f"<span{attributes}>{content}</span>" if attributes else content)
    return "".join(parts)


def recoloured(lines: list[str], drawn: list[str]) -> list[str]:
    """The transcript's lines, each in the colours of the drawn line that reads the same.

    The text is never taken from the emulator alone, which loses what `clear` erased.
    """
    by_text: defaultdict[str, deque[str]] = defaultdict(deque)
    for line in drawn:
        by_text[SGR.sub("", line).rstrip()].append(line)
    result = []
    for line in lines:
        same = by_text.get(line.expandtabs().rstrip())
        twin = same.popleft() if same else ""
        result.append(f"{twin}\x1b[0m" if "\x1b" in twin else line)
    return result


@lru_cache(maxsize=1024)
def _attributes(style: Style) -> str:
    text, fill = _colours(style)
    lines = {"underline": style.underline, "line-through": style.strike, "overline": style.overline}
    declarations = {
        "color": "transparent" if style.invisible else text.css,
        "background-color": fill.css,
        "font-weight": "bold" if style.bold else "",
        "font-style": "italic" if style.italic else "",
        "opacity": "0.7" if style.faint else "",
        "text-decoration": " ".join(line for line, drawn in lines.items() if drawn),
        "text-decoration-style": _UNDERLINES.get(style.underline, ""),
    }
    classes = {
        f"{text.name}-fg": text.name,
        f"{fill.name}-bg": fill.name,
        "bold": style.bold,
        "underline": style.underline,
    }
    names = " ".join(f"ansi-{name}" for name, applies in classes.items() if applies)
    css = ";".join(f"{name}:{value}" for name, value in declarations.items() if value)
    return (names and f' class="{names}"') + (css and f' style="{css}"')


def _colours(style: Style) -> tuple[_Paint, _Paint]:
    front, back = style.foreground, style.background
    if style.inverse:
        front, back = back, front
    if back is None and style.inverse:
        text = _on_page(front)
        return text if text.name else _PAGE_BACKGROUND, _PAGE_TEXT
    if back is None:
        return _on_page(front), _Paint()
    fill = _rgb(back)
    # The page's text colour is unknown, and two mid-tones hide each other.
    if front is None or (front in range(16) and abs(_luma(_rgb(front)) - _luma(fill)) < 60):
        front = (0, 0, 0) if _luma(fill) > 110 else (255, 255, 255)
    # Black shows on each of Jupyter's fills but the black one.
    name = _hue(fill) or ("white" if _luma(fill) > 110 else "black")
    text_name = (_hue(_rgb(front)) or "white") if name == "black" else "black-intense"
    return _Paint(_hex(_rgb(front)), text_name), _Paint(_hex(fill), name)


def _on_page(colour: Colour) -> _Paint:
    """Made darker or lighter until it shows on white and on near-black."""
    if colour is None:
        return _Paint()
    rgb = _mid_tone(colour) if isinstance(colour, int) and colour < 16 else _rgb(colour)
    hue = _hue(rgb)
    if not hue and not 50 <= _luma(rgb) <= 200:
        return _Paint()  # Black and white both mean plain text, on the page that they expect.
    while not _DARKEST <= (light := _luminance(rgb)) <= _LIGHTEST:
        red, green, blue = (
            min(255, level + 4) if light < _DARKEST else level * 31 // 32 for level in rgb
        )
        rgb = red, green, blue
    return _Paint(_hex(rgb), hue)


def _hue(rgb: Rgb) -> str:
    """Empty for a grey."""
    if max(rgb) - min(rgb) < 40:
        return ""
    return _HUES[round(6 * rgb_to_hsv(*rgb)[0]) % 6]


def _luminance(rgb: Rgb) -> float:
    """As WCAG has it, but for the darkest levels."""
    red, green, blue = (math.pow((level / 255 + 0.055) / 1.055, 2.4) for level in rgb)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _rgb(colour: int | Rgb) -> Rgb:
    if isinstance(colour, tuple):
        return colour
    return palette_rgb(colour) if colour >= 16 or colour in _EXTREMES else _mid_tone(colour)


def _mid_tone(index: int) -> Rgb:
    red, green, blue = _BASIC_COLOURS[3 * index : 3 * index + 3]
    return red, green, blue


def _luma(rgb: Rgb) -> float:
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]


def _hex(rgb: Rgb) -> str:
    return "#" + bytes(rgb).hex()
