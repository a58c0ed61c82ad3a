"""Coloured terminal text as HTML that reads well on a light page and on a dark one."""

import re
from collections import defaultdict, deque
from functools import lru_cache
from html import escape
from itertools import groupby
from operator import itemgetter

from jupyter_pty.term.framing import SEQUENCE, Framer
from jupyter_pty.term.screen import render_ansi
from jupyter_pty.term.style import SGR, Rgb, Style, palette_rgb, styled_runs

__all__ = ["ansi_to_html", "recoloured", "render_ansi"]

# Mid-tones for the 16 basic colours, each with a contrast of 3 or more on white and on near-black.
_BASIC_COLOURS = bytes.fromhex(
    "6e6e6e d9434a 1f9440 a87c00 3b78e7 b452c4 0f8f9e 8c8c8c"
    "7d7d7d ee5a5f 2aa44e b88a00 558ff0 cb66d6 17a0b0 949494"
)
# As a background, or on one, black and white have to be what they say.
_EXTREMES = (0, 7, 15)
_PAGE_TEXT = "var(--jp-content-font-color1,CanvasText)"
_PAGE_BACKGROUND = "var(--jp-layout-color0,Canvas)"
_UNDERLINES = {2: "double", 3: "wavy", 4: "dotted", 5: "dashed"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


def ansi_to_html(ansi: str) -> str:
    """Escaped text and spans with inline styles, to be put in a `<pre>`."""
    text = Framer().feed(ansi.encode(errors="replace"))
    text = SEQUENCE.sub(lambda match: match[0] if SGR.fullmatch(match[0]) else "", text)
    parts = []
    runs = ((_css(style), run) for style, run in styled_runs(text))
    for css, group in groupby(runs, key=itemgetter(0)):
        content = escape(_CONTROL.sub("", "".join(run for _, run in group)))
        parts.append(f'<span style="{css}">{content}</span>' if css else content)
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
def _css(style: Style) -> str:
    text, background = _colours(style)
    lines = {"underline": style.underline, "line-through": style.strike, "overline": style.overline}
    declarations = {
        "color": "transparent" if style.invisible else text,
        "background-color": background,
        "font-weight": "bold" if style.bold else "",
        "font-style": "italic" if style.italic else "",
        "opacity": "0.7" if style.faint else "",
        "text-decoration": " ".join(line for line, drawn in lines.items() if drawn),
        "text-decoration-style": _UNDERLINES.get(style.underline, ""),
    }
    return ";".join(f"{name}:{value}" for name, value in declarations.items() if value)


def _colours(style: Style) -> tuple[str, str]:
    front, back = style.foreground, style.background
    if style.inverse:
        front, back = back, front
    if back is None and style.inverse:
        return _PAGE_BACKGROUND if front is None else _hex(_rgb(front)), _PAGE_TEXT
    if back is None:
        return "" if front is None else _on_page(front), ""
    fill = _rgb(back)
    # The page's text colour is unknown, and two mid-tones hide each other.
    if front is None or (front in range(16) and abs(_luma(_rgb(front)) - _luma(fill)) < 60):
        return "#000000" if _luma(fill) > 110 else "#ffffff", _hex(fill)
    return _hex(_rgb(front)), _hex(fill)


def _on_page(colour: int | Rgb) -> str:
    if isinstance(colour, int) and colour < 16:
        return _hex(_mid_tone(colour))
    rgb = _rgb(colour)
    if 50 <= _luma(rgb) <= 190:
        return _hex(rgb)
    # Mixing in the page's text colour changes little where this colour shows, and rescues it
    # where it would not. A browser without color-mix keeps the first declaration.
    return f"{_hex(rgb)};color:color-mix(in srgb,{_hex(rgb)} 55%,currentColor)"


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
