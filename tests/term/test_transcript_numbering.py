"""Which lines are final or settled, and what sealing does."""

import pytest

from jupyter_pty.term.transcript import Transcript


def fed(output, rows=24):
    transcript = Transcript(10, rows)
    transcript.feed(output)
    return transcript


def test_numbering_goes_on_from_the_first_line():
    transcript = Transcript(10, 3, first_line=101)
    assert (transcript.final, transcript.settled, transcript.cursor_line) == (100, 100, 101)
    transcript.feed(b"a\r\nb\r\nc\r\nd")
    assert (transcript.final, transcript.settled, transcript.cursor_line) == (101, 103, 104)
    assert (transcript.take(), transcript.take(), transcript.tail()) == (b"a\n", b"", "b\nc\nd")


@pytest.mark.parametrize(
    ("output", "settled", "cursor_line", "fresh"),
    [
        (b"", 0, 1, True),
        (b"a\r\n\r\n", 2, 3, True),
        (b"a\r\nName? ", 1, 2, False),
        (b"a\r\n50%\r", 1, 2, False),
        (b"a\r\n50%\r\x1b[K", 1, 2, True),
        (b"a\r\n0123456789abc", 1, 2, False),
        (b"a\r\n" + b"x" * 500, 1, 2, False),
        (b"0123456789abc\r\n", 1, 2, True),
        (b"a\r\n\r\nb\r\x1b[A", 1, 2, False),
    ],
)
def test_where_the_cursor_is(output, settled, cursor_line, fresh):
    transcript = fed(output)
    assert transcript.settled == settled
    assert transcript.cursor_line == cursor_line
    assert transcript.at_fresh_line == fresh


def test_a_live_display_is_not_settled_until_plain_printing_resumes():
    frame = b"x\r\ny\r\n"
    transcript = fed(b"log\r\n" + frame + b"\x1b[2A" + frame)
    assert transcript.settled == 1
    transcript.feed(b"\x1b[2Awarning\r\n" + frame)
    assert transcript.settled == 2
    transcript.feed(b"1\r\n2\r\n")
    assert transcript.settled == transcript.cursor_line - 1 == 6


def test_a_display_with_a_hidden_cursor_stays_unsettled_under_a_long_message():
    transcript = fed(b"\x1b[?25lx\r\ny\r\x1b[A" + b"log\r\n" * 9 + b"x\r\ny")
    assert transcript.settled == 9


def test_nested_bars_are_not_settled():
    transcript = fed(b"log\r\n\router\r\n\rinner\x1b[A\router\r\n\rinner")
    assert transcript.settled == 1


@pytest.mark.parametrize(
    ("output", "lines"),
    [
        (b"", b""),
        (b"a\r\n", b"a\n"),
        (b"a\r\n\r\n", b"a\n\n"),
        (b"a\r\nnoeol  ", b"a\nnoeol  \n"),
        (b"a\r\nbar\r   \r", b"a\n"),
        (b"a\r\n\r\n\r\n\x1b[2A", b"a\n"),
        (b"a\r\nb\x1b[A", b"a\nb\n"),
        (b"0123456789 \r", b"0123456789\n"),
        (b"0123456789", b"0123456789\n"),
    ],
)
def test_sealing_makes_every_line_final(output, lines):
    transcript = fed(output)
    transcript.seal()
    transcript.seal()
    assert (transcript.take(), transcript.tail()) == (lines, "")
    assert transcript.final == transcript.settled == lines.count(b"\n")
    assert transcript.cursor_line == transcript.final + 1
    transcript.feed(b"\tnext line")
    assert transcript.tail() == "\tnext line"


@pytest.mark.parametrize("output", [b"noeol", b"50%\r"])
def test_sealed_text_beside_the_cursor_is_no_fresh_line(output):
    transcript = fed(output)
    transcript.seal()
    assert not transcript.at_fresh_line
    transcript.feed(b"\r\n")
    assert transcript.at_fresh_line


@pytest.mark.parametrize(
    "left", [b"\x1b", b"\x1b[1;", b"\x1b]0;title", b"\xe6\x97", b"\x1b[?1049hvim", b"\x1b[?7l"]
)
def test_sealing_drops_what_a_killed_program_left(left):
    transcript = fed(left)
    transcript.seal()
    transcript.feed(b"more than a row\r\n")
    assert (transcript.take(), transcript.tail()) == (b"", "more than a row\n")


@pytest.mark.parametrize("back", [b"\x1b[H", b"\x1b[2A"])
def test_repainting_over_sealed_lines_makes_one_copy(back):
    transcript = fed(b"one\r\ntwo\r\nthree\r\n")
    transcript.seal()
    for frame in range(50):
        transcript.feed(back + b"top %d\x1b[K\r\nload\x1b[K\r\n\x1b[J" % frame)
    assert (transcript.take(), transcript.tail()) == (b"one\ntwo\nthree\n", "top 49\nload\n")
    assert transcript.settled == 3
