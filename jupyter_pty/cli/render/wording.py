"""Values as short, harmless text."""

import re
import time

# Beside C0 and C1: the marks that reorder text, and the halves that cannot be encoded.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    """Control characters are spelled out, as `\\n` or `\\x1b`."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def harmless(text: str) -> str:
    """The same, but tabs and newlines stay."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in "\t\n" else one_line(found[0]), text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(seconds: float) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 10 else 0}f} s"


def ago(instant: float) -> str:
    age = time.time() - instant
    return "just now" if age < 10 else f"{duration(age)} ago"


def size(count: float) -> str:
    for unit, length in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if count >= length:
            return f"{count / length:.1f} {unit}"
    return f"{count:.0f} B"
