"""Output less what only lays it out, and the way back from there to its own offsets."""

import re
from bisect import bisect_right
from functools import cached_property
from urllib.parse import unquote_to_bytes

from jupyter_pty.secrets.shapes import Span

# The last may be unfinished. At the right margin, zsh prints a character and then prints it again.
UNSEEN = re.compile(
    rb"\r(?:\x1b\[K[ -~]\r(?![\r\n]))?|[\0-\x08\x0b\x0c\x0e-\x1a]"
    rb"|\x1b(?:\[[0-?]*+[ -/]*+[@-~]?|[\]PX^_][^\x07\x1b]*+(?:\x07|\x1b\\)|[ -/]*+[0-~]?)"
)
# With the borders of a box, as round rich's tracebacks, and the next line's indentation.
_BREAK = re.compile("(?: ?│){0,3}\n(?:[ \t]|│)*+".encode())
_PERCENT = re.compile(rb"%[0-9A-Fa-f]{2}")
_HEX_DIGITS = re.compile(rb"(?<=%)[0-9A-Fa-f]{2}")
_BORDER = "│".encode()
_INDENTED = re.compile(rb"\n[ \t]++")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def as_text(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


class View:
    def __init__(self, text: bytes, of: "tuple[View, bytes, re.Pattern[bytes]] | None" = None):
        """`of` is the view that this one comes from, its text, and what was left out of that."""
        self.text, self._of = text, of

    def visible(self) -> "View":
        if b"\r" not in self.text and b"\x1b" not in self.text:
            return self
        # A line editor gets past the right margin by printing a blank and going back over it.
        text = self.text.replace(b" \r", b"\r\r")
        # Here and below, the commonest case is taken out first, many times faster.
        return View(UNSEEN.sub(b"", text.replace(b"\r\n", b"\n")), (self, text, UNSEEN))

    def unwrapped(self) -> "View":
        if b"\n" not in self.text:
            return self
        if _BORDER in self.text:
            return self._without(_BREAK)
        return View(_INDENTED.sub(b"", self.text).replace(b"\n", b""), (self, self.text, _BREAK))

    def unquoted(self) -> "View":
        """fish reports each command line to the terminal percent-encoded."""
        if not _PERCENT.search(self.text):
            return self
        return View(unquote_to_bytes(self.text), (self, self.text, _HEX_DIGITS))

    def with_full_rows_joined(self) -> "View":
        """For a screen, whose longest rows are those that may go on in the next."""
        width = max(map(len, self.text.decode(errors="replace").split("\n")))
        return self._without(re.compile(rb"\n(?<=[^\n]{%d}\n)" % width))

    def step_back(self, span: Span) -> Span:
        """The same stretch in the view that this one comes from."""
        places, dropped = self._gaps
        start = span.start + dropped[bisect_right(places, span.start)]
        return Span(start, span.stop + dropped[bisect_right(places, span.stop - 1)], span.label)

    def in_source(self, span: Span) -> Span:
        return self._of[0].in_source(self.step_back(span)) if self._of else span

    def _without(self, gaps: re.Pattern[bytes]) -> "View":
        return View(gaps.sub(b"", self.text), (self, self.text, gaps))

    @cached_property
    def _gaps(self) -> tuple[list[int], list[int]]:
        """Where in this text something was left out, and how much in all up to there."""
        places, dropped = [], [0]
        for gap in self._of[2].finditer(self._of[1]) if self._of else ():
            places.append(gap.start() - dropped[-1])
            dropped.append(dropped[-1] + len(gap[0]))
        return places, dropped
