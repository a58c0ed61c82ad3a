"""The bytes that an xterm sends for named keys and for typed or pasted text."""

import re
from collections.abc import Sequence

from jupyter_pty.errors import PtyError

# These are the bits of xterm's modifier parameter.
_SHIFT, _ALT, _CONTROL = 1, 2, 4
_MODIFIERS = {
    **dict.fromkeys(["s", "shift"], _SHIFT),
    **dict.fromkeys(["m", "a", "alt", "meta", "option"], _ALT),
    **dict.fromkeys(["c", "ctrl", "control"], _CONTROL),
}
_MODIFIER = re.compile(rf"(?:({'|'.join(_MODIFIERS)})[-+]|\^)(?=.)", re.IGNORECASE | re.ASCII)

_CHARACTERS = {"enter": "\r", "escape": "\x1b", "tab": "\t", "backspace": "\x7f", "space": " "}
_CURSOR_KEYS = {"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"}
_FIRST_FUNCTION_KEYS = {"f1": "P", "f2": "Q", "f3": "R", "f4": "S"}
_NUMBERED_KEYS = {"insert": 2, "delete": 3, "pageup": 5, "pagedown": 6} | {
    f"f{key}": number for key, number in enumerate([15, 17, 18, 19, 20, 21, 23, 24], start=5)
}
_ALIASES = {
    **dict.fromkeys(["return", "ret", "cr", "kpenter"], "enter"),
    **dict.fromkeys(["bspace", "bs"], "backspace"),
    **dict.fromkeys(["ins", "ic"], "insert"),
    **dict.fromkeys(["del", "dc"], "delete"),
    **dict.fromkeys(["pgup", "ppage"], "pageup"),
    **dict.fromkeys(["pgdn", "pgdown", "npage"], "pagedown"),
    **{f"arrow{key}": key for key in ("up", "down", "left", "right")},
    **{f"{key}arrow": key for key in ("up", "down", "left", "right")},
    "esc": "escape",
    "backtab": "btab",
}
_WITH_CONTROL = {
    **{chr(code + 64): chr(code) for code in range(32)},
    **{chr(code + 96): chr(code) for code in range(1, 27)},
    **dict(zip(" 2345678/-?", "\0\0\x1b\x1c\x1d\x1e\x1f\x7f\x1f\x1f\x7f", strict=True)),
    **{character: character for character in "\r\t\x1b"},
    "\x7f": "\b",
}

_BRACKETED = re.compile(r"<([^<>\s]{2,})>")

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"


def spell_out(items: Sequence[str]) -> list[str]:
    """Single keys. An item may be text with keys in it, as in vim's `iHello<Escape>:wq<Enter>`."""
    names: list[str] = []
    for item in items:
        if not _is_mixed(item):
            names.append(item)
            continue
        for at, part in enumerate(_BRACKETED.split(item)):
            if at % 2 == 0:
                names += part.replace("\r\n", "\r").replace("\n", "\r")
            else:
                names += ["<"] if part == "lt" else [part] if _is_key(part) else f"<{part}>"
    return names


def text_in(items: Sequence[str]) -> str:
    """The text among those items, with a line break for each key in it."""
    mixed = spell_out([*filter(_is_mixed, items)])
    return "".join(name if len(name) == 1 else "\n" for name in mixed)


def _is_mixed(item: str) -> bool:
    return any(name == "lt" or _is_key(name) for name in _BRACKETED.findall(item))


def _is_key(name: str) -> bool:
    return _encode_key(name, False) is not None


def encode_keys(names: Sequence[str], *, application_cursor: bool) -> bytes:
    """`application_cursor` is DEC mode 1, which changes what the arrows, Home and End send."""
    sequences = []
    for name in names:
        sequence = _encode_key(name, application_cursor)
        if sequence is None:
            raise PtyError(
                "invalid",
                f"Unknown key {name!r}. A key is one character, or Enter, Escape, Tab, Backspace, "
                "Space, Up, Down, Left, Right, Home, End, PageUp, PageDown, Insert, Delete or F1 "
                "to F12, after any of C- (Ctrl), M- (Alt) and S- (Shift), as in C-c or S-Tab. "
                "Text may have keys within it, as in iHello<Escape>:wq<Enter>.",
            )
        sequences.append(sequence)
    return _to_utf8("".join(sequences))


def encode_text(text: str, *, bracketed_paste: bool) -> bytes:
    data = _to_utf8(text.replace("\r\n", "\r").replace("\n", "\r"))
    if not bracketed_paste or not data:
        return data
    # Taking one marker out can join the halves of another.
    while _PASTE_END in data:
        data = data.replace(_PASTE_END, b"")
    return _PASTE_START + data + _PASTE_END


def _to_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        half = ord(text[error.start])
        raise PtyError(
            "invalid", f"The input holds U+{half:04X}, half of a character. Send valid Unicode."
        ) from None


def _encode_key(name: str, application_cursor: bool) -> str | None:
    modifiers = 0
    while prefix := _MODIFIER.match(name):
        modifiers |= _MODIFIERS[(prefix[1] or "c").lower()]
        name = name[prefix.end() :]
    if len(name) == 1:
        return _encode_character(name, modifiers)

    key = re.sub(r"[-_ ]", "", name.lower())
    key = _ALIASES.get(key, key)
    if key == "btab":
        return _encode_character("\t", modifiers | _SHIFT)
    if key in _CHARACTERS:
        return _encode_character(_CHARACTERS[key], modifiers)
    parameter = f";{modifiers + 1}" if modifiers else ""
    if key in _NUMBERED_KEYS:
        return f"\x1b[{_NUMBERED_KEYS[key]}{parameter}~"
    letter = _CURSOR_KEYS.get(key) or _FIRST_FUNCTION_KEYS.get(key)
    if letter is None:
        return None
    if modifiers:
        return f"\x1b[1{parameter}{letter}"
    return f"\x1bO{letter}" if application_cursor or key not in _CURSOR_KEYS else f"\x1b[{letter}"


def _encode_character(character: str, modifiers: int) -> str | None:
    sent: str | None = character
    if modifiers & _SHIFT and character == "\t":
        sent = "\x1b[Z"
    elif modifiers & _CONTROL:
        sent = _WITH_CONTROL.get(character)
    elif modifiers & _SHIFT:
        sent = character.upper()
    return f"\x1b{sent}" if sent and modifiers & _ALT else sent
