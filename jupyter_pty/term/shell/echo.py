"""Hiding the echo of a line that the host typed into a shell.

A background job may print at the same moment, so the echo is picked out, never the whole dropped.
"""

import re
from functools import lru_cache

_CSI = rb"\x1b\[[0-?]*[ -/]*[@-~]"
_STRING = rb"\x1b[\]P_][^\a\x1b]*(?:\a|\x1b\\)"
_ESCAPE = rb"%s|%s|\x1b[ -/]*[0-~]" % (_CSI, _STRING)
_INVISIBLE = re.compile(rb"%s|[\x00-\x20]" % _ESCAPE)
_MODE_CHANGE = re.compile(rb"\x1b\[[?>=<][0-9;]*[hlmu]|\x1b[=>]|\x1b\[\d* q")
_MOVE_UP = re.compile(rb"\x1b\[\d*A")
# What a line editor puts between two characters: colours, and the steps over a wrap.
_GAP = rb"(?:%s|\x1b\(B|\x1b[=>]| \r|\x08 (?!\r)|[\r\n\x08])*?" % _CSI
_BACK = rb"(?:%s|[ \n])*+[\r\x08](?:%s|[ \r\n\x08])*+" % (_CSI, _CSI)


def replace_echo(output: bytes, typed: str, shown: bytes) -> bytes:
    """`output`, in which a shell echoed `typed` and Enter, with `shown` in the echo's place."""
    # The full pattern takes 60 ms to compile, and most echoes are the plain line.
    for pattern_of in (_plain_echo, _any_echo):
        pieces, echoes = _split(output, pattern_of(typed), typed)
        rest = b"".join(pieces)
        if not (is_more := _INVISIBLE.sub(b"", rest)):
            break
    if not is_more or _is_redrawing(rest, typed):
        # The moves before the echo erased what was on the line, such as an unread answer.
        before = b"".join(pieces[: echoes[0]]) if echoes else b""
        erasing = before.replace(b"\a", b"") + b"\x1b[K" if b"\x08" in before else b""
        return erasing + b"".join(_MODE_CHANGE.findall(rest)) + shown
    if not echoes:
        return rest
    last = echoes[-1]
    after = b"".join(pieces[last:])
    # `shown` ends the line itself, so the editor's last moves and its line break go.
    own = re.match(rb"(?:%s|[\r\x08 ])*\n" % _ESCAPE, after)
    if own:
        after = b"".join(_MODE_CHANGE.findall(own[0])) + after[own.end() :]
    return b"".join(pieces[:last]) + shown + after


def replace_all(output: bytes, shown: bytes) -> bytes:
    """For a shell in which nothing but the editor prints at the prompt."""
    return b"".join(_MODE_CHANGE.findall(output)) + shown


def printable(command: str) -> bytes:
    """A command as its echo: on lines of its own, and unable to act on the terminal."""
    caret = re.sub(r"[\x00-\x08\x0b-\x1f]", lambda c: f"^{chr(ord(c[0]) + 64)}", command)
    visible = re.sub(r"[\x7f-\x9f]", "?", caret).rstrip("\n")
    return visible.replace("\n", "\r\n").encode() + b"\r\n"


def _is_redrawing(output: bytes, typed: str) -> bool:
    """A syntax highlighter goes back up a long line, and draws parts of it again."""
    parts = _INVISIBLE.split(output)
    return bool(_MOVE_UP.search(output)) and all(part in typed.encode() for part in parts)


def _split(output: bytes, echo: re.Pattern[bytes], typed: str) -> tuple[list[bytes], list[int]]:
    """The output in pieces, and which of those are the empty places of an echo."""
    pieces = echo.split(output)
    # Odd pieces are window titles, which fish fills with the line, or else an echo's empty place.
    echoes = [at for at in range(1, len(pieces), 2) if pieces[at] is None]
    first_word = re.findall(rb"\w+", typed.encode())[0]
    pieces[1::2] = [
        b"" if title is None or first_word in title else title for title in pieces[1::2]
    ]
    return pieces, echoes


@lru_cache(16)
def _plain_echo(typed: str) -> re.Pattern[bytes]:
    return re.compile(rb"(%s)| ?%s" % (_STRING, re.escape(typed.strip().encode())))


@lru_cache(16)
def _any_echo(typed: str) -> re.Pattern[bytes]:
    *characters, last = (re.escape(c.encode()) for c in typed.strip())
    # An editor may step over a blank, and draws one or two characters again at a margin.
    drawn = [b" ?" if c == b"\\ " else rb"%s(?:%s.?%s)?" % (c, _BACK, c) for c in characters]
    # After the last one, a new line is another program's.
    drawn.append(rb"%s(?:(?:%s| ?\r)+%s)?" % (last, _CSI, last))
    return re.compile(rb"(%s)| ?%s" % (_STRING, _GAP.join(drawn)))
