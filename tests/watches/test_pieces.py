"""Sieving a piece line by line, with each watch's own scan as the oracle."""

from hypothesis import given, settings
from hypothesis import strategies as st

from jupyter_pty.host.events.patterns import PatternSet, Piece
from jupyter_pty.host.events.records import WatchRecord

REGEXES = [
    ".*",
    "^$",
    r"\Aab",
    r"b\z",
    r"\bé",
    r"a\s",
    "[^a]$",
    "(?i)AB|7",
    "a.b",
    r"\Qa.\E",
    "^.$",
]
WATCHES = [
    WatchRecord(pattern=pattern, regex=regex, ignore_case=ignore_case)
    for pattern in REGEXES
    for regex, ignore_case in [(True, False), (True, True), (False, False)]
]
PATTERNS = PatternSet([each.query for each in WATCHES])


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.lists(st.text("abABéÉ7. ", max_size=4), min_size=17, max_size=30))
def test_a_prepared_piece_has_the_matches_of_a_scan(lines):
    text = "".join(f"{line}\n" for line in lines).encode()
    prepared, scanned = Piece(text, 5), Piece(text, 5)
    prepared.prepare(PATTERNS, len(WATCHES))
    assert prepared._places is not None
    for index, watch in enumerate(WATCHES):
        assert list(prepared.matches(watch, index)) == list(scanned.matches(watch, index))


def test_the_pattern_set_gives_up_on_too_many_matches():
    patterns = PatternSet([("a", False, False), ("b", False, False)])
    assert patterns.lines_by_pattern([b"ab", b"", b"b"], 3) == {0: [0], 1: [0, 2]}
    assert patterns.lines_by_pattern([b"ab", b"", b"b"], 2) is None
