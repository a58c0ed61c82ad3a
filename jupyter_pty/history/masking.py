"""Covering a text with as many other bytes, so that every offset stays right. No I/O."""

import re
from collections.abc import Iterable

import numpy as np

from jupyter_pty.errors import PtyError

MAX_CHARS = 16_384
# Shorter parts of a text, like a brace on a line of its own, give nothing away and are everywhere.
_SHORTEST_PART = 4

_ESCAPE = rb"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|[\]PX^_][^\x07\x1b]*+(?:\x07|\x1b\\)|[ -/]*+[0-~])"
_ESCAPES = re.compile(_ESCAPE)
_MOVES = re.compile(rb"[\b\r]|\x1b(?:\[[0-9;]*+[@-HPX`df]|[78M])")
_TITLES = re.compile(rb"(\x1b\][012];)([^\x07\x1b]*+)")
_CONTROLS = bytes([*range(0x0A), *range(0x0B, 0x20), 0x7F])


class Mask:
    """Each line of the text is covered wherever it occurs."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARS:
            message = f"The text has {len(text):,} characters, and the limit is {MAX_CHARS:,}."
            raise PtyError("limit", f"{message} Redact it in parts.")
        lines = [line.strip() for line in re.split(r"[\r\n]", text) if line.strip()]
        parts = {line for line in lines if len(lines) == 1 or len(line) >= _SHORTEST_PART}
        if not parts:
            raise PtyError("invalid", "There is nothing to redact. Give the text to erase.")
        self._parts = sorted(parts, key=len, reverse=True)
        try:
            self._needles = [part.encode() for part in self._parts]
        except UnicodeEncodeError:
            message = "The text is not valid Unicode. Redact the parts of it that are."
            raise PtyError("invalid", message) from None
        # One that the text holds could complete a new occurrence.
        self._cover = next((sign for sign in "*#_~" if sign not in text), "*")
        # Programs draw blanks by moving the cursor, so those of the text may not be in the output.
        self._unseen = _CONTROLS + b" " * any(b" " in needle for needle in self._needles)
        self._drawn = [seen for n in self._needles if (seen := n.translate(None, self._unseen))]
        signs = {sign.encode() for sign in "".join(self._parts) if not sign.isspace()}
        self._any_sign = re.compile(b"|".join(map(re.escape, signs)))
        self.found_in_records = 0

    def is_in(self, text: str) -> bool:
        return any(part in text for part in self._parts)

    def text(self, text: str) -> str:
        """For a command, a note or the like. One that was cut at a `…` may hold just a piece."""
        for part in self._parts:
            self.found_in_records += text.count(part)
            text = text.replace(part, self._cover * len(part))
            is_middle = text[:1] == text[-1:] == "…" and len(text) - 2 >= _SHORTEST_PART
            if is_middle and text[1:-1] in part:
                text = f"…{self._cover * (len(text) - 2)}…"
            elif text.endswith("…") or text.startswith("…"):
                text = self._cut_end(self._cut_end(text, part)[::-1], part[::-1])[::-1]
        return text

    def _cut_end(self, text: str, part: str) -> str:
        for size in range(min(len(part), len(text)), _SHORTEST_PART - 1, -1):
            if text.endswith(f"{part[:size]}…"):
                return f"{text[: -size - 1]}{self._cover * size}…"
        return text

    def lines(self, text: bytes) -> tuple[bytes, list[int]]:
        """Plain lines, covered, and the offset of each occurrence."""
        offsets: list[int] = []
        for needle in self._needles:
            if needle in text:
                offsets += (match.start() for match in re.finditer(re.escape(needle), text))
                text = text.replace(needle, self._cover.encode() * len(needle))
        return text, offsets

    def output(self, data: bytes, *, across_rows: bool = False) -> tuple[bytes, int]:
        """Raw output, covered even where escape sequences split the text, and how often."""
        count, unseen = 0, self._unseen + b"\n" * across_rows
        visible = _ESCAPES.sub(b"", _without_wraps(data)).translate(None, unseen)
        if any(needle in visible for needle in self._drawn):
            covered = bytearray(data)
            wanted = re.compile(b"|".join(map(re.escape, self._drawn)))
            count = self._cover_visible(covered, [range(len(data))], wanted, unseen)
            data = bytes(covered)
        # What is left lies inside a sequence, such as a title or a link.
        data, offsets = self.lines(data)
        data, titles = _TITLES.sub(self._title, data), data
        return data, count + len(offsets) or int(data != titles)

    def _title(self, title: re.Match[bytes]) -> bytes:
        """Shells put a command's start in the title, so there a start of the text is enough."""
        text = title[2]
        for needle in self._needles:
            if len(needle) > _SHORTEST_PART and needle[:_SHORTEST_PART] in text:
                for size in range(min(len(needle), len(text)), _SHORTEST_PART - 1, -1):
                    text = text.replace(needle[:size], self._cover.encode() * size)
        return title[1] + text

    def edited_line(self, data: bytearray, spans: list[range]) -> None:
        """Given the output that drew a line with the text in it, cover any scattered pieces.

        A line editor draws a text in fragments and draws them again, in no order that can be
        followed. So if the cursor moved about, every character that the text has is covered.
        """
        drawing = b"".join(data[span.start : span.stop] for span in spans)
        if b"\0" in _ESCAPES.sub(b"", _MOVES.sub(b"\0", drawing)).strip(b"\0 "):
            self._cover_visible(data, spans, self._any_sign, self._unseen)

    def _cover_visible(
        self, data: bytearray, spans: Iterable[range], wanted: re.Pattern[bytes], unseen: bytes
    ) -> int:
        places = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        whole = np.frombuffer(data, np.uint8)
        raw = _without_wraps(whole[places].tobytes())
        signs = np.frombuffer(raw, np.uint8)
        shown = ~np.isin(signs, list(unseen))
        for escape in _ESCAPES.finditer(raw):
            shown[escape.start() : escape.end()] = False
        places, count = places[shown], 0
        for match in wanted.finditer(signs[shown].tobytes()):
            whole[places[match.start() : match.end()]] = ord(self._cover)
            count += 1
        return count

    def drawing(self, text: str) -> str:
        """A screen with its colours."""
        data, count = self.output(text.encode(errors="replace"), across_rows=True)
        self.found_in_records += count
        return data.decode(errors="replace") if count else text


def _without_wraps(data: bytes) -> bytes:
    """A line editor gets past the right margin by printing a blank and going back over it."""
    return data.replace(b" \r", b"\r\r")
