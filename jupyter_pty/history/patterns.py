"""What to look for in lines of text. RE2 takes linear time whatever the pattern."""

import re
from collections.abc import Iterator
from typing import Any

import re2

from jupyter_pty.errors import PtyError
from jupyter_pty.history import syntax

MAX_PATTERN_CHARS = 4096
EXCERPT_CHARS = 500
CHARS_BEFORE_HIT = 200

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_ONE_LINE = "A pattern matches within one line. Leave out the line break, or look for one line."
# Every line is a text of its own, wherever it lies in a block.
_LINE_ANCHORS = {"^": "(?m:^)", r"\A": "(?m:^)", "$": "(?m:$)", r"\z": "(?m:$)"}


class Pattern:
    """A literal or a regular expression that is matched against each line."""

    def __init__(self, query: str, *, regex: bool = False, ignore_case: bool = False) -> None:
        if len(query) > MAX_PATTERN_CHARS:
            raise PtyError(
                "limit",
                f"The pattern has {len(query):,} characters, and the limit is "
                f"{MAX_PATTERN_CHARS:,}. Look for a part of it.",
            )
        if not query:
            raise PtyError("invalid", "The pattern is empty. Give the text to look for.")
        if "\n" in query:
            raise PtyError("invalid", _ONE_LINE)
        # Compiled as given first, so that an error quotes the user's own text.
        self._compiled = _compile(query, regex, ignore_case)
        if regex:
            if (for_lines := _for_lines(query)) != query:
                self._compiled = _compile(for_lines, regex, ignore_case)
            self.required = syntax.required_by_regex(query, ignore_case)
        else:
            self.required = syntax.required_by_literal(query, ignore_case)
        is_exact = not (ignore_case or (regex and syntax.sets_ignore_case(query)))
        self._needle = syntax.longest_part(self.required).encode() if is_exact else b""
        """Every matching line holds it."""

    def first_line(self, text: bytes) -> tuple[int, str] | None:
        """The index and the excerpt of the first line that matches."""
        for start, end in self.matching_lines(text, 0, len(text)):
            return text.count(b"\n", 0, start), self.shown(text[start:end])
        return None

    def matching_lines(self, text: bytes, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """The span, less its newline, of each matching line between two borders of lines."""
        if start >= stop:
            return
        if text.endswith(b"\n", start, stop):
            stop -= 1
        # Far quicker than RE2 at passing over the lines before the first that may match.
        if (first := text.find(self._needle, start, stop)) < 0:
            return
        start = text.rfind(b"\n", start, first) + 1 or start
        while start <= stop and (match := self._compiled.search(text, start, stop)):
            begin, end = match.span()
            end = text.find(b"\n", end, stop)
            end = stop if end < 0 else end
            yield text.rfind(b"\n", 0, begin) + 1, end
            start = end + 1

    def shown(self, line: bytes) -> str:
        """The text of an excerpt. A short line needs no matching for that."""
        return (
            line.decode(errors="replace") if len(line) <= EXCERPT_CHARS else self.excerpt(line)[0]
        )

    def excerpt(self, line: bytes) -> tuple[str, list[list[int]]]:
        """A matching line, cut round its first hit if it is long, and the hits' spans in that."""
        text = line.decode(errors="replace")
        first = self._compiled.search(line)
        begin = _characters(line[: first.start()]) - CHARS_BEFORE_HIT
        begin = max(0, min(begin, len(text) - EXCERPT_CHARS))
        end = begin + EXCERPT_CHARS
        opening = "…" if begin else ""
        shift = len(opening) - begin

        spans = []
        offset = position = 0
        horizon = max(first.end(), first.start() + 4 * EXCERPT_CHARS)
        for match in self._compiled.finditer(line, first.start(), horizon):
            position += _characters(line[offset : match.start()])
            offset = match.start()
            if position >= end:
                break
            if length := _characters(match.group()):
                spans.append([position + shift, min(position + length, end) + shift])
        return opening + text[begin:end] + ("…" if end < len(text) else ""), spans


def shorten(line: bytes) -> str:
    """The start of a line that is shown as context."""
    text = line[: 4 * EXCERPT_CHARS + 4].decode(errors="replace")
    return text if len(text) <= EXCERPT_CHARS else text[:EXCERPT_CHARS] + "…"


def expression(query: str, regex: bool, ignore_case: bool) -> bytes:
    """A valid pattern as one that needs no options, for a set whose patterns share theirs."""
    body = _for_lines(query).encode() if regex else re2.escape(query.encode())
    return b"(?i)" * ignore_case + body


def _characters(text: bytes) -> int:
    """Counted by their first bytes, since an empty match can fall inside one."""
    return len(text.translate(None, _CONTINUATION_BYTES))


def _for_lines(regex: str) -> str:
    tokens = syntax.tokens(regex)
    if r"\n" in tokens:
        raise PtyError("invalid", _ONE_LINE)
    if r"\C" in tokens:
        raise PtyError("invalid", r"\C can match a part of a character. Use a dot instead.")
    return "".join(_LINE_ANCHORS.get(token, token) for token in tokens)


def _compile(query: str, regex: bool, ignore_case: bool) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.literal = not regex
    options.case_sensitive = not ignore_case
    options.never_nl = True
    options.never_capture = True
    try:
        return re2.compile(query.encode(), options)
    except UnicodeEncodeError:
        message = "The pattern is not valid Unicode. Leave out the bytes that are not UTF-8."
        raise PtyError("invalid", message) from None
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        if cause.startswith("pattern too large"):
            message = "The regular expression needs more than 8 MB. Use smaller repeat counts."
            raise PtyError("limit", message) from None
        raise PtyError("invalid", _explain(cause)) from None
    finally:
        # The binding would keep 128 patterns, of up to 8 MB each.
        re2.purge()


def _explain(cause: str) -> str:
    culprit = cause.partition(": ")[2]
    advice = "Mend it, or turn regex off to look for the text as it is."
    if culprit.startswith(("(?=", "(?!", "(?<=", "(?<!")):
        advice = "RE2 has no look-behind or look-ahead: match the surrounding text too."
    elif re.fullmatch(r"\(\?P|\\[1-9gk].*", culprit):
        advice = "RE2 has no back-references: repeat the group's pattern instead."
    return f"The regular expression is not valid ({cause}). {advice}"
