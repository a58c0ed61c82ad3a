import sys

import pytest
import re2

from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern


@pytest.mark.parametrize(
    ("query", "text", "line"),
    [
        ("b$", b"ba\nab\nb", (1, "ab")),
        ("^b", b"ab\nba", (1, "ba")),
        (r"\Ab\z", b"a\nb\nc", (1, "b")),
        ("(?-m)^b$", b"a\nb\nc", (1, "b")),
        (r"[$^]\$\Q^\E", b"a\n^$^\n", (1, "^$^")),
        (r"Name\? $", b"hi\nName? ", (1, "Name? ")),
        ("^$", b"a\n\nb\n", (1, "")),
        ("^$", b"a\n", None),
        ("^", b"", None),
        (r"a\sb|a[^x]b|(?s)a.b|a\x0ab", b"a\nb\n", None),
        ("(a+)+$", b"a" * 100_000 + b"!", None),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_regex_sees_one_line_at_a_time(query, text, line):
    assert Pattern(query, regex=True).first_line(text) == line


def test_punctuation_in_a_literal_is_literal():
    assert Pattern(r"a.c[\n*$").first_line(b"abc\na.c[\\n*$\n") == (1, r"a.c[\n*$")


def test_case_is_ignored_only_on_request():
    text = "x\nÉCOLE ΟΔΟΣ\n".encode()
    assert Pattern("école οδος").first_line(text) is None
    assert Pattern("école οδος", ignore_case=True).first_line(text) == (1, "ÉCOLE ΟΔΟΣ")


@pytest.mark.parametrize(
    ("query", "code", "cause"),
    [
        ("", "invalid", "empty"),
        ("a\nb", "invalid", "one line"),
        (r"a\nb", "invalid", "one line"),
        ("^(a", "invalid", r"missing \): \^\(a"),
        ("(?<=a)b", "invalid", "no look-behind"),
        ("a(?!b)", "invalid", "no look-behind or look-ahead"),
        (r"(a)\1", "invalid", "no back-references"),
        ("(?P<x>a)(?P=x)", "invalid", "no back-references"),
        (r"a\C", "invalid", "part of a character"),
        ("caf\udce9", "invalid", "not valid Unicode"),
        ("a" * 4097, "limit", "4,096"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_pattern_is_refused_quietly(query, code, cause, capfd):
    with pytest.raises(PtyError, match=cause) as caught:
        Pattern(query, regex=True)
    assert caught.value.code == code
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("query", "line", "text", "spans"),
    [
        ("ab", "é ab 训 ab", "é ab 训 ab", [[2, 4], [7, 9]]),
        ("x*", "éxé", "éxé", [[1, 2]]),
        ("ab", "ab" + "é" * 900 + "ab", "ab" + "é" * 498 + "…", [[0, 2]]),
        ("ab", "é" * 900 + "ab", "…" + "é" * 498 + "ab", [[499, 501]]),
        ("ab", "é" * 900 + "ab" + "." * 900, f"…{'é' * 200}ab{'.' * 298}…", [[201, 203]]),
        ("a+", "a" * 9000, "a" * 500 + "…", [[0, 500]]),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_an_excerpt_and_its_spans(query, line, text, spans):
    pattern = Pattern(query, regex=True)
    assert pattern.excerpt(line.encode()) == (text, spans)
    assert pattern.first_line(line.encode()) == (0, text)


@pytest.mark.parametrize(
    ("query", "required"),
    [
        (r"loss=\d+\.5 nan", [["loss=", ".5 nan"]]),
        ("colou?r{2}ed|grey", [["colo", "ed"], ["grey"]]),
        ("an (error|fault)(ed)? here", [["an ", [["error"], ["fault"]], " here"]]),
        (r"a\x41b\x{42}c\101d\pLe\p{Greek}f", [list("abcdef")]),
        (r"a[]|(]b[^]|]c[[:alpha:]|]d[\]|]e", [list("abcde")]),
        (r"[+-[:alpha:]|x]", [[], ["x]"]]),
        (r"\Qa|b\E*c", [["a|", "c"]]),
        ("ab(?s)*c", [["a", "c"]]),
        ("café 训练", [["café 训练"]]),
        ("(?i)café 训练", [["caf", " 训练"]]),
    ],
)
def test_the_literals_that_a_regex_requires(query, required):
    assert Pattern(query, regex=True).required == required


def test_deep_nesting_does_not_exhaust_the_stack():
    assert Pattern("(" * 990 + "a" + ")" * 990, regex=True).first_line(b"a") == (0, "a")


def test_the_index_knows_every_letter_that_re2_takes_for_an_ascii_one():
    others = "".join(chr(c) for c in range(128, sys.maxunicode + 1) if not 0xD800 <= c < 0xE000)
    assert re2.findall(r"(?i)[\x00-\x7f]", others) == ["ſ", "\N{KELVIN SIGN}"]
