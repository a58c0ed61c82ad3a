"""Which of many patterns match anywhere in a text, in one pass over it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import re2

from jupyter_pty.history import syntax

Query = tuple[str, bool, bool]
"""A pattern that has been checked, whether it is a regex, and whether it ignores case."""

_MEMORY = 16 * 2**20
_LINE_ANCHORS = {r"\A": "^", r"\z": "$"}


class PatternSet:
    def __init__(self, queries: Sequence[Query]) -> None:
        self._sets = list(_build([_expression(*each) for each in queries], 0))

    def matching(self, text: bytes) -> list[int]:
        """The indexes of the patterns that match a line of it. A few may prove not to."""
        found: list[int] = []
        text = text.removesuffix(b"\n")  # What follows the last line is no empty line.
        for first, count, compiled in self._sets:
            # A set that runs out of memory just says no, so its last pattern matches everything.
            hits = compiled and compiled.Match(text)
            if not hits:
                found += range(first, first + count)
            elif len(hits) > 1:
                hits.remove(count)
                found += [first + each for each in hits] if first else hits
        return found

    def lines_by_pattern(self, lines: list[bytes], most: int) -> dict[int, list[int]] | None:
        """For each pattern, the indexes of the lines that it matches.

        None if that is in doubt, or if there are over `most` in all.
        """
        found: dict[int, list[int]] = defaultdict(list)
        for first, count, compiled in self._sets:
            for place, line in enumerate(lines):
                hits = compiled and compiled.Match(line)
                if not hits or (most := most - len(hits) + 1) < 0:
                    return None
                for each in hits:
                    if each != count:
                        found[first + each].append(place)
        return found


@lru_cache(8)
def pattern_set_for(queries: tuple[Query, ...]) -> PatternSet:
    """Most terminals have the same watches, and so share one automaton."""
    return PatternSet(queries)


def _expression(pattern: str, regex: bool, ignore_case: bool) -> bytes:
    """A set's patterns share their options, so each must carry its own."""
    if regex:
        tokens = (_LINE_ANCHORS.get(token, token) for token in syntax.tokens(pattern))
        body = "".join(f"(?m:{each})" if each in ("^", "$") else each for each in tokens).encode()
    else:
        body = re2.escape(pattern.encode())
    return b"(?i)" * ignore_case + body


def _build(expressions: list[bytes], first: int) -> Iterator[tuple[int, int, Any]]:
    """One set, or as many as it takes for each to fit in its memory."""
    options = re2.Options()
    options.log_errors, options.max_mem = False, _MEMORY
    options.never_nl = options.never_capture = True
    compiled = re2.Set.SearchSet(options)
    try:
        for expression in (*expressions, rb"\A"):
            compiled.Add(expression)
        compiled.Compile()
    except re2.error:
        if half := len(expressions) // 2:
            yield from _build(expressions[:half], first)
            yield from _build(expressions[half:], first + half)
            return
        compiled = None
    yield first, len(expressions), compiled
