"""Cuts terminal output into text and whole, well-formed escape sequences.

Terminals disagree about broken input. After this step there is none, so both screen engines and
every viewer read a stream alike, and a sequence can be found or removed with a plain regex:

- Text is valid Unicode without C1 controls or DEL.
- Every ESC starts a complete sequence. Those that are cancelled, malformed or too long are gone.
- A control character inside a CSI sequence comes before it, which is when it takes effect.
"""

import codecs
import io
import re

MAX_STRING = 8192
MAX_IMAGE = 2**24

CSI = r"\[[<=>?]?[0-9:;]{0,256}+[ -/]{0,2}+[@-~]"
_SIXEL, _FILE = r"P[0-9;]{0,12}+q", r"\]1337;File(?:Part)?="
IMAGE_START = re.compile(f"{_SIXEL}|{_FILE}")
# An image may be long, and its encoder may break it into lines.
_IMAGE_DATA = rf"[ -~\r\n]{{0,{MAX_IMAGE}}}+"
STRING = (
    rf"{_SIXEL}{_IMAGE_DATA}\x1b\\|{_FILE}{_IMAGE_DATA}(?:\x07|\x1b\\)"
    rf"|\][^\x00-\x1f]{{0,{MAX_STRING}}}+(?:\x07|\x1b\\)"
    rf"|[PX^_][^\x00-\x1f]{{0,{MAX_STRING}}}+\x1b\\"
)
_SHORT = r"[ -/]{1,2}[0-~]|[0-OQ-WYZ\\`-~]"
SEQUENCE = re.compile(rf"\x1b(?:{CSI}|{STRING}|{_SHORT})")

# CAN, SUB and ESC cancel whatever sequence is open.
_OPEN_CSI = r"\[[\x00-\x17\x19\x1c-?]*+"
_OPEN_OSC = r"\][^\x07\x18\x1a\x1b]*+"
_OPEN_STRING = r"[PX^_][^\x18\x1a\x1b]*+"
_UNFINISHED = re.compile(rf"\x1b(?:{_OPEN_CSI}|(?:{_OPEN_OSC}|{_OPEN_STRING})\x1b?|[ -/]*+)")
_IRREGULAR = re.compile(
    rf"\x1b(?!{CSI}|{STRING}|{_SHORT})"
    rf"(?:{_OPEN_CSI}[@-~]?|{_OPEN_OSC}(?:\x07|\x1b\\)?|{_OPEN_STRING}(?:\x1b\\)?|[ -/]*+[0-~]?)"
)
_CONTROL = re.compile(r"[\x00-\x1a\x1c-\x1f]")
_IGNORED = re.compile(r"[\x7f-\x9f]")


class Framer:
    def __init__(self) -> None:
        self._sequence = ""
        self._image: io.StringIO | None = None
        """If that sequence begins an image, what has followed. It is read once, at its end."""
        self._character = b""

    @property
    def unfinished(self) -> bytes:
        """The sequence or character that the stream stopped in."""
        return self._held().encode() + self._character

    @property
    def is_between(self) -> bool:
        """Whether there is none."""
        return not (self._sequence or self._character)

    def feed(self, data: bytes) -> str:
        text = self._decode(data)
        if self._image and "\x1b" not in text and _UNFINISHED.fullmatch(self._sequence[:2] + text):
            if self._image.tell() <= MAX_IMAGE:
                self._image.write(text)
            return ""
        text = self._held() + text
        if "\x1b" not in text:
            return text
        start = _unfinished_start(text)
        controls, rest = _separate_controls(text[start:])
        is_image = IMAGE_START.match(rest, 1)
        if len(rest) > (most := 2 * (MAX_IMAGE if is_image else MAX_STRING)):
            # What remains is still too long, so it is dropped when it ends.
            rest = rest[:most] + ("\x1b" if rest.endswith("\x1b") else "")
        self._sequence = rest
        self._image = io.StringIO(newline="") if is_image and rest[-1] != "\x1b" else None
        return _IRREGULAR.sub(_mend, text[:start]) + controls

    def _held(self) -> str:
        return self._sequence + self._image.getvalue() if self._image else self._sequence

    def _decode(self, data: bytes) -> str:
        data = self._character + data
        text, used = codecs.utf_8_decode(data, "replace", False)
        self._character = data[used:]
        return _IGNORED.sub("", text) if b"\xc2" in data or b"\x7f" in data else text


def _unfinished_start(text: str) -> int:
    last = text.rfind("\x1b")
    # A final ESC may be the first half of the terminator of a string.
    for start in (text.rfind("\x1b", 0, last), last) if last == len(text) - 1 else (last,):
        if start >= 0 and _UNFINISHED.fullmatch(text, start):
            return start
    return len(text)


def _separate_controls(sequence: str) -> tuple[str, str]:
    if not sequence.startswith("\x1b["):
        return "", sequence
    return "".join(_CONTROL.findall(sequence)), _CONTROL.sub("", sequence)


def _mend(match: re.Match[str]) -> str:
    controls, sequence = _separate_controls(match[0])
    return controls + sequence if SEQUENCE.fullmatch(sequence) else controls
